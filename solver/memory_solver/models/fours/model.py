"""Four of a kind as a model."""

from memory_solver.budget import Budget
from memory_solver.models.fours.layout import NAME, fours_spec, lead_axis, row, row_count
from memory_solver.models.knowledge import Knowledge
from memory_solver.models.lookahead import Lookahead
from memory_solver.models.model import RULES_OF_PAIRS, Model, Setting
from memory_solver.models.tables import Objective, Progress, Table, TableSpec


class FoursModel(Model):
    name = NAME
    rules = RULES_OF_PAIRS
    smallest = fours_spec(1, 0, Objective.MARGIN)

    def table_for(self, setting: Setting) -> TableSpec | None:
        if setting.is_classic and setting.largest_key == 4:
            return fours_spec(setting.twos + setting.fours, setting.capacity, setting.objective)
        return None

    def solve(self, spec: TableSpec, progress: Progress) -> Table:
        # Imported late, so that a process that only reads tables never loads numba.
        from memory_solver.models.fours.solver import solve_fours

        return solve_fours(spec, progress)

    def well_formed(self, table: Table) -> bool:
        spec = table.spec
        return table.values.shape == (row_count(spec.capacity), len(lead_axis(spec).leads))

    def evaluator(self, table: Table, budget: Budget) -> Lookahead:
        capacity, column = table.spec.capacity, lead_axis(table.spec).lead_column

        def stored(knowledge: Knowledge, lead: int) -> float:
            at = row(capacity, knowledge.fours, knowledge.twos, knowledge.slots)
            return float(table.values.item(at, column(lead)))

        return Lookahead(table.spec.objective, stored)

    def ordered_slots(self, setting: Setting) -> int:
        keys = setting.twos + setting.fours
        return keys if setting.capacity is not None and keys > setting.capacity else 0
