"""Sets a matchup up for the compiled loop. Importing this loads numba."""

from itertools import pairwise
from typing import Any

import numpy as np

from memory_solver.compiled import compiled_with_its_module
from memory_solver.game.document import Game
from memory_solver.game.events import Show
from memory_solver.models.objective import Objective
from memory_solver.models.pairs.model import pair_spec
from memory_solver.models.pairs.moves import Move
from memory_solver.models.registry import solved
from memory_solver.simulation import game_loop
from memory_solver.simulation.matchup import Matchup, Player, Strategy
from memory_solver.simulation.results import Results, Rows

_play = compiled_with_its_module(game_loop.play)
_RULES = "group_size", "turn_all", "sides", "extra_turn", "together", "preview"
_NOTHING, _NO_LETTERS = np.empty(0, np.int64), np.empty(0, np.uint8)


class CompiledLoop:
    def __init__(self, matchup: Matchup, most_attempts: int) -> None:
        self._board = board = matchup.board
        self._most_attempts = most_attempts
        self._seed = np.uint64(matchup.seed % 2**64)
        self._games = games = np.zeros(1, game_loop.GAME)
        for name in ("cards", "groups", *_RULES):
            games[name] = getattr(board, name)
        keys, sides, duds = np.array(board.laid_out()).T
        needed = np.where(duds, board.cards + 1, 1 if board.sides else board.group_size)
        for name, by_card in (("key", keys), ("side", sides), ("dud", duds), ("needed", needed)):
            games[name][0, : board.cards] = by_card
        games["first_of_key"][0, : board.keys + 1] = keys.searchsorted(range(board.keys + 1))
        self._minds = _minds(matchup)
        self._moves = _stacked([_moves(player, matchup.n) for player in matchup.players])

    def fill(self, first: int, rows: Rows, log: Any = _NOTHING, letters: Any = _NO_LETTERS) -> None:
        players = self._minds, self._moves
        _play(self._games, *players, self._most_attempts, self._seed, first, rows, log, letters)

    def samples(self, numbers: range) -> list[str]:
        rows = np.zeros((len(numbers), 2 + len(self._moves)), np.int64)
        letters = np.empty(len(numbers) * self._most_attempts, np.uint8)
        self.fill(numbers.start, rows, letters=letters)
        ends = rows[:, 0].cumsum().tolist()
        text = letters[: ends[-1]].tobytes().decode()
        return [text[start:end] for start, end in pairwise([0, *ends])]

    def record(self, number: int) -> tuple[Game, Results]:
        """One game in full, as a document that the referee can read."""
        board, seats = self._board, len(self._moves)
        rows, log = np.zeros((1, 2 + seats), np.int64), np.full(self._most_attempts * 4, -1)
        self.fill(number, rows, log)
        cards = board.laid_out()
        shown = map(Show, self._games["shown"][0, : board.cards * board.preview].tolist())
        rules: Any = vars(board.rules(cards, seats)) | {"reveal_ms": 0}
        flips = [*shown, *log[log >= 0].tolist()]
        return Game(board=[card.key for card in cards], flips=flips, **rules), Results.of(rows)


def _minds(matchup: Matchup) -> Any:
    forgettings, keys = [player.forgetting for player in matchup.players], matchup.board.keys
    if len(set(forgettings)) == 1 and not forgettings[0].is_random:
        del forgettings[1:]
    minds = np.zeros(len(forgettings), game_loop.MIND)
    minds[["can_fill", "capacity", "sigma", "decay"]] = [
        (capacity is not None, keys if capacity is None else capacity, sigma, decay)
        for capacity, sigma, decay in forgettings
    ]
    return minds


def _moves(player: Player, n: int) -> Any:
    """By [n, k, lead, after a pass], with axes of length 1 for what the strategy ignores."""
    strategy = player.strategy
    if strategy in (Strategy.ONE_NEW, Strategy.TWO_NEW):
        return np.full((1, 1, 1, 1), Move[strategy.name], np.int8)
    capacity = None if strategy is Strategy.ZWICK else player.capacity
    objective = Objective.WIN if strategy is Strategy.WIN else Objective.MARGIN
    moves = solved(pair_spec(n, capacity, objective)).moves[: n + 1, : n + 1]
    return moves if objective is Objective.WIN else moves[:, :, None, None]


def _stacked(tables: list[Any]) -> Any:
    """All in one array. Whoever knows more than their table covers plays as at its largest k."""
    ns, ks, leads, _ = np.max([table.shape for table in tables], axis=0)
    widened = [table[:, np.minimum(np.arange(ks), table.shape[1] - 1)] for table in tables]
    stacked = [np.broadcast_to(table, (ns, ks, leads, 2)) for table in widened]
    return np.ascontiguousarray(np.stack(stacked))
