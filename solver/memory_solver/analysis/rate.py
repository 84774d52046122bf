"""How well someone plays, and how lucky they were."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from memory_solver.analysis.seats import seats_of
from memory_solver.budget import Budget
from memory_solver.errors import InputError, TooMuchWork, whole
from memory_solver.game.document import Game, IllegalFlip
from memory_solver.game.replay import Course, Replay
from memory_solver.game.secrets import with_the_preview_known
from memory_solver.game.state import GameState
from memory_solver.models.registry import solved
from memory_solver.models.spec import Tables
from memory_solver.rating.attempts import AttemptCurves, RunOfFlips
from memory_solver.rating.collector import EvidenceCollector, steps_to_rate
from memory_solver.rating.deals import LeftOut, left_out, sent_twice
from memory_solver.rating.evidence import Evidence
from memory_solver.rating.likelihood import Likelihood, likelihoods, rating_after
from memory_solver.rating.luck import BlindFlip, luck_ratio
from memory_solver.rating.parts import Part, joined, whole_games
from memory_solver.rating.rating import Rating, read_rating, widened
from memory_solver.simulation.position import Position


@dataclass(frozen=True, kw_only=True)
class _RatingAndCounts(Rating):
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
    flips_left_out_of_luck: int
    """Guesses that add nothing to `luck`, as on a card that another player had peeked at."""


@dataclass(frozen=True, kw_only=True)
class GameRating(_RatingAndCounts):
    """One game by itself, as if nothing else were known of the player."""

    attempts: int
    """The player's own, since the game's `start`."""
    attempts_skipped: int
    """Further ones that were begun, and cut short by a skip."""
    finished: bool
    pairs_left: int
    """Above 0 in a finished game, if an `end` event cut it short."""
    left_out_of_luck: LeftOut | None
    """Why this game adds nothing to `luck`. None if it counts."""


@dataclass(frozen=True, kw_only=True)
class Rated(_RatingAndCounts):
    """The rating after these games, and what they showed. All of it will do as a rating."""

    games_left_out_of_luck: int
    games: Sequence[GameRating]


def rate(
    games: Sequence[Game],
    player: int | Sequence[int] | None = None,
    *,
    rating: Rating | None = None,
    tables: Tables = solved,
    budget: Budget | None = None,
) -> Rated:
    """One person's rating after these games, finished or not. Give the oldest first.

    >>> after_one = rate([Game(size=16, players=1, attempts=19)])
    >>> after_two = rate([Game(size=16, players=1, attempts=17)], rating=after_one)
    >>> after_one.low < after_two.low < after_two.level < after_two.high
    True

    `rating` is theirs from before. The default is the one in the first game's `ratings`, or else
    that of someone new. `player` is their seat, or one for each game; by default the first without
    a bot. Raises IllegalFlip, SetupError or InputError as `review` does. The field names the game.
    """
    budget = budget or Budget()
    seats = list(player) if isinstance(player, Sequence) else [player] * len(games)
    if len(seats) != len(games):
        raise InputError("player", f"give one seat, or {len(games)}: one for each game")
    before = Rating() if rating is None else read_rating(rating, "rating")
    parts = _parts([g.with_arguments(player=n) for g, n in zip(games, seats, strict=True)], budget)
    curves = AttemptCurves(tables, budget)

    def judged(part: Part) -> tuple[Evidence, Likelihood]:
        start, guessed = with_the_preview_known(part.start, part.actions)
        state = start.copy()
        evidence = EvidenceCollector(state, part.player, budget).follow(part.actions, guessed)
        if part.attempts is not None:
            return evidence, _of_a_count(part, part.attempts, curves, parts.index(part))
        course = Course(start, part.actions, state)
        return evidence, likelihoods([part.player], course, curves, tables, budget)[part.player]

    alone = list(map(judged, parts))
    groups = whole_games(parts, sorted({*range(len(parts))} - sent_twice([e for e, _ in alone])))
    wholes = [
        judged(joined([parts[n] for n in each])) if each[1:] else alone[each[0]] for each in groups
    ]
    reasons = _left_out(parts, groups, [evidence for evidence, _ in wholes])
    if rating is None and groups:
        first = groups[0][0]
        before = seats_of(games[first], parts[first].start).ratings.get(parts[first].player, before)

    for_luck = [e for (e, _), group in zip(wholes, groups, strict=True) if not reasons[group[0]]]
    return Rated(
        **vars(_after(before, [likelihood for _, likelihood in wholes])),
        **_counts([evidence for evidence, _ in wholes], for_luck),
        games_left_out_of_luck=sum(map(bool, reasons)),
        games=[
            _game_rating(part, *each, reason)
            for part, each, reason in zip(parts, alone, reasons, strict=True)
        ],
    )


def _parts(games: Sequence[Game], budget: Budget) -> list[Part]:
    """All the games are replayed first, so that too much work is refused before it is begun."""
    parts, left = [], budget.left
    has_parts = len(games) > 1 and any(game.start for game in games)
    for index, game in enumerate(games):
        parts.append(part := _replayed(game, index))
        # A part is followed twice: by itself, and in its whole game.
        left -= steps_to_rate(part.end, part.actions) * (2 if has_parts else 1)
        if left < 0:
            raise _too_long(index)
        budget.spend(len(part.actions))
    return parts


def _too_long(fit: int) -> TooMuchWork:
    cure = f"send the first {fit}" if fit else "send fewer flips"
    return TooMuchWork("games", f"these are too long for one rating; {cure}")


def _replayed(game: Game, index: int) -> Part:
    try:
        replay = Replay(game)
        seats, (start, actions, end) = seats_of(game, replay.state), replay.course()
        people = set(range(start.rules.players)) - seats.bots.keys()
        # Beside a rating, even a newcomer's, a seat with a certain level is an opponent.
        if any(rating is not None for rating in game.ratings or ()):
            people -= seats.levels.keys()
        seat = start.rules.seat(min(people, default=0) if game.player is None else game.player)
        count = None if game.attempts is None else _checked_count(game, start)
        return Part(start, actions, end, seat, count)
    except IllegalFlip as error:
        field = f"games[{index}].{error.violation.field}"
        raise IllegalFlip(error.violation._replace(field=field)) from None
    except InputError as error:
        raise error.within(f"games[{index}]") from None


def _checked_count(game: Game, start: GameState) -> int:
    count, fewest = whole(game.attempts, "attempts"), start.pairs_left
    if len(game.flips) or len(game.turn) or game.start is not None:
        cause = "a count stands for a whole game, in place of flips and start"
        raise InputError("attempts", f"{cause}; send the flips if you have them, or else the count")
    if start.rules.players > 1:
        cause = "a count says how well someone did only in a game alone"
        raise InputError("attempts", f'{cause}; add "players": 1, or else send the flips')
    if count < fewest:
        cause = f"{count} cannot clear {fewest} {start.rules.group_name}(s)"
        raise InputError("attempts", f"{cause}; count every attempt, the matches too")
    Position.of(start)  # It may be too large to play out.
    return count


def _of_a_count(part: Part, attempts: int, curves: AttemptCurves, index: int) -> Likelihood:
    logs = curves.log_likelihood([RunOfFlips(Position.of(part.start), attempts, None)])
    if logs is None:
        raise _too_long(index)
    return Likelihood(logs, tested=bool(logs.any()))


def _left_out(
    parts: Sequence[Part], groups: list[list[int]], wholes: Sequence[Evidence]
) -> list[LeftOut | None]:
    """For each part. `groups` has the parts of each whole game."""
    reasons: list[LeftOut | None] = [LeftOut.SENT_TWICE] * len(parts)
    played = [n for n, group in enumerate(groups) if parts[group[0]].attempts is None]
    by_game = dict(zip(played, left_out([wholes[n] for n in played]), strict=True))
    for number, group in enumerate(groups):
        for index in group:
            reasons[index] = by_game.get(number, LeftOut.COUNT_ONLY)
    return reasons


def _after(rating: Rating, games: Sequence[Likelihood]) -> Rating:
    for game in games:
        if game.tested or rating.level is not None:
            rating = rating_after(widened(rating), game)
    return rating


def _game_rating(
    part: Part, game: Evidence, level: Likelihood, reason: LeftOut | None
) -> GameRating:
    is_a_count = part.attempts is not None
    return GameRating(
        **vars(_after(Rating(), [level])),
        **_counts([game], [] if reason else [game]),
        attempts=part.attempts or len(game.attempts),
        attempts_skipped=game.attempts_skipped,
        finished=game.finished or is_a_count,
        pairs_left=0 if is_a_count else game.pairs_left,
        left_out_of_luck=reason,
    )


def _counts(games: list[Evidence], for_luck: list[Evidence]) -> dict[str, Any]:
    flips = Counter[BlindFlip]()
    for game in for_luck:
        flips.update(game.blind_flips)
    guesses = [(flip, count) for flip, count in flips.items() if not flip.first]
    return {
        "chances": sum(game.chances for game in games),
        "recalled": sum(game.recalled for game in games),
        "luck": max(luck_ratio(flips), 1.0),
        "blind_matches": sum(count for flip, count in guesses if flip.useful),
        "blind_matches_expected": sum((flip.chance * count for flip, count in guesses), 0.0),
        "flips_left_out_of_luck": sum(game.guesses_left_out for game in games),
    }
