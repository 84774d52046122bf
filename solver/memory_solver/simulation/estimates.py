"""What counts of games say, and how surely."""

import math
from statistics import NormalDist
from typing import NamedTuple

Z95 = NormalDist().inv_cdf(0.975)


class Estimate(NamedTuple):
    mean: float | None
    """None if games that were cut off leave it in doubt."""
    ci95: float | None
    """Half the width of the 95% confidence interval. One game gives a margin none."""


def mean_of(games: int, total: int, squares: int) -> tuple[float, float | None]:
    if games == 1:
        return total, None
    variance = (games * squares - total**2) / (games * (games - 1))
    return total / games, Z95 * math.sqrt(variance / games)


def share_of(games: int, count: int) -> tuple[float, float]:
    """With the longer arm of Wilson's interval, which stays honest near 0 and 1."""
    z2 = Z95**2
    centre = (count + z2 / 2) / (games + z2)
    spread = Z95 * math.sqrt(count * (games - count) / games + z2 / 4) / (games + z2)
    return count / games, abs(centre - count / games) + spread


def games_for(share: float, ci95: float) -> int:
    """How many it takes until `share_of` is that sure of this share."""
    far_end = min(share, 1 - share) + ci95
    return math.ceil(far_end * (1 - far_end) * (Z95 / ci95) ** 2)
