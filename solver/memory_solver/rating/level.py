"""From the evidence to the chance of each level, and from that to one level and its interval."""

from collections.abc import Sequence
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np

from memory_solver.players.forgetting import NEVER_FORGETS
from memory_solver.rating.belief import LEVELS
from memory_solver.rating.evidence import Evidence
from memory_solver.rating.results import Curves, Tally, deviations

FINE_LEVELS = np.linspace(0, NEVER_FORGETS, 20 * NEVER_FORGETS + 1)
MODEL_ERROR = 0.15
"""No interval reaches less far than this from its level."""
HABITS = ((0.9, 0.35), (0.1, 2.0))
"""The share of people whose recall lies about so far from the level that gets their results. The
second kind is why results win where the two clearly disagree."""
WEIGHT_OF_MARGINS = 0.7
"""Less than 1, since recall has counted the player's own matches already."""

Weights = Any
"""For each of FINE_LEVELS, how likely it is. They need not add up to 1."""


def _interpolation() -> Any:
    """By [level, fine level]. It follows parabolas, since many games make the peak narrow."""
    steps = np.arange(LEVELS.size)
    at = np.arcsin(np.sqrt(FINE_LEVELS / NEVER_FORGETS)) * 2 / np.pi * steps[-1]
    bulge = at % 1 * (1 - at % 1) / 2
    return np.array(
        [
            np.interp(at, steps, one) - bulge * np.interp(at, steps[1:-1], np.diff(one, 2))
            for one in np.eye(steps.size)
        ]
    )


_INTERPOLATION = _interpolation()
_APART = FINE_LEVELS - FINE_LEVELS[:, None]
_BY_HABITS = np.sum([share / far * np.exp(-((_APART / far) ** 2) / 2) for share, far in HABITS], 0)
_BY_HABITS /= _BY_HABITS.sum(axis=1, keepdims=True)
_DEVIATIONS = np.linspace(-6, 6, 241)
_SHARES_BELOW = np.array([NormalDist().cdf(each) for each in _DEVIATIONS])


class Level(NamedTuple):
    level: float
    low: float
    high: float


def by_recall(log_likelihoods: Any) -> Weights:
    """Before any evidence, every level is as likely as any other."""
    logs = log_likelihoods @ _INTERPOLATION
    return np.exp(logs - logs.max())


def level_shown_by(games: Sequence[Evidence], curves: Curves) -> Level:
    if any(game.recall.overlooked or game.recalled < game.chances for game in games):
        return level_of(_by_all_evidence(games, curves))
    # Whoever never overlooks a match may have all the memory there is, and misses by choice.
    found = level_of(by_recall(sum(game.recall.hits for game in games)))
    return found._replace(high=float(NEVER_FORGETS))


def _by_all_evidence(games: Sequence[Evidence], curves: Curves) -> Weights:
    """Alone, results are as sure as recall, and need no model. Against others it takes both."""

    def can_be_told(tally: Tally) -> bool:
        return bool(tally.points) and all(map(curves.get, tally.points))

    alone, others = [], []
    use_results = _half_played([game for game in games if game.stretches.all_alone])
    for game in games:
        if use_results and game.stretches.all_alone and can_be_told(game.stretches.alone):
            alone.append(game.stretches.alone)
        else:
            others.append(game)
    logs = np.zeros(FINE_LEVELS.size)
    if others:
        recall = by_recall(sum(game.recall.hits + game.recall.misses for game in others))
        tallies = list(filter(can_be_told, (game.stretches.in_company for game in others)))
        margins = deviations(tallies, curves, FINE_LEVELS)
        logs += np.log(_BY_HABITS @ recall) - WEIGHT_OF_MARGINS * margins**2 / 2
    if alone:
        # The chance that the level is at most each one. What lies beyond the ends counts there.
        below = np.maximum.accumulate(
            np.interp(-deviations(alone, curves, FINE_LEVELS), _DEVIATIONS, _SHARES_BELOW)
        )
        logs += np.log(np.diff([0, *(below[:-1] + below[1:]) / 2, 1]) + 1e-12)
    return np.exp(logs - logs.max())


def _half_played(games: Sequence[Evidence]) -> bool:
    """The opening of a game alone goes much the same at every level, so its result says nothing."""
    made = sum(attempt.matched for game in games for attempt in game.attempts)
    return made >= sum(game.pairs_left for game in games)


def quantiles(weights: Weights, shares: Any) -> Any:
    below = np.cumsum(weights)
    return FINE_LEVELS[below.searchsorted(shares * below[-1])]


def level_of(weights: Weights) -> Level:
    """The median, and the levels between which lie the middle 90%."""
    low, level, high = quantiles(weights, np.array([0.05, 0.5, 0.95]))
    low, high = min(low, level - MODEL_ERROR), max(high, level + MODEL_ERROR)
    found = level, max(low, 0), min(high, NEVER_FORGETS)
    return Level(*(round(float(each), 2) for each in found))
