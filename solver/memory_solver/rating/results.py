"""How a player's results compare with what the bot of each level would have made of their games.

The result of a stretch of play is the forecast from where it stopped, minus that from where it
began. Alone that is in attempts, and against others in margin.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from memory_solver.bounded import BoundedCache
from memory_solver.budget import Budget
from memory_solver.models.spec import Tables
from memory_solver.players.forgetting import NEVER_FORGETS
from memory_solver.simulation.play_outs import Sample, Start, play_out
from memory_solver.simulation.results import CUT_OFF, margins

LEVELS = np.arange(NEVER_FORGETS + 1)
GAMES_FROM_A_FRESH_TABLE, GAMES_FROM_ANY_OTHER, FEWEST_GAMES = 400, 100, 8
"""At each level. Many games share a fresh table, and so its error."""
MOST_STEPS = 2**18
"""For all the play-outs from one start."""
LEAST_VARIANCE = 0.25
"""Results are whole numbers, so none is surer than this."""
KEPT_CURVES, MOST_KEPT_AGES = 256, 256
"""A curve is kept with its start, which has an age for each seat and card."""

Point = tuple[Start, int]
"""A point in a game, and the player who is rated."""


@dataclass
class Tally:
    """A sum of results: what is known of it, and the forecasts to add and to subtract."""

    known: float = 0.0
    points: Counter[Point] = field(default_factory=Counter)

    @classmethod
    def total(cls, tallies: Iterable["Tally"]) -> "Tally":
        total = cls()
        for tally in tallies:
            total.known += tally.known
            total.points.update(tally.points)
        return total


class Curve(NamedTuple):
    """What is to be expected from one point, by the rated player's level. More is better."""

    mean: Any
    variance: Any
    games: int


Curves = dict[Point, Curve | None]
"""None where too few play-outs finished."""


def deviations(games: Sequence[Tally], curves: Curves, levels: Any) -> Any:
    """By how many standard deviations the player did better than each of these levels."""
    better, variance = _surplus(Tally.total(games), curves)
    if len(games) > 1:
        # A person may be less steady than a bot.
        scatter = np.var([_surplus(game, curves)[0] for game in games], axis=0, ddof=1)
        variance = np.maximum(variance, len(games) * scatter)
    return np.interp(levels, LEVELS, better) / np.interp(levels, LEVELS, np.sqrt(variance))


def _surplus(tally: Tally, curves: Curves) -> tuple[Any, Any]:
    """By level: how much better the player did than its bot would, and the variance of that."""
    better, variance, error = np.full(LEVELS.size, tally.known), np.zeros(LEVELS.size), 0.0
    for point, times in tally.points.items():
        if curve := curves[point]:
            better += times * curve.mean
            # What was still open at the stop has not happened, and so adds no doubt.
            variance -= times * curve.variance
            error += times**2 * curve.variance / curve.games
    return better, np.maximum(variance, 0) + error + LEAST_VARIANCE


def curves_from(points: Iterable[Point], tables: Tables, budget: Budget) -> Curves:
    """They share the budget, so many different points get fewer play-outs each."""
    curves: Curves = dict.fromkeys(points)
    share = min(MOST_STEPS, budget.left / max(len(curves), 1))
    # A power of two, so that the next question finds the same curves.
    steps = 1 << int(max(share, 1)).bit_length() - 1
    for point in curves:
        if not budget.used_up:
            curves[point] = _kept_curve(point, steps, tables, budget)
    return curves


_kept: BoundedCache[Any, tuple[Curve | None, int]] = BoundedCache(KEPT_CURVES, lambda _: 1)


def _kept_curve(point: Point, steps: int, tables: Tables, budget: Budget) -> Curve | None:
    """What other questions have worked out saves time, but changes no answer and no budget."""
    if kept := _kept.get((point, steps)):
        budget.spend(kept[1])
        return kept[0]
    before = budget.spent
    curve = _curve(*point, steps, tables, budget)
    if len(point[0].position.cards) * len(point[0].seats) <= MOST_KEPT_AGES:
        _kept.put((point, steps), (curve, budget.spent - before))
    return curve


def _curve(start: Start, player: int, steps: int, tables: Tables, budget: Budget) -> Curve | None:
    games = GAMES_FROM_ANY_OTHER if any(start.position.scores) else GAMES_FROM_A_FRESH_TABLE
    levels = np.tile(LEVELS, games)
    rows = play_out(start, {player: levels}, Sample(levels.size, steps), tables, budget)
    if (games := len(rows) // LEVELS.size) < FEWEST_GAMES or (rows[:, 1] == CUT_OFF).any():
        return None
    alone = len(start.players) == 1
    results = -rows[:, 0] if alone else margins(rows[:, 2:], start.players.index(player))
    by_level = results[: games * LEVELS.size].reshape(games, -1)
    return Curve(by_level.mean(axis=0), by_level.var(axis=0, ddof=1), games)
