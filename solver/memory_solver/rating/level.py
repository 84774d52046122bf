"""From the evidence in every column to one level and its interval."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from memory_solver.players.forgetting import NEVER_FORGETS
from memory_solver.rating.habits import HABITS, LEVELS, Columns

MODEL_ERROR = 0.15
"""Keys are treated as independent, and are not quite. No interval is narrower than this allows."""

_FINE_LEVELS = np.linspace(0, NEVER_FORGETS, 100 * NEVER_FORGETS + 1)


def _interpolation() -> NDArray[np.float64]:
    """By [level, fine level]. It follows parabolas, since many games make the peak narrow."""
    steps = np.arange(LEVELS.size)
    at = np.arcsin(np.sqrt(_FINE_LEVELS / NEVER_FORGETS)) * 2 / np.pi * steps[-1]
    bulge = at % 1 * (1 - at % 1) / 2
    return np.array(
        [
            np.interp(at, steps, one) - bulge * np.interp(at, steps[1:-1], np.diff(one, 2))
            for one in np.eye(steps.size)
        ]
    )


_INTERPOLATION = _interpolation()
_SPANS = np.gradient(LEVELS)
_PRIOR = np.array([len(HABITS) - 1] + [1] * (len(HABITS) - 1))
"""The bot's own habit is as likely as all the others together."""


class Level(NamedTuple):
    level: float
    low: float
    high: float


def level_of(all_flips: Columns, tests: Columns) -> Level:
    """The mean under a flat prior, and the likeliest levels that together have a chance of 90%.

    Both arguments are log-likelihoods. All the flips say which habit the player has, but only
    those that tested their memory say which level.
    """
    fit = np.exp(all_flips - all_flips.max()).reshape(len(HABITS), -1) @ _SPANS * _PRIOR
    logs = tests.reshape(len(HABITS), -1) @ _INTERPOLATION
    by_habit = np.exp(logs - logs.max(axis=1, keepdims=True))
    weights = (fit / fit.sum() / by_habit.sum(axis=1)) @ by_habit
    order = np.argsort(-weights, kind="stable")
    likeliest = _FINE_LEVELS[order[: np.cumsum(weights[order]).searchsorted(0.9) + 1]]
    mean = weights @ _FINE_LEVELS
    low, high = min(likeliest.min(), mean - MODEL_ERROR), max(likeliest.max(), mean + MODEL_ERROR)
    found = mean, max(low, 0), min(high, NEVER_FORGETS)
    return Level(*(round(float(each), 2) for each in found))
