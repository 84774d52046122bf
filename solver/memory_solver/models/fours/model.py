"""Four of a kind as a model."""

from dataclasses import dataclass

from memory_solver.budget import Budget
from memory_solver.models.fours.layout import MAX_KEYS, row, row_count
from memory_solver.models.knowledge import Knowledge
from memory_solver.models.lookahead import Lookahead
from memory_solver.models.objective import Objective, lead_column
from memory_solver.models.slots_view import SlotsByAge
from memory_solver.models.spec import Moment, Progress, Table, TableSpec
from memory_solver.models.to_solve import GameToSolve

MAX_CAPACITY = {Objective.MARGIN: 12, Objective.SOLO: 12, Objective.WIN: 7}


@dataclass(frozen=True)
class FoursSpec(TableSpec):
    capacity: int = MAX_KEYS
    """The default is perfect recall."""

    model = "fours"

    @classmethod
    def smallest(cls) -> "FoursSpec":
        return cls(Objective.MARGIN, 0)

    @classmethod
    def covering(cls, game: GameToSolve) -> "FoursSpec | None":
        objective, capacity = game.objective, game.capacity
        keys = game.twos + game.fours
        if not (game.is_classic and game.largest_key == 4 and keys <= MAX_KEYS):
            return None
        if capacity is None or capacity >= keys:
            return cls(objective)
        return cls(objective, capacity) if capacity <= MAX_CAPACITY[objective] else None

    @property
    def label(self) -> str:
        memory = "perfect" if self.capacity == MAX_KEYS else self.capacity
        return f"fours-{self.objective}/n{MAX_KEYS}-M{memory}"

    @property
    def largest_lead(self) -> int:
        return 2 * MAX_KEYS + 1 if self.objective is Objective.WIN else 0

    def solve(self, progress: Progress) -> Table["FoursSpec"]:
        # Imported late, so that a process that only reads tables never loads numba.
        from memory_solver.models.fours.solver import solve_fours

        return Table(self, solve_fours(self.objective, self.capacity, self.largest_lead, progress))

    def fits(self, table: Table["FoursSpec"]) -> bool:
        return table.values.shape == (row_count(self.capacity), 2 * self.largest_lead + 1)

    def view(self, moment: Moment) -> SlotsByAge:
        can_fill = self.capacity < MAX_KEYS
        return SlotsByAge(moment, (moment.game.twos + moment.game.fours) * can_fill)

    def evaluator(self, table: Table["FoursSpec"], budget: Budget) -> Lookahead:
        def stored(knowledge: Knowledge, lead: int) -> float:
            at = row(self.capacity, knowledge.fours, knowledge.twos, knowledge.slots)
            return float(table.values.item(at, lead_column(self.largest_lead, lead)))

        return Lookahead(self.objective, stored)
