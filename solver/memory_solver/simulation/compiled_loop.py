"""Sets a position and its players up for the compiled loop. Importing this loads numba."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any

import numpy as np

from memory_solver.compiled import compiled_with_its_module
from memory_solver.game.looks import Look
from memory_solver.game.rules import MAX_PLAYERS
from memory_solver.game.setup import SetUp
from memory_solver.players.forgetting import Forgetting
from memory_solver.simulation import game_loop
from memory_solver.simulation.clues import clues
from memory_solver.simulation.game_loop import KEEP, NOT_SEEN, SHARE_LEFT, TAKING
from memory_solver.simulation.position import Position
from memory_solver.simulation.results import Rows
from memory_solver.simulation.tactics import NO_TABLES, Moves

_play = compiled_with_its_module(game_loop.play)
_NO_LOG, _NO_LETTERS = np.empty((0, 0), np.int64), np.empty(0, np.uint8)

if unknown := {*SetUp._fields} - {"make_up", "duds", "dud_keys", *game_loop.RULES}:
    raise NotImplementedError(f"the game loop does not play by the rule {min(unknown)}")


class CompiledLoop:
    def __init__(
        self,
        position: Position,
        forgettings: Sequence[Forgetting],
        moves: Moves,
        most_attempts: int,
        seed: int = 0,
    ) -> None:
        """`moves` are `tactics.stacked`. Each game draws one decay from a seat that has several."""
        self._moves, self._most_attempts = moves, most_attempts
        if _remember_alike(position, forgettings):
            forgettings = forgettings[:1]
        self.games = np.empty(1, game_loop.GAME)
        unused = (MAX_PLAYERS - len(forgettings)) * game_loop.MEMORY.itemsize
        self.games.view(np.uint8)[: game_loop.GAME.itemsize - unused] = 0
        game = self.games[0]
        game["most_attempts"], game["seed"] = most_attempts, seed % 2**64
        game["by_tables"], game["memory_count"] = moves is not NO_TABLES, len(forgettings)
        _lay_out(game, position)
        self._odds = _seat(game["memories"], position, forgettings)

    def fill(self, first: int, rows: Rows, log: Any = _NO_LOG, letters: Any = _NO_LETTERS) -> None:
        """Plays a game for each row, from the scores in it. `game_loop` describes the rest."""
        _play(self.games, self._odds, self._moves, first, rows, log, letters)

    def samples(self, numbers: range) -> list[str]:
        letters, games = np.empty(self._most_attempts, np.uint8), []
        for number in numbers:
            row = np.zeros((1, 2 + self.games["players"][0]), np.int64)
            self.fill(number, row, letters=letters)
            games.append(letters[: row[0, 0]].tobytes().decode())
        return games


def _remember_alike(position: Position, forgettings: Sequence[Forgetting]) -> bool:
    is_random = any(each.sigma or np.any(each.decay) for each in forgettings)
    return not (position.under_way or is_random) and len({f.capacity for f in forgettings}) == 1


def _lay_out(game: Any, position: Position) -> None:
    rules, cards = position.rules, position.cards
    keys = [card.key for card in cards]
    firsts = [index for index, key in enumerate(keys) if not index or key != keys[index - 1]]
    shown = [index for index, looks in enumerate(zip(*position.looks, strict=True)) if any(looks)]
    words = len(cards) // 64 + 1

    def mask(indices: Any) -> Any:
        bits = sum(1 << index for index in indices)
        return np.frombuffer(bits.to_bytes(8 * words, "little"), "<u8")

    numbers = {name: getattr(rules, name) for name in game_loop.RULES} | {
        "cards": len(cards),
        "groups": rules.groups,
        "words": words,
        "players": len(position.scores),
        "under_way": position.under_way,
        "starts_after_pass": position.after_pass,
        "opened": len(position.opening),
        "cards_shown": len(shown),
    }
    lists = {
        "opening": position.opening,
        "key": keys,
        "first_of_key": [*firsts, len(cards)],
        "shown": shown,
        "duds": mask(index for index, card in enumerate(cards) if card.dud),
        "firsts": mask(firsts),
        "lasts": mask(stop - 1 for stop in [*firsts[1:], len(cards)]),
        "unseen": mask(index for index, looks in enumerate(position.looks[0]) if not looks),
    }
    for name, number in numbers.items():
        game[name] = number
    for name, values in lists.items():
        game[name][: len(values)] = values
    for side in (0, 1):
        own = (index for index, card in enumerate(cards) if card.side == side or not rules.sides)
        game["of_side"][side, :words] = mask(own)


def _seat(memories: Any, position: Position, forgettings: Sequence[Forgetting]) -> Any:
    """Returns the odds: a row for each decay of each seat, and a column for each card's looks."""
    keys = position.cards[-1].key + 1
    decays = [np.atleast_1d(each.decay) for each in forgettings]
    columns: dict[tuple[Look, ...], int] = {(): NOT_SEEN}
    seats = zip(
        memories, forgettings, decays, accumulate(map(len, decays)), position.looks, strict=False
    )
    for memory, (capacity, sigma, _), own, stop, looks in seats:
        memory["can_fill"], memory["sigma"] = capacity is not None, sigma
        memory["capacity"] = keys if capacity is None else capacity
        memory["first_row"], memory["rows"] = stop - len(own), len(own)
        memory["column"][: len(looks)] = [
            columns.setdefault(each, NOT_SEEN + len(columns)) for each in looks
        ]

    everyone = Forgetting(decay=np.concatenate(decays, dtype=float))
    odds = np.zeros((len(everyone.decay), NOT_SEEN + len(columns)))
    odds[:, KEEP], odds[:, SHARE_LEFT] = everyone.chance_to_keep, 1
    for each, column in columns.items():
        odds[:, column] = everyone.chance_to_hold(each)
    if position.opening or position.matches:
        mover = odds[: len(decays[0])]
        held = mover[:, memories[0]["column"][: len(position.cards)]]
        mover[:, TAKING], mover[:, SHARE_LEFT] = clues(position, held)
    return odds
