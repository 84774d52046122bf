"""The game that a table for any rules solves."""

from dataclasses import dataclass

from memory_solver.game.setup import SetUp
from memory_solver.models.objective import Objective


@dataclass(frozen=True)
class EveryRuleGame:
    objective: Objective
    board: SetUp
    opponents: int = 0
    """How many play as level 9 does. With none, one plays alone or against best play."""

    @property
    def is_between_equals(self) -> bool:
        """Whether two play, and both play best."""
        return not self.opponents and self.objective is not Objective.SOLO

    @property
    def largest_lead(self) -> int:
        """A lead of one more than all the groups has won for certain."""
        return self.board.groups + 1 if self.objective is Objective.WIN else 0
