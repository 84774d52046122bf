"""Counts of games, and what they say. Whole numbers add up the same in any order."""

import math
from collections.abc import Iterable
from statistics import NormalDist
from typing import NamedTuple

Z95 = NormalDist().inv_cdf(0.975)


class Estimate(NamedTuple):
    mean: float
    ci95: float | None
    """Half the width of the 95% confidence interval. One game gives a margin none."""


class Tally(NamedTuple):
    games: int = 0
    margin_sum: int = 0
    margin_squares: int = 0
    first_wins: int = 0
    second_wins: int = 0
    draws: int = 0
    stalemates: int = 0
    cut_off: int = 0
    """Like a stalemate, such a game also counts at its standing score."""

    @classmethod
    def total(cls, parts: Iterable["Tally"]) -> "Tally":
        return cls(*map(sum, zip(*parts, strict=True)))

    @property
    def margin(self) -> Estimate:
        """The first player's pairs minus the second's."""
        return mean_of(self.games, self.margin_sum, self.margin_squares)

    def share(self, count: int) -> Estimate:
        return share_of(self.games, count)


def mean_of(games: int, total: int, squares: int) -> Estimate:
    if games == 1:
        return Estimate(total, None)
    variance = (games * squares - total**2) / (games * (games - 1))
    return Estimate(total / games, Z95 * math.sqrt(variance / games))


def share_of(games: int, count: int) -> Estimate:
    """With the longer arm of Wilson's interval, which stays honest near 0 and 1."""
    z2 = Z95**2
    centre = (count + z2 / 2) / (games + z2)
    spread = Z95 * math.sqrt(count * (games - count) / games + z2 / 4) / (games + z2)
    return Estimate(count / games, abs(centre - count / games) + spread)
