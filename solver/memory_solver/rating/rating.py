"""A rating, which each game updates by assumed density filtering, as in Glicko.

Its three numbers stand for a prior over the levels. Bayes's rule makes a posterior of that and a
game's likelihood, and the posterior's three numbers are the next rating.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from statistics import NormalDist
from typing import Any

import numpy as np

from memory_solver.errors import InputError, number
from memory_solver.players.forgetting import NEVER_FORGETS


@dataclass(frozen=True)
class Rating:
    """What is known of a person's memory. Without numbers, it is that of someone new."""

    level: float | None = None
    """From 0 to 9: the level whose bot does as well as they do. None if nothing has tested them."""
    low: float | None = None
    """With `high`, a 90% interval."""
    high: float | None = None


NEWCOMER = 5.2, 1.1, 8.5
"""The default rating: a bell curve around 5.5 with a standard deviation of 3, cut off at 0 and 9.
Adults play at about level 6, and nothing is known of children."""
DRIFT = 0.15
"""The standard deviation of a person's change from one game to the next. With it, the benchmark
`kept_ratings` finds a learner about as well as a steady player."""
MODEL_ERROR = 0.15
"""No interval reaches less far than this from its level. Habits move a reading by about as much."""

FINE_GRID = np.linspace(0, NEVER_FORGETS, 20 * NEVER_FORGETS + 1)
"""The levels at which a log-likelihood is given."""
_SHARES = np.array([0.5, 0.05, 0.95])
"""How much of the chance lies below a rating's level, its low and its high."""
_Z90 = NormalDist().inv_cdf(0.95)


def _quantiles(z: Any) -> Any:
    """A rating stands for a skewed bell curve: its quantiles are a parabola in z between low and
    high, and straight beyond. This gives the weights of level, low and high in both parts."""
    inner = (z / _Z90).clip(-1, 1)
    below, above = (z / _Z90 - inner).clip(max=0), (z / _Z90 - inner).clip(min=0)
    between = 1 - inner**2, (inner**2 - inner) / 2, (inner**2 + inner) / 2
    return np.array([between, (below - above, -below, above)])


_Z_GRID = np.linspace(-6, 6, 481)
_ON_THE_GRID, _LOG_DENSITY = _quantiles(_Z_GRID), -(_Z_GRID**2) / 2
_OF_A_SAMPLE = _quantiles(np.array([NormalDist().inv_cdf((n + 0.5) / 40) for n in range(40)]))


def read_rating(given: Any, field: str) -> Rating:
    """A caller's Rating, or its REST object. Either may be the whole answer of `rate`."""
    if isinstance(given, Rating):
        given = {"level": given.level, "low": given.low, "high": given.high}
    if not isinstance(given, Mapping):
        cure = "give level, low and high, as rate does; or for a level that is certain, use levels"
        raise InputError(field, f"this is no rating; {cure}")
    names = "level", "low", "high"
    for name in () if "luck" in given else given.keys() - names:
        raise InputError(f"{field}.{name}", "there is no such field; use level, low, high")
    if all(given.get(name) is None for name in names):
        return Rating()
    level, low, high = (_level(given.get(name), f"{field}.{name}") for name in names)
    if not low <= level <= high:
        cause = f"the interval from {low:g} to {high:g} does not hold the level, {level:g}"
        raise InputError(field, f"{cause}; give low <= level <= high, as rate does")
    return Rating(level, low, high)


def _level(given: Any, field: str) -> float:
    if given is None:
        raise InputError(field, "a rating needs level, low and high; give all three, or none")
    if not 0 <= number(given, field) <= NEVER_FORGETS:
        raise InputError(field, f"{given} is out of range; give 0 to {NEVER_FORGETS}")
    return float(given)


def sample_levels(rating: Rating) -> Any:
    """Levels that are all equally likely."""
    return _levels_at(_OF_A_SAMPLE, rating)


def widened(rating: Rating) -> Rating:
    """For a new game, since the person may have learned. The default is wide enough."""
    if rating.level is None:
        return rating
    level, low, high = _numbers(rating)
    below, above = (math.hypot(reach, _Z90 * DRIFT) for reach in (level - low, high - level))
    return _rounded(level, level - below, level + above)


def updated(prior: Rating, log_likelihood: Any) -> Rating:
    """The posterior's median, and the levels between which lie its middle 90%."""
    levels = _levels_at(_ON_THE_GRID, prior)
    logs = np.interp(levels, FINE_GRID, log_likelihood) + _LOG_DENSITY
    weights = np.exp(logs - logs.max())
    up_to = weights.cumsum()
    level, low, high = np.interp(_SHARES * up_to[-1], up_to - weights / 2, levels).tolist()
    return _rounded(level, min(low, level - MODEL_ERROR), max(high, level + MODEL_ERROR))


def _levels_at(quantiles: Any, rating: Rating) -> Any:
    """What lies beyond an end of the scale counts there."""
    _, low, high = numbers = _numbers(rating)
    between, beyond = np.array(numbers) @ quantiles
    return (between.clip(low, high) + beyond).clip(0.0, NEVER_FORGETS)


def _numbers(rating: Rating) -> tuple[float, float, float]:
    if rating.level is None or rating.low is None or rating.high is None:
        return NEWCOMER
    return rating.level, rating.low, rating.high


def _rounded(*levels: float) -> Rating:
    return Rating(*(round(min(max(each, 0.0), float(NEVER_FORGETS)), 2) for each in levels))
