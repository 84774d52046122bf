"""The quasi-likelihood of the attempts that a player alone took, at every level.

It needs only the mean and the variance of each level's attempts, which play-outs give. Over many
games it finds the level that takes as many attempts as the person, whatever their habits.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from memory_solver.bounded import BoundedCache
from memory_solver.budget import Budget
from memory_solver.game.events import Action, is_flip
from memory_solver.game.state import GameState
from memory_solver.models.spec import Tables
from memory_solver.players.forgetting import Forgetting
from memory_solver.rating.grid import COARSE_GRID
from memory_solver.rating.rating import FINE_GRID
from memory_solver.simulation.play_outs import PlayOuts
from memory_solver.simulation.position import Position

GAMES_FROM_A_FRESH_TABLE, GAMES_FROM_ANY_OTHER, FEWEST_GAMES = 600, 100, 8
"""At each level. Many games share a fresh table, and so its error."""
STEPS_FOR_A_LEVEL = 25_000
LEAST_VARIANCE = 0.25
"""Attempts are whole numbers, so no count is surer than this."""
MOST_DEVIATIONS = 3
"""A game counts as at most this many standard deviations from a level, as in Huber's estimator. So
one game that went badly wrong does not undo a rating."""
BEYOND_ANY_MEMORY = 1.1
"""A game that beats level 9 by this many times that is luck or a miscount, and says nothing. Under
1% of level 9's own games do."""
KEPT_BYTES, BYTES_PER_CARD, BYTES_PER_CURVE = 2 * 2**20, 200, 8000


class RunOfFlips(NamedTuple):
    """The flips between two events. What an event gives or takes is not put down to the player."""

    start: Position
    attempts: int
    end: Position | None
    """None if it cleared the table."""


class AttemptCurve(NamedTuple):
    """The attempts that each level still needs from one position, on the fine grid."""

    mean: Any
    """It is flat below the lowest level whose games could be played out."""
    variance: Any
    error: Any
    """The variance of `mean`, which is from a sample."""
    steps: int
    size: int


def runs_of_flips(start: GameState, actions: Sequence[Action]) -> list[RunOfFlips]:
    state, runs, begun = start.copy(), [], None
    for action, following in zip(actions, [*actions[1:], None], strict=True):
        if is_flip(action) and begun is None:
            begun = Position.of(state), len(state.attempts)
        state.push(action)
        if begun and (following is None or not is_flip(following)):
            end = Position.of(state) if state.pairs_left else None
            runs.append(RunOfFlips(begun[0], len(state.attempts) - begun[1], end))
            begun = None
    return runs


_kept: BoundedCache[Position, AttemptCurve] = BoundedCache(KEPT_BYTES, lambda curve: curve.size)


class AttemptCurves:
    """Those of one question. What others have worked out saves time, but changes no answer."""

    def __init__(self, tables: Tables, budget: Budget) -> None:
        self._tables, self._budget = tables, budget
        self._curves: dict[Position, AttemptCurve] = {}

    def log_likelihood(self, runs: Sequence[RunOfFlips]) -> Any:
        """None if the budget is used up first."""
        saved, error = np.zeros(FINE_GRID.size), 0.0
        for start, attempts, end in runs:
            saved -= attempts
            for position, sign in ((start, 1), (end, -1)):
                if position is not None:
                    if (curve := self._curve(position)) is None:
                        return None
                    saved, error = saved + sign * curve.mean, error + curve.error
        first = self._curves[runs[0].start]
        variance = first.variance + error + LEAST_VARIANCE
        limit = MOST_DEVIATIONS * np.sqrt(variance)
        if saved[-1] > limit[-1] * BEYOND_ANY_MEMORY:
            return np.zeros(FINE_GRID.size)
        surprise = np.clip(saved, -limit, limit) / variance
        gains = np.maximum(-np.diff(first.mean), 0) * (surprise[1:] + surprise[:-1]) / 2
        return np.cumsum([0, *gains])

    def _curve(self, position: Position) -> AttemptCurve | None:
        if position not in self._curves and not self._budget.used_up:
            if kept := _kept.get(position):
                self._budget.spend(kept.steps)
            self._curves[position] = kept or self._played_out(position)
            _kept.put(position, self._curves[position])
        return self._curves.get(position)

    def _played_out(self, position: Position) -> AttemptCurve:
        """From level 9 down, for as long as the games are short enough to play."""
        games = GAMES_FROM_ANY_OTHER if any(position.scores) else GAMES_FROM_A_FRESH_TABLE
        before, rows = self._budget.spent, []
        for level in COARSE_GRID[::-1]:
            play_outs = PlayOuts(position, [Forgetting.at_level(level)], self._tables, self._budget)
            results = play_outs.play(games, STEPS_FOR_A_LEVEL, FEWEST_GAMES)
            attempts, counts = np.array([*results.games_by_attempts.items()]).T
            variance = np.cov(attempts, fweights=counts) + 1e-9
            rows.append((level, results.attempts_made / results.games, variance, results.games))
            if results.games <= FEWEST_GAMES:
                break
        levels, means, variances, counts = np.array(rows[::-1]).T
        mean, variance, error = (
            np.exp(np.interp(FINE_GRID, levels, np.log(each)))
            for each in (means, variances, variances / counts)
        )
        size = BYTES_PER_CURVE + BYTES_PER_CARD * len(position.cards)
        return AttemptCurve(mean, variance, error, self._budget.spent - before, size)
