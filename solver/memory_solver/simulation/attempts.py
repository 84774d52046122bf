"""How many attempts a game takes, as a whole distribution."""

from bisect import bisect_left
from collections.abc import Mapping
from itertools import accumulate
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
        total, whole = sum(n * weight for n, weight in weights.items()), games or 1
        squares = sum(n * n * weight for n, weight in weights.items())
        mean, ci95 = mean_of(games, int(total), int(squares)) if games else (total, None)
        # Long games end at a steady rate. That says how much longer those that were cut off take.
        longer = {n: weight for n, weight in weights.items() if n >= mean}
        beyond = sum((n - mean) * weight for n, weight in longer.items())
        ended = sum(longer.values()) - cut_off
        is_sure = not cut_off or (ended > 0 and cut_off * beyond / ended / whole <= (ci95 or 0))

        finished = {**weights, max(weights): weights[max(weights)] - cut_off}
        counts = sorted(n for n, weight in finished.items() if weight > 0)
        chances = [min(sofar / whole, 1.0) for sofar in accumulate(finished[n] for n in counts)]
        if not games:
            chances[-1] = 1.0
        places = (bisect_left(chances, percent / 100 - ROUNDING) for percent in PERCENTS)
        percentiles = [
            Percentile(percent, counts[at] if at < len(counts) else None)
            for percent, at in zip(PERCENTS, places, strict=True)
        ]

        def within(attempts: int) -> Within:
            return Within(attempts, chances[bisect_left(counts, attempts + 1) - 1])

        stars, least = [], 0
        for count, percent in PERCENT_FOR_STARS.items():
            if (attempts := dict(percentiles)[percent]) is None:
                stars.append(Stars(count, None, None))
            else:
                # On an easy board the percentiles coincide, but every grade needs room.
                least = max(attempts, least + 1)
                stars.append(Stars(count, *within(least)))
        shares = percentiles, list(map(within, _listed(counts))), stars
        return cls(mean, ci95, *shares) if is_sure else cls(None, None, *shares)


def _listed(counts: list[int]) -> list[int]:
    """Every number from the first to the last, evenly thinned if those are too many."""
    if not counts:
        return []
    span = counts[-1] - counts[0]
    steps = min(span, MAX_WITHIN - 1)
    return [counts[0] + span * step // max(steps, 1) for step in range(steps + 1)]
