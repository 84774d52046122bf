"""The game that a pair table solves."""

from dataclasses import dataclass

from memory_solver.models.objective import Objective


@dataclass(frozen=True)
class PairsGame:
    objective: Objective
    keys: int
    capacity: int
    """A capacity of `keys` is perfect recall."""
    exact: bool = False
    """In fractions."""

    @property
    def largest_lead(self) -> int:
        """A lead of one more than all the pairs has won for certain."""
        return self.keys + 1 if self.objective is Objective.WIN else 0
