"""How well someone plays, and how lucky they were."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

from memory_solver.analysis.seats import bots_by_seat, known_styles, replay_of
from memory_solver.budget import Budget
from memory_solver.errors import InputError, TooMuchWork
from memory_solver.game.document import Game, IllegalFlip
from memory_solver.models.registry import solved
from memory_solver.models.spec import Tables
from memory_solver.rating.deals import LeftOut, left_out, sent_twice
from memory_solver.rating.evidence import Evidence
from memory_solver.rating.level import level_shown_by
from memory_solver.rating.luck import BlindFlip, luck_ratio
from memory_solver.rating.parts import Part, joined, whole_games
from memory_solver.rating.results import Curves, curves_from
from memory_solver.rating.stretches import Stretches
from memory_solver.rating.witness import Witness, steps_to_witness


class GameRating(NamedTuple):
    """The fields that `Rating` has too mean the same, for one game."""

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
    """Above 0 in a finished game, if an `end` event cut it short."""
    left_out_of_luck: LeftOut | None
    """Why this game adds nothing to `luck`. None if it counts."""
    flips_left_out_of_luck: int


class Rating(NamedTuple):
    level: float | None
    """From 0 to 9: the level whose bot does as well as they did. None if nothing tested them."""
    low: float | None
    """With `high`, a 90% interval."""
    high: float | None
    chances: int
    """The attempts in which the cards to finish a match had been seen."""
    recalled: int
    """How many of those matched."""
    luck: float
    """At least 1. An honest player, however good, reaches x at most once in x times."""
    blind_matches: int
    """Never-seen cards that matched the face-up one."""
    blind_matches_expected: float
    """How many of those chance gives."""
    games_left_out_of_luck: int
    games: Sequence[GameRating]
    flips_left_out_of_luck: int
    """Guesses that add nothing to `luck`, as on a card that another player had peeked at."""


def rate(
    games: Sequence[Game],
    player: int | Sequence[int] | None = None,
    *,
    tables: Tables = solved,
    budget: Budget | None = None,
) -> Rating:
    """Rates one person from their games, finished or not.

    >>> rate([Game(board=list("abcabc"), players=1, flips=[0, 3, 1, 4])]).blind_matches
    2

    `player` is their seat, or one for each game. The default is the first without a bot.
    Raises IllegalFlip, SetupError or InputError as `review` does. The field names the game.
    """
    budget = budget or Budget()
    seats = list(player) if isinstance(player, Sequence) else [player] * len(games)
    if len(seats) != len(games):
        raise InputError("player", f"give one seat, or {len(games)}: one for each game")
    parts = _parts([g.with_arguments(player=n) for g, n in zip(games, seats, strict=True)], budget)
    found = [_witnessed(part, tables, budget) for part in parts]
    groups = whole_games(parts, sorted(set(range(len(parts))) - sent_twice(found)))
    wholes = [
        _witnessed(joined([parts[n] for n in group]), tables, budget)
        if group[1:]
        else found[group[0]]
        for group in groups
    ]
    reasons: list[LeftOut | None] = [LeftOut.SENT_TWICE] * len(parts)
    for group, reason in zip(groups, left_out(wholes), strict=True):
        for index in group:
            reasons[index] = reason

    tallies = (t for g in (*wholes, *found) for t in (g.stretches.alone, g.stretches.in_company))
    curves = curves_from((point for tally in tallies for point in tally.points), tables, budget)
    each = [
        GameRating(
            *_level([game], curves),
            *_luck([] if reason else [game]),
            len(game.attempts),
            game.attempts_skipped,
            game.finished,
            game.pairs_left,
            reason,
            game.guesses_left_out,
        )
        for game, reason in zip(found, reasons, strict=True)
    ]
    for_luck = [game for game, group in zip(wholes, groups, strict=True) if not reasons[group[0]]]
    return Rating(
        *_level(wholes, curves),
        *_luck(for_luck),
        sum(map(bool, reasons)),
        each,
        sum(game.guesses_left_out for game in wholes),
    )


def _parts(games: Sequence[Game], budget: Budget) -> list[Part]:
    """All the games are replayed first, so that too much work is refused before it is begun."""
    parts, left = [], budget.left
    has_parts = len(games) > 1 and any(game.start for game in games)
    for index, game in enumerate(games):
        parts.append(part := _replayed(game, index))
        # A part is followed twice: by itself, and in its whole game.
        left -= steps_to_witness(part.end, part.actions) * (2 if has_parts else 1)
        if left < 0:
            cure = f"send the first {index}" if index else "send fewer flips"
            raise TooMuchWork("games", f"these are too long for one rating; {cure}")
        budget.spend(len(part.actions))
    return parts


def _replayed(game: Game, index: int) -> Part:
    try:
        replay = replay_of(game)
        start = replay.checked_start()
        people = set(range(start.rules.players)) - bots_by_seat(game.bots, start).keys()
        seat = start.rules.seat(min(people, default=0) if game.player is None else game.player)
        return Part(start, replay.actions, replay.state, seat, known_styles(game, start))
    except IllegalFlip as error:
        field = f"games[{index}].{error.violation.field}"
        raise IllegalFlip(error.violation._replace(field=field)) from None
    except InputError as error:
        raise error.within(f"games[{index}]") from None


def _witnessed(part: Part, tables: Tables, budget: Budget) -> Evidence:
    state, steps = part.start.copy(), steps_to_witness(part.end, part.actions)
    spend = partial(budget.spend, steps // (1 + max(len(part.end.sightings), len(part.actions))))
    stretches = Stretches(state, part.player, part.styles, tables)
    return Witness(state, part.player, stretches, spend).follow(part.actions)


def _level(games: list[Evidence], curves: Curves) -> tuple[Any, Any, Any, int, int]:
    """The level, its interval, the chances, and how many were recalled."""
    level: tuple[Any, Any, Any] = None, None, None
    if any(game.recall.tested for game in games):
        level = level_shown_by(games, curves)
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
