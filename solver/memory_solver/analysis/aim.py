"""The level that the bots should have, so that a person wins with a given chance."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from memory_solver.analysis.players import MOST_GAMES, RealPlayers
from memory_solver.game.state import GameState
from memory_solver.players.forgetting import NEVER_FORGETS
from memory_solver.players.style import TOP_LEVEL, Style
from memory_solver.simulation.play_outs import Sample, Start
from memory_solver.simulation.results import CUT_OFF

ROUNDS = ((400, 4.5), (1000, 1.5), (2000, 0.6), (1600, 0.6))
"""The play-outs of each round, and how far their levels spread around the best guess so far."""
MOST_CUT_OFF = 0.02
GOLDEN_RATIO = (5**0.5 - 1) / 2
"""Its multiples spread evenly however few are taken, and a long game gets few play-outs."""


class Aim(NamedTuple):
    level: float | None
    """For every bot, from here on. None if the game is over, or too few play-outs finished."""
    chance: float | None
    """What that level gives, with a draw as half a win. It is the nearest that any level can."""


def aim_for(
    wanted: float,
    person: int,
    bots: Sequence[int],
    state: GameState,
    players: RealPlayers,
    steps: float,
) -> Aim:
    def start_at(level: float) -> Start:
        return players.seating.start(state, styles=dict.fromkeys(bots, Style.of(level)))

    def points(start: Start, levels: Any, games: int, first: int = 0) -> Any:
        """The person's, in each play-out. None if too many were cut off."""
        sample = Sample(games, steps * games / MOST_GAMES, first=first)
        rows = players.play(start, sample, {} if levels is None else dict.fromkeys(bots, levels))
        top = rows[:, 2:] == rows[:, 2:].max(axis=1, keepdims=True)
        won = top[:, start.players.index(person)] / np.minimum(top.sum(axis=1), 2)
        return won if np.mean(rows[:, 1] == CUT_OFF) <= MOST_CUT_OFF else None

    start, guess, tried = start_at(0), NEVER_FORGETS / 2, np.empty((2, 0))
    for number, (games, reach) in enumerate(ROUNDS, start=1):
        low, high = max(guess - reach, 0), min(guess + reach, NEVER_FORGETS)
        levels = low + (high - low) * (np.arange(games) * GOLDEN_RATIO % 1)
        if (won := points(start, levels, games, number * MOST_GAMES)) is None:
            return Aim(None, None)
        tried = np.hstack([tried, [levels[: won.size], won]])
        near = tried[:, abs(tried[0] - guess) <= 2 * reach]
        guess, chance = _nearest(
            wanted, near[0], near[1], max(low - reach, 0), min(high + reach, NEVER_FORGETS)
        )
    if low < guess < high and won.size == games:
        return Aim(guess, chance)

    # At the ends of the scale, and from few games, the curve is too unsure to quote.
    found = [(guess, points(start, guess, MOST_GAMES))]
    if guess == NEVER_FORGETS:
        found.append((float(TOP_LEVEL), points(start_at(TOP_LEVEL), None, MOST_GAMES)))
    aims = [Aim(level, float(won.mean())) for level, won in found if won is not None]
    return min(aims, key=lambda aim: abs((aim.chance or 0) - wanted), default=Aim(None, None))


def _nearest(wanted: float, levels: Any, won: Any, low: float, high: float) -> tuple[float, float]:
    """Fits a logistic curve to these games. Gives the level that comes nearest, and its chance."""
    middle, weights = levels.mean(), np.zeros(2)
    terms = np.array([np.ones_like(levels), levels - middle])
    for _ in range(6):  # Newton's method. The small terms keep a sure win finite.
        fitted = 1 / (1 + np.exp(-weights @ terms))
        slopes = terms * (fitted * (1 - fitted)) @ terms.T + 0.01 * np.eye(2)
        weights += np.linalg.solve(slopes, terms @ (won - fitted) - 0.01 * weights)
    choices = np.arange(round(100 * low), round(100 * high) + 1) / 100
    # A stronger bot never helps the person, whatever a few games suggest.
    odds = np.clip(weights[0] + min(weights[1], -1e-3) * (choices - middle), -30, 30)
    chances = 1 / (1 + np.exp(-odds))
    best = abs(chances - wanted).argmin()
    return float(choices[best]), round(float(chances[best]), 3)
