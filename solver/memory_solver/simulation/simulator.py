"""Sets a matchup up for the compiled loop. Importing this loads numba."""

from typing import Any, NamedTuple

import numpy as np

from memory_solver.game.document import Game
from memory_solver.models.pairs.moves import Move
from memory_solver.models.pairs.specs import pair_spec
from memory_solver.models.registry import solved
from memory_solver.models.tables import Objective
from memory_solver.simulation import kernel
from memory_solver.simulation.matchup import Matchup, Player, Strategy
from memory_solver.simulation.tally import Tally

_NO_LOG = np.empty((0, 2), np.uint16)


class Recording(NamedTuple):
    game: Game
    tally: Tally


class Simulator:
    def __init__(self, matchup: Matchup, most_attempts: int | None = None) -> None:
        self._matchup = matchup
        self._most_attempts = most_attempts or matchup.most_attempts
        self._game = np.zeros(1, kernel.GAME)
        self._minds = _minds(matchup)
        self._moves = _stacked([_moves(player, matchup.n) for player in matchup.players])

    def play(self, numbers: range) -> Tally:
        return self._play(numbers, _NO_LOG)

    def record(self, number: int) -> Recording:
        """One game in full, as a document that the referee can read."""
        log = np.empty((self._most_attempts, 2), np.uint16)
        tally = self._play(range(number, number + 1), log)
        deal = self._game["deal"][0, : 2 * self._matchup.n]
        flips = np.argsort(deal)[log[: self._game["attempts"][0]].ravel()]
        return Recording(Game(board=(deal // 2).tolist(), flips=flips.tolist()), tally)

    def _play(self, numbers: range, log: Any) -> Tally:
        n, seed = self._matchup.n, np.uint64(self._matchup.seed % 2**64)
        span = (numbers.start, numbers.stop)
        arrays = (self._game, self._minds, self._moves)
        return Tally(len(numbers), *kernel.play(*arrays, n, self._most_attempts, seed, span, log))


def _minds(matchup: Matchup) -> Any:
    traits = [
        # Perfect recall does not fluctuate.
        (matchup.n, 0, p.decay) if p.capacity is None else (p.capacity, p.sigma, p.decay)
        for p in matchup.players
    ]
    if traits[0] == traits[1] and not any(traits[0][1:]):
        del traits[1]
    minds = np.zeros(len(traits), kernel.MIND)
    minds[["mean_capacity", "sigma", "decay"]] = traits
    return minds


def _moves(player: Player, n: int) -> Any:
    """By [n, k, lead, after a pass], with axes of length 1 for what the strategy ignores."""
    strategy = player.strategy
    if strategy in (Strategy.ONE_NEW, Strategy.TWO_NEW):
        return np.full((n + 1, 1, 1, 1), Move[strategy.name], np.int8)
    capacity = None if strategy is Strategy.ZWICK else player.capacity
    objective = Objective.WIN if strategy is Strategy.WIN else Objective.MARGIN
    moves = solved(pair_spec(n, capacity, objective)).moves[: n + 1, : n + 1]
    return moves if objective is Objective.WIN else moves[:, :, None, None]


def _stacked(tables: list[Any]) -> Any:
    """Both in one array. Whoever knows more than their table covers plays as at its largest k."""
    _, ks, leads, _ = np.max([table.shape for table in tables], axis=0)
    widened = [table[:, np.minimum(np.arange(ks), table.shape[1] - 1)] for table in tables]
    stacked = [np.broadcast_to(table, (len(table), ks, leads, 2)) for table in widened]
    return np.ascontiguousarray(np.stack(stacked))
