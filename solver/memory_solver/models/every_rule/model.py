"""Every rule as a model."""

import numpy as np

from memory_solver.budget import Budget
from memory_solver.models.every_rule.evaluator import EveryRuleEvaluator
from memory_solver.models.every_rule.layout import NAME, QUICK_SIZE, plan_for, plan_of
from memory_solver.models.every_rule.solver import solve_every_rule
from memory_solver.models.model import QUICK_CARDS, RULES_OF_PAIRS, Model, Setting
from memory_solver.models.tables import Progress, Table, TableSpec


class EveryRuleModel(Model):
    name = NAME
    rules = RULES_OF_PAIRS | {"group_size", "sides", "duds"}

    def table_for(self, setting: Setting) -> TableSpec | None:
        plan = plan_for(setting)
        return plan and plan.spec

    def is_slow(self, spec: TableSpec) -> bool:
        plan = plan_of(spec)
        return plan.cards > QUICK_CARDS and plan.size > QUICK_SIZE

    def solve(self, spec: TableSpec, progress: Progress) -> Table:
        return solve_every_rule(spec, progress)

    def well_formed(self, table: Table) -> bool:
        shape, codes = plan_of(table.spec).shape, table.positions
        return (table.values.shape, codes.shape) == (shape, shape[:1]) and codes.dtype == np.int64

    def evaluator(self, table: Table, budget: Budget) -> EveryRuleEvaluator:
        return EveryRuleEvaluator(table)
