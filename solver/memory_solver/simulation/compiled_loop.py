"""Sets a position and its players up for the compiled loop. Importing this loads numba."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from memory_solver.compiled import compiled_with_its_module
from memory_solver.game.setup import SetUp
from memory_solver.players.forgetting import Forgetting
from memory_solver.simulation import game_loop
from memory_solver.simulation.clues import clues
from memory_solver.simulation.game_loop import KEEP, NOT_SEEN, SHARE_LEFT, TAKING
from memory_solver.simulation.loop_records import RULES, new_game, set_mask
from memory_solver.simulation.position import Looks, Position
from memory_solver.simulation.results import Rows
from memory_solver.simulation.tactics import NO_TABLES, Moves
from memory_solver.simulation.tally import tally

_play = compiled_with_its_module(game_loop.play)
_NO_LOG, _NO_LETTERS = np.empty((0, 0), np.int64), np.empty(0, np.uint8)

if unknown := {*SetUp._fields} - {"make_up", "duds", "dud_keys", *RULES}:
    raise NotImplementedError(f"the game loop does not play by the rule {min(unknown)}")


class CompiledLoop:
    tally = staticmethod(tally)
    """So that whoever has been given this class need not import numba."""

    def __init__(
        self,
        position: Position,
        forgettings: Sequence[Forgetting],
        moves: Moves,
        most_attempts: int,
        seed: int = 0,
        *,
        winner_only: bool = False,
    ) -> None:
        """`moves` are `tactics.stacked`. Each game draws one decay from a seat that has several.

        With `winner_only`, a game ends as soon as a player has more than half of all the groups.
        """
        self._moves, self._most_attempts = moves, most_attempts
        if _remember_alike(position, forgettings):
            forgettings = forgettings[:1]
        self.games = new_game(position.rules, position.cards)
        game = self.games[0]
        groups = sum(position.scores) + position.rules.groups
        game["winning_score"] = groups // 2 + 1 if winner_only else groups
        game["most_attempts"], game["seed"] = most_attempts, seed % 2**64
        game["by_tables"], game["memory_count"] = moves is not NO_TABLES, len(forgettings)
        _start_from(game, position)
        self._odds = _seat(game["memories"], position, forgettings)
        if position.opening or position.matches:
            _add_clues(game, position, self._odds)

    def fill(
        self,
        first: int,
        rows: Rows,
        enough: float = math.inf,
        log: Any = _NO_LOG,
        letters: Any = _NO_LETTERS,
    ) -> tuple[int, int]:
        """As `game_loop.play`."""
        return _play(self.games, self._odds, self._moves, first, rows, enough, log, letters)

    def samples(self, numbers: range) -> list[str]:
        letters, games = np.empty(self._most_attempts, np.uint8), []
        row = np.empty((1, 2 + self.games["players"][0]), np.int64)
        for number in numbers:
            _, attempts = self.fill(number, row, letters=letters)
            games.append(letters[:attempts].tobytes().decode())
        return games


def _remember_alike(position: Position, forgettings: Sequence[Forgetting]) -> bool:
    is_random = (each.sigma or np.any(each.decay) for each in forgettings)
    return (
        not (position.under_way or any(is_random)) and len({f.capacity for f in forgettings}) == 1
    )


def _start_from(game: Any, position: Position) -> None:
    scores, opening = position.scores, position.opening
    shown = [card for card, looks in enumerate(zip(*position.looks, strict=True)) if any(looks)]
    game["under_way"], game["starts_after_pass"] = position.under_way, position.after_pass
    game["players"], game["starting_scores"][: len(scores)] = len(scores), scores
    game["cards_shown"], game["shown"][: len(shown)] = len(shown), shown
    game["opened"], game["opening"] = len(opening), (*opening, 0, 0, 0, 0)[:4]
    if min(opening, default=0) < 0:
        set_mask(game["unseen"], (n for n, looks in enumerate(position.looks[0]) if not looks))


def _seat(memories: Any, position: Position, forgettings: Sequence[Forgetting]) -> Any:
    """Returns the odds: a row for each decay of each seat, and a column for each card's looks."""
    decays = [np.atleast_1d(each.decay) for each in forgettings]
    columns: dict[Looks, int] = {(): NOT_SEEN}
    rows = 0
    for seat, (capacity, sigma, _) in enumerate(forgettings):
        memory, looks = memories[seat], position.looks[seat]
        memory["can_fill"], memory["sigma"] = capacity is not None, sigma
        memory["capacity"] = len(looks) if capacity is None else capacity
        memory["first_row"], memory["rows"] = rows, len(decays[seat])
        rows += len(decays[seat])
        memory["column"][: len(looks)] = [
            columns.setdefault(each, NOT_SEEN + len(columns)) for each in looks
        ]

    everyone = Forgetting(decay=np.concatenate(decays, dtype=float))
    odds = np.zeros((rows, NOT_SEEN + len(columns)))
    odds[:, KEEP], odds[:, SHARE_LEFT] = everyone.chance_to_keep, 1
    for each, column in columns.items():
        odds[:, column] = everyone.chance_to_hold(each)
    return odds


def _add_clues(game: Any, position: Position, odds: Any) -> None:
    memory = game["memories"][0]
    mover = odds[: memory["rows"]]
    # Whoever forgets nothing and sees each card in turn goes on alike, whatever they had meant.
    if mover[:, KEEP].min() < 1 or position.rules.together or game["by_tables"]:
        held = mover[:, memory["column"][: len(position.cards)]]
        mover[:, TAKING], mover[:, SHARE_LEFT] = clues(position, held)
