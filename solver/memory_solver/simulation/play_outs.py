"""Monte Carlo play-outs: a game is played to its end many times, between players who forget."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from memory_solver.budget import Budget
from memory_solver.game.setup import SetUp
from memory_solver.models.spec import Cost, Progress, Spec, Tables
from memory_solver.players.forgetting import Forgetting
from memory_solver.simulation.position import Position
from memory_solver.simulation.results import Results
from memory_solver.simulation.tactics import NO_TABLES, Moves

CI95 = 0.03
"""How sure a chance must be: a bar on a screen shows no finer difference."""
GAMES_FOR_ANY_CHANCE = 1100
"""These make even a chance of a half that sure."""
FIRST_SHARE = 0.2
"""Of those, the first games say how many are needed. They are enough for a chance below 2%."""
STEPS_AT_A_TIME = 10_000
"""Between two reports to the budget, which is where other work gets its turn."""
MOST_STEPS_OF_A_GAME = 50_000
"""A play-out is cut off there: for two on a small board of pairs, after 750,000 attempts."""
LONGEST_TO_SHORTEST = 10
"""About how far the lengths of games from one position differ, as measured. Until so many have been
played, those so far may all have been short, and a batch is smaller to allow for that."""


@dataclass(frozen=True)
class LoopSpec(Spec[Any]):
    """The compiled loop is asked for as a table is, so that a service can load it meanwhile."""

    model = "loop"
    title = "the simulator"
    cost = Cost.LARGE

    def solve(self, progress: Progress) -> Any:
        # Imported late, since it loads numba.
        from memory_solver.simulation.compiled_loop import CompiledLoop

        loop = CompiledLoop(Position.fresh(SetUp.of_pairs(1), 1), [Forgetting()], NO_TABLES, 1)
        loop.fill(0, np.zeros((1, 3), np.int64))
        return CompiledLoop


class PlayOuts:
    """From one position. The seats of the results are the position's."""

    def __init__(
        self,
        position: Position,
        forgettings: Sequence[Forgetting],
        tables: Tables,
        budget: Budget,
        moves: Moves = NO_TABLES,
        seed: int = 0,
    ) -> None:
        cards, seats = len(position.cards), len(position.scores)
        # As measured. Every 64 cards make each mask one word longer.
        self._steps_to_deal = cards * seats / 100
        self._steps_for_an_attempt = (
            (2 + seats) * position.rules.group_size * (4 + cards // 64) / 480
        )
        cap = int(MOST_STEPS_OF_A_GAME / self._steps_for_an_attempt)
        # Positions do not share their luck, or their errors would all lean one way.
        seed += hash((position.looks, position.scores))
        self.loop = tables(LoopSpec())(position, forgettings, moves, cap, seed)
        self._scores, self._budget = position.scores, budget
        self._played, self.spent = 0, 0.0
        budget.spend(steps_to_start(cards, seats))

    def play(self, games: int, steps: float, fewest: int = 10) -> Results:
        """That many further games, or as many as keep all so far within the steps."""
        rows = np.zeros((games, 2 + len(self._scores)), np.int64)
        rows[:, 2:] = self._scores
        done = 0
        while done < games and (done < fewest or self.spent < steps):
            batch = rows[done : done + self._batch_size(steps, fewest - done)]
            self.loop.fill(self._played, batch)
            cost = self._steps_to_deal * len(batch) + self._steps_for_an_attempt * batch[:, 0].sum()
            self._budget.spend(int(cost))
            done, self._played = done + len(batch), self._played + len(batch)
            self.spent += cost
        return Results.of(rows[:done])

    def play_until_sure(self, steps: float, fewest: int = 10, ci95: float = CI95) -> Results:
        """Until no chance has a wider interval than that, or the steps are spent."""
        most = int(GAMES_FOR_ANY_CHANCE * (CI95 / ci95) ** 2)
        if len(self._scores) == 1:  # Then the chances that matter are those of the attempts.
            return self.play(most, steps, fewest)
        results = self.play(int(most * FIRST_SHARE), steps, fewest)
        while (too_wide := results.widest_ci95 / ci95) > 1 and self.spent < steps:
            # A few more than seem to be needed, so that another round seldom is.
            needed = min(int(results.games * too_wide**2 * 1.03) + 1, most)
            results = Results.total([results, self.play(needed - results.games, steps, 1)])
        return results

    def _batch_size(self, steps: float, fewest: int) -> int:
        if not self._played:
            return 1
        each = self.spent / self._played
        wanted = max((steps - self.spent) / each, fewest)
        doubt = max(LONGEST_TO_SHORTEST / self._played, 1)
        return max(1, int(min(wanted, STEPS_AT_A_TIME / each) / doubt))


def steps_to_start(cards: int, seats: int) -> int:
    """Of making a position and setting the loop up, before any game is played."""
    return 200 + cards * (3 + seats)
