"""The pair deck as a model."""

import numpy as np

from memory_solver.budget import Budget
from memory_solver.models.knowledge import Knowledge
from memory_solver.models.lookahead import Lookahead
from memory_solver.models.model import RULES_OF_PAIRS, Model, Setting
from memory_solver.models.pairs.solver import solve_pairs
from memory_solver.models.pairs.specs import NAME, most_pairs, pair_spec
from memory_solver.models.pairs.values import position_value
from memory_solver.models.pairs.win import solve_pairs_to_win
from memory_solver.models.tables import Objective, Progress, Table, TableSpec


class PairsModel(Model):
    name = NAME
    rules = RULES_OF_PAIRS

    def table_for(self, setting: Setting) -> TableSpec | None:
        if (
            setting.is_classic
            and setting.largest_key == 2
            and setting.twos <= most_pairs(setting.objective)
        ):
            return pair_spec(setting.twos, setting.capacity, setting.objective)
        return None

    def solve(self, spec: TableSpec, progress: Progress) -> Table:
        return solve_pairs_to_win(spec) if spec.objective is Objective.WIN else solve_pairs(spec)

    def well_formed(self, table: Table) -> bool:
        spec, values, moves = table.spec, table.values, table.moves
        shape: tuple[int, ...] = (spec.keys + 1, spec.capacity + 1)
        shapes = (shape, shape)
        if spec.objective is Objective.WIN:
            shapes = (*shape, len(spec.leads)), (*shape, len(spec.leads), 2)
        return (values.shape, moves.shape) == shapes and moves.dtype == np.int8

    def evaluator(self, table: Table, budget: Budget) -> Lookahead:
        def stored(knowledge: Knowledge, lead: int) -> float:
            k = len(knowledge.slots)
            return float(position_value(table, knowledge.twos + k, k, lead))

        return Lookahead(table.spec.objective, stored)

    def ordered_slots(self, setting: Setting) -> int:
        # Age matters only to a pair left lying, and one attempt pushes out at most two slots.
        return 2
