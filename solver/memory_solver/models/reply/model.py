"""The best reply as a model."""

import numpy as np

from memory_solver.budget import Budget
from memory_solver.models.model import RULES_OF_PAIRS, Model, Setting
from memory_solver.models.reply.evaluator import ReplyEvaluator
from memory_solver.models.reply.layout import NAME, layers, reply_spec
from memory_solver.models.tables import Objective, Progress, Table, TableSpec


class ReplyModel(Model):
    name = NAME
    rules = RULES_OF_PAIRS
    smallest = TableSpec(NAME, Objective.MARGIN, 2, 1, variant="against1-two_new-M1")

    def table_for(self, setting: Setting) -> TableSpec | None:
        return reply_spec(setting)

    def solve(self, spec: TableSpec, progress: Progress) -> Table:
        # Imported late, so that a process that only reads tables never loads numba.
        from memory_solver.models.reply.solver import solve_reply

        return solve_reply(spec, progress)

    def well_formed(self, table: Table) -> bool:
        try:
            return (
                table.positions.dtype == np.int64 and table.values.ndim == 1 and bool(layers(table))
            )
        except ValueError:
            return False

    def evaluator(self, table: Table, budget: Budget) -> ReplyEvaluator:
        return ReplyEvaluator(table, budget)
