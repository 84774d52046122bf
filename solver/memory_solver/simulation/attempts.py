"""How many attempts a game takes, as a whole distribution."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Mapping
from itertools import accumulate, compress
from operator import mul
from typing import NamedTuple

from memory_solver.simulation.estimates import mean_of

PERCENTS = (1, 5, *range(10, 100, 10), 95, 99)
PERCENT_FOR_STARS = {3: 30, 2: 70, 1: 95}
MAX_WITHIN = 500
ROUNDING = 1e-12


class Percentile(NamedTuple):
    percent: int
    attempts: int | None
    """The fewest that at least this share of games stays within. None if too few finished."""


class Within(NamedTuple):
    attempts: int
    chance: float
    """Of finishing within that many."""


class Stars(NamedTuple):
    stars: int
    attempts: int | None
    """The most that earn them. None if too few games finished."""
    chance: float | None
    """Of finishing within that many."""


class Attempts(NamedTuple):
    mean: float | None
    """None, like `ci95`, if the games that were cut off would move it beyond that interval."""
    ci95: float | None
    percentiles: list[Percentile]
    within: list[Within]
    stars: list[Stars]

    @classmethod
    def of(cls, weights: Mapping[int, float], games: int | None, cut_off: int = 0) -> "Attempts":
        """The weights count games, or without `games` are exact chances."""
        counts, whole = sorted(weights), games or 1
        amounts = [weights[n] for n in counts]
        totals = list(map(mul, counts, amounts))
        total, squares = sum(totals), sum(map(mul, counts, totals))
        mean, ci95 = mean_of(games, int(total), int(squares)) if games else (total, None)
        is_sure = not cut_off or _still_to_come(weights, mean, cut_off) / whole <= (ci95 or 0)

        amounts[-1] -= cut_off
        counts = list(compress(counts, amounts))
        chances = [min(sofar / whole, 1.0) for sofar in accumulate(filter(None, amounts))]
        if not games:
            chances[-1] = 1.0
        reached = [*counts, None]
        by_percent = {
            each: reached[bisect_left(chances, each / 100 - ROUNDING)] for each in PERCENTS
        }

        def within(attempts: int) -> Within:
            return Within(attempts, chances[bisect_right(counts, attempts) - 1])

        stars, least = [], 0
        for count, percent in PERCENT_FOR_STARS.items():
            if (attempts := by_percent[percent]) is None:
                stars.append(Stars(count, None, None))
            else:
                # On an easy board the percentiles coincide, but every grade needs room.
                least = max(attempts, least + 1)
                stars.append(Stars(count, *within(least)))
        percentiles = list(map(Percentile._make, by_percent.items()))
        shares = percentiles, list(map(within, _listed(counts))), stars
        return cls(mean, ci95, *shares) if is_sure else cls(None, None, *shares)


def _still_to_come(weights: Mapping[int, float], mean: float, cut_off: int) -> float:
    """The further attempts of all the games that were cut off. Long games end at a steady rate."""
    longer = {n: weight for n, weight in weights.items() if n >= mean}
    beyond = sum((n - mean) * weight for n, weight in longer.items())
    ended = sum(longer.values()) - cut_off
    return cut_off * beyond / ended if ended > 0 else math.inf


def _listed(counts: list[int]) -> list[int]:
    """Every number from the first to the last, evenly thinned if those are too many."""
    if not counts:
        return []
    span = counts[-1] - counts[0]
    steps = min(span, MAX_WITHIN - 1)
    return [counts[0] + span * step // (steps or 1) for step in range(steps + 1)]
