"""Plain pairs as a model."""

from dataclasses import dataclass

import numpy as np

from memory_solver.budget import Budget
from memory_solver.errors import InputError, choice
from memory_solver.models.knowledge import Knowledge
from memory_solver.models.lookahead import Lookahead
from memory_solver.models.memory import read_capacity
from memory_solver.models.objective import Objective
from memory_solver.models.pairs.game import PairsGame
from memory_solver.models.pairs.solver import solve_pairs
from memory_solver.models.pairs.values import position_value
from memory_solver.models.pairs.win import solve_pairs_to_win
from memory_solver.models.slots_view import SlotsByAge
from memory_solver.models.spec import Cost, Moment, Progress, Table, TableSpec
from memory_solver.models.to_solve import GameToSolve

MAX_PAIRS = 1000
MAX_PAIRS_EXACT = 200
MAX_PAIRS_TO_WIN = 100

SMALL = 64
"""A table holds every smaller board, so two sizes serve all: this one, and the limit."""


@dataclass(frozen=True)
class PairsSpec(PairsGame, TableSpec):
    model = "pairs"

    @classmethod
    def covering(cls, game: GameToSolve) -> "PairsSpec | None":
        fits = game.largest_key == 2 and game.twos <= most_pairs(game.objective)
        if fits and game.is_classic:
            return pair_spec(game.twos, game.capacity, game.objective)
        return None

    @property
    def label(self) -> str:
        memory = "perfect" if self.capacity == self.keys else self.capacity
        return f"pairs-{self.objective}{'-exact' * self.exact}/n{self.keys}-M{memory}"

    @property
    def cost(self) -> Cost:
        usual = self.objective is not Objective.WIN or self.capacity == self.keys
        return Cost.SMALL if usual and self.keys == SMALL and not self.exact else Cost.LARGE

    def solve(self, progress: Progress) -> Table[PairsGame]:
        return solve_pairs_to_win(self) if self.objective is Objective.WIN else solve_pairs(self)

    def fits(self, table: Table[PairsGame]) -> bool:
        shape: tuple[int, ...] = (self.keys + 1, self.capacity + 1)
        if self.objective is Objective.WIN:
            shape = (*shape, 2 * self.largest_lead + 1)
        shapes = shape, (*shape, 3)
        return (table.values.shape, table.moves.shape) == shapes and table.moves.dtype == np.int8

    def view(self, moment: Moment) -> SlotsByAge:
        # Age matters only to a pair left lying, and one attempt pushes out at most two slots.
        return SlotsByAge(moment, ordered=2)

    def evaluator(self, table: Table[PairsGame], budget: Budget) -> Lookahead:
        def stored(knowledge: Knowledge, lead: int) -> float:
            k = len(knowledge.slots)
            return float(position_value(table, knowledge.twos + k, k, lead))

        return Lookahead(self.objective, stored)


def most_pairs(objective: Objective) -> int:
    return MAX_PAIRS_TO_WIN if objective is Objective.WIN else MAX_PAIRS


def pair_spec(
    n: int, capacity: int | None, objective: Objective = Objective.MARGIN, *, exact: bool = False
) -> PairsSpec:
    """The table that holds boards of n pairs. A capacity of None is perfect recall."""
    objective = choice(Objective, objective, "objective")
    if exact and objective is Objective.WIN:
        raise InputError("exact", "there are no fractions for objective win; leave exact out")
    limit = MAX_PAIRS_EXACT if exact else most_pairs(objective)
    if not 1 <= n <= limit:
        scope = "exact fractions" if exact else f"objective {objective}"
        raise InputError("n", f"{n} pairs is out of range for {scope}; give 1 to {limit}")
    capacity = read_capacity(capacity)
    keys = SMALL if n <= SMALL else limit
    # A memory that holds every pair never overflows. Below 2 it also bars the 1-move.
    if capacity is None or capacity >= max(n, 2):
        capacity = keys
    return PairsSpec(objective, keys, capacity, exact)
