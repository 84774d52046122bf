"""How good a player's memory is, and how lucky they were."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from memory_solver.budget import Budget
from memory_solver.errors import InputError, TooMuchWork
from memory_solver.game.document import Game, IllegalFlip
from memory_solver.game.replay import Replay
from memory_solver.game.state import GameState
from memory_solver.rating.deals import LeftOut, left_out
from memory_solver.rating.evidence import Evidence
from memory_solver.rating.level import level_of
from memory_solver.rating.luck import BlindFlip, luck_ratio
from memory_solver.rating.witness import Witness, steps_to_witness


class GameRating(NamedTuple):
    """The first eight fields are those of `Rating`, for one game."""

    level: float | None
    low: float | None
    high: float | None
    chances: int
    recalled: int
    luck: float
    blind_matches: int
    blind_matches_expected: float
    attempts: int
    """The player's own, since the game's `start`."""
    attempts_skipped: int
    """Further ones that were begun, and cut short by a skip."""
    finished: bool
    pairs_left: int
    left_out_of_luck: LeftOut | None


class Rating(NamedTuple):
    level: float | None
    """From 0 to 9: the level whose memory is like theirs. None if nothing tested it."""
    low: float | None
    high: float | None
    """A 90% interval."""
    chances: int
    """The attempts in which the cards to finish a match had been seen."""
    recalled: int
    """How many of those matched."""
    luck: float
    """An honest player reaches x at most once in x times."""
    blind_matches: int
    """Never-seen cards that matched the face-up one."""
    blind_matches_expected: float
    games_left_out_of_luck: int
    games: Sequence[GameRating]


def rate(
    games: Sequence[Game], player: int | Sequence[int] = 0, *, budget: Budget | None = None
) -> Rating:
    """Rates one person from their games, finished or not. `player` is their seat, or one for each.

    >>> rate([Game(board=list("abcabc"), players=1, flips=[0, 3, 1, 4])]).blind_matches
    2

    Raises IllegalFlip, SetupError or InputError as `review` does. The field names the game.
    """
    seats = list(player) if isinstance(player, Sequence) else [player] * len(games)
    if len(seats) != len(games):
        raise InputError("player", f"give one seat, or {len(games)}: one for each game")
    found = _evidence(games, seats, budget or Budget())
    judged = list(zip(found, left_out(found), strict=True))
    each = [
        GameRating(
            *_memory([game]),
            *_luck([] if reason else [game]),
            len(game.attempts),
            game.attempts_skipped,
            game.finished,
            game.pairs_left,
            reason,
        )
        for game, reason in judged
    ]
    for_memory = [game for game, reason in judged if reason is not LeftOut.SENT_TWICE]
    for_luck = [game for game, reason in judged if reason is None]
    return Rating(*_memory(for_memory), *_luck(for_luck), len(found) - len(for_luck), each)


def _evidence(games: Sequence[Game], seats: list[int], budget: Budget) -> list[Evidence]:
    """All the games are replayed first, so that too much work is refused before it is begun."""
    replayed, left = [], budget.left
    for index, game in enumerate(games):
        replay, start, seat = _replayed(game, seats[index], index)
        steps = steps_to_witness(replay.state, seat)
        if (left := left - steps) < 0:
            cure = f"send the first {index}" if index else "send fewer flips"
            raise TooMuchWork("games", f"these are too long for one rating; {cure}")
        spend = partial(budget.spend, steps // (1 + len(replay.state.sightings)))
        spend()
        replayed.append((start, seat, spend, replay.actions))
    return [Witness(start, seat, spend).follow(actions) for start, seat, spend, actions in replayed]


def _replayed(game: Game, seat: int, index: int) -> tuple[Replay, GameState, int]:
    """The replay that has been run, the state at its start, and the checked seat."""
    try:
        replay = Replay(game)
        seat = replay.state.rules.seat(seat)
        return replay, replay.checked_start(), seat
    except IllegalFlip as error:
        field = f"games[{index}].{error.violation.field}"
        raise IllegalFlip(error.violation._replace(field=field)) from None
    except InputError as error:
        raise type(error)(f"games[{index}].{error.field}", error.message) from None


def _memory(games: list[Evidence]) -> tuple[Any, Any, Any, int, int]:
    """The level, its interval, the chances, and how many were recalled."""
    level: tuple[Any, Any, Any] = None, None, None
    if tests := [test for game in games for test in game.tests]:
        level = level_of(np.sum([game.all_flips for game in games], axis=0), np.sum(tests, axis=0))
    return *level, sum(game.chances for game in games), sum(game.recalled for game in games)


def _luck(games: list[Evidence]) -> tuple[float, int, float]:
    """The luck, the blind matches, and how many chance gives."""
    flips = Counter[BlindFlip]()
    for game in games:
        flips.update(game.blind_flips)
    guesses = [(flip, count) for flip, count in flips.items() if not flip.first]
    return (
        max(luck_ratio(flips), 1.0),
        sum(count for flip, count in guesses if flip.useful),
        sum((flip.chance * count for flip, count in guesses), 0.0),
    )
