"""The few levels at which evidence is worked out, and the way from those to all the others."""

from typing import Any

import numpy as np

from memory_solver.players.forgetting import NEVER_FORGETS
from memory_solver.rating.rating import FINE_GRID

COARSE_GRID = NEVER_FORGETS * np.sin(np.linspace(0, np.pi / 2, 12)) ** 2
"""Closer together at both ends, where the evidence changes fastest."""


def _interpolation() -> Any:
    steps = np.arange(COARSE_GRID.size)
    at = np.arcsin(np.sqrt(FINE_GRID / NEVER_FORGETS)) * 2 / np.pi * steps[-1]
    bulge = at % 1 * (1 - at % 1) / 2
    return np.array(
        [
            np.interp(at, steps, one) - bulge * np.interp(at, steps[1:-1], np.diff(one, 2))
            for one in np.eye(steps.size)
        ]
    )


COARSE_TO_FINE = _interpolation()
"""A matrix for quadratic interpolation. Straight lines would cut off a long game's narrow peak."""
