"""Monte Carlo play-outs: a game is played to its end many times, between players who forget."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from memory_solver.budget import Budget
from memory_solver.game.setup import SetUp
from memory_solver.models.spec import Cost, Progress, Spec, Tables
from memory_solver.players.forgetting import Forgetting
from memory_solver.simulation.estimates import games_for
from memory_solver.simulation.loop_records import words_for
from memory_solver.simulation.position import Position
from memory_solver.simulation.results import Results, Rows
from memory_solver.simulation.tactics import NO_TABLES, Moves

CI95 = 0.03
"""How sure a chance must be: a bar on a screen shows no finer difference."""
GAMES_FOR_ANY_CHANCE = 1100
"""These make even a chance of a half that sure."""
FIRST_SHARE = 0.2
"""Of those, the first games say how many are needed. They are enough for a chance below 2%."""
SPARE_GAMES = 10
"""Beyond those that seem to be needed, so that another round seldom is."""
STEPS_AT_A_TIME = 10_000
"""Between two reports to the budget, which is where other work gets its turn."""
MOST_STEPS_OF_A_GAME = 50_000
"""A play-out is cut off there: for two on a small board of pairs, after 750,000 attempts."""


@dataclass(frozen=True)
class LoopSpec(Spec[Any]):
    """The compiled loop is asked for as a table is, so that a service can load it meanwhile."""

    model = "loop"
    title = "the simulator"
    cost = Cost.LARGE

    is_large: bool
    """From 64 cards on, a set of cards takes several words, and the loop is compiled for that."""

    def solve(self, progress: Progress) -> Any:
        # Imported late, since it loads numba.
        from memory_solver.simulation.compiled_loop import CompiledLoop

        position = Position.fresh(SetUp.of_pairs(32 if self.is_large else 1), 1)
        loop = CompiledLoop(position, [Forgetting()], NO_TABLES, 1)
        loop.fill(0, rows := np.empty((1, 3), np.int64))
        loop.tally(rows)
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
        *,
        winner_only: bool = False,
    ) -> None:
        """With `winner_only`, games stop once they are won, so only wins and draws are right."""
        cards, seats = len(position.cards), len(position.scores)
        words = words_for(cards)
        # As measured.
        self._steps_to_deal = cards * seats / 100
        self._steps_for_an_attempt = (2 + seats) * position.rules.group_size * (3 + words) / 480
        cap = int(MOST_STEPS_OF_A_GAME / self._steps_for_an_attempt)
        # Positions do not share their luck, or their errors would all lean one way.
        seed += hash((position.looks, position.scores))
        loop = tables(LoopSpec(is_large=words > 1))
        self.loop = loop(position, forgettings, moves, cap, seed, winner_only=winner_only)
        self._seats, self._budget = seats, budget
        budget.spend(steps_to_start(cards, seats))

    def play(self, games: int, steps: float, fewest: int = 10) -> Results:
        """That many games, or as many as fit into the steps."""
        return self._fill(self._new_rows(games), steps, fewest)

    def play_until_sure(self, steps: float, fewest: int = 10, ci95: float = CI95) -> Results:
        """Until no chance has a wider interval than that, or the steps are spent."""
        most = int(GAMES_FOR_ANY_CHANCE * (CI95 / ci95) ** 2)
        if self._seats == 1:  # Then the chances that matter are those of the attempts.
            return self.play(most, steps, fewest)
        rows = self._new_rows(most)
        results = self._fill(rows[: int(most * FIRST_SHARE)], steps, fewest)
        while results.widest_ci95 > ci95 and self._spent < steps and self._played < most:
            shares = (count / results.games for count in (*results.wins, results.draws))
            needed = max(games_for(share, ci95) for share in shares) + SPARE_GAMES
            results = self._fill(rows[:needed], steps, fewest)
        return results

    def _new_rows(self, games: int) -> Rows:
        self._played, self._spent = 0, 0.0
        return np.empty((games, 2 + self._seats), np.int64)

    def _fill(self, rows: Rows, steps: float, fewest: int) -> Results:
        """Goes on after the games that are in these rows already."""
        while self._played < len(rows) and (self._played < fewest or self._spent < steps):
            room = max(min(steps - self._spent, STEPS_AT_A_TIME), 0.0)
            batch = rows[self._played : self._played + int(room / self._steps_to_deal) + 1]
            games, attempts = self.loop.fill(self._played, batch, room / self._steps_for_an_attempt)
            cost = self._steps_to_deal * games + self._steps_for_an_attempt * attempts
            self._played, self._spent = self._played + games, self._spent + cost
            self._budget.spend(int(cost))
        results: Results = self.loop.tally(rows[: self._played])
        return results


def steps_to_start(cards: int, seats: int) -> int:
    """Of making a position and setting the loop up, before any game is played."""
    return 200 + cards * (3 + seats)
