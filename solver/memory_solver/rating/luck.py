"""A likelihood ratio: how much likelier blind flips are from a cheat than from an honest player.

A card that they have never seen is equally likely to be any such card, whatever their memory or
strategy. So under honest play this ratio has a mean of at most 1, and reaches x at most once in x.
"""

from collections import Counter
from typing import NamedTuple

import numpy as np

SHARES = np.array([0.05, 0.1, 0.25, 0.5, 0.75, 1.0])
"""Of the flips at which a cheat peeks. The ratio is the mean over these."""
MOST_LUCK = 1e300


class BlindFlip(NamedTuple):
    """A useful card matches the face-up one, or as a first card has a partner that was seen."""

    chance: float
    useful: bool
    first: bool


def luck_ratio(flips: Counter[BlindFlip]) -> float:
    """Below 1 for someone who had less luck than usual."""
    telling = [(*flip, count) for flip, count in flips.items() if 0 < flip.chance < 1]
    if not telling:
        return 1.0
    chance, useful, first, count = np.array(telling, np.float64).T[:, :, None]
    # A cheat has less reason to peek for a first card.
    shares = SHARES * (1 - first / 2)
    with np.errstate(divide="ignore"):
        logs = (count * np.log(1 - shares + useful * shares / chance)).sum(axis=0)
    return min(float(np.exp(np.minimum(logs, np.log(MOST_LUCK * len(SHARES)))).mean()), MOST_LUCK)
