"""Sets a position and its players up for the compiled loop. Importing this loads numba."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from memory_solver.compiled import compiled_with_its_module
from memory_solver.players.forgetting import Forgetting
from memory_solver.simulation import game_loop
from memory_solver.simulation.position import Position
from memory_solver.simulation.results import Rows

_play = compiled_with_its_module(game_loop.play)
_RULES = "group_size", "turn_all", "sides", "extra_turn", "together", "preview"
_NO_LOG, _NO_LETTERS, _NO_DRAWS = np.empty(0, np.int64), np.empty(0, np.uint8), np.empty((0, 0))


class CompiledLoop:
    def __init__(
        self,
        position: Position,
        forgettings: Sequence[Forgetting],
        moves: Any,
        most_attempts: int,
        seed: int = 0,
        *,
        under_way: bool = False,
    ) -> None:
        """`moves` are `tactics.stacked`. `under_way` is described in `game_loop.GAME`."""
        self._moves, self._most_attempts = moves, most_attempts
        self._seed = np.uint64(seed % 2**64)
        self.games = _table(position)
        self.games["under_way"] = under_way
        if len(set(forgettings)) == 1 and not (forgettings[0].is_random or under_way):
            forgettings = forgettings[:1]
        self._minds = _minds(position, forgettings)

    def fill(
        self,
        first: int,
        rows: Rows,
        log: Any = _NO_LOG,
        letters: Any = _NO_LETTERS,
        draws: Any = _NO_DRAWS,
    ) -> None:
        """Plays a game for each row, from the scores in it. `game_loop` describes the rest."""
        players, records = (self._minds, self._moves, draws), (rows, log, letters)
        _play(self.games, *players, self._most_attempts, self._seed, first, *records)

    def samples(self, numbers: range) -> list[str]:
        rows = np.zeros((len(numbers), 2 + len(self._moves)), np.int64)
        letters = np.empty(len(numbers) * self._most_attempts, np.uint8)
        self.fill(numbers.start, rows, letters=letters)
        ends = rows[:, 0].cumsum().tolist()
        text = letters[: ends[-1]].tobytes().decode()
        return [text[start:end] for start, end in pairwise([0, *ends])]


def _table(position: Position) -> Any:
    games, rules, cards = np.zeros(1, game_loop.GAME), position.rules, len(position.cards)
    game = games[0]
    for name in _RULES:
        game[name] = getattr(rules, name)
    game["cards"], game["groups"], game["after_pass"] = cards, rules.groups, position.after_pass
    keys, sides, duds = np.array(position.cards).T
    needed = np.where(duds, cards + 1, 1 if rules.sides else rules.group_size)
    by_card = {"key": keys, "side": sides, "dud": duds, "needed": needed, "shown": np.arange(cards)}
    for name, values in by_card.items():
        game[name][:cards] = values
    game["first_of_key"][: keys[-1] + 2] = keys.searchsorted(np.arange(keys[-1] + 2))
    game["opened"] = len(position.opening)
    game["opening"][: len(position.opening)] = position.opening
    return games


def _minds(position: Position, forgettings: Sequence[Forgetting]) -> Any:
    minds, keys = np.zeros(len(forgettings), game_loop.MIND), position.cards[-1].key + 1
    minds[["can_fill", "capacity", "sigma", "decay"]] = [
        (capacity is not None, keys if capacity is None else capacity, sigma, decay)
        for capacity, sigma, decay in forgettings
    ]
    minds["age"][:, : len(position.cards)] = position.ages[: len(minds)]
    return minds
