"""What names a solved table, and what it holds."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from memory_solver.errors import InputError, whole

SOLVER_VERSION = 1
"""Raise this whenever a table's numbers or layout change: stored tables are then solved again."""

TIE = 1e-12
"""Values this close are equally good."""

T = TypeVar("T")


def best_of(options: Sequence[T], *criteria: Callable[[T], float]) -> list[T]:
    """Those that tie for best by the first criterion, narrowed by the next ones, in order."""
    tied = list(options)
    for worth in criteria:
        if len(tied) > 1:
            top = max(map(worth, tied))
            tied = [option for option in tied if worth(option) >= top - TIE]
    return tied


class Objective(StrEnum):
    MARGIN = "margin"
    WIN = "win"
    SOLO = "solo"


def stalemate_value(objective: Objective, lead: Any) -> Any:
    """The mover's result if the game stops here, for one lead or an array of them."""
    return np.sign(lead) if objective is Objective.WIN else 0


def read_capacity(capacity: float | None, name: str = "M") -> int | None:
    """A caller's M. None, like infinity, is perfect recall."""
    if capacity is None or capacity == math.inf:
        return None
    if (keys := whole(capacity, name)) < 0:
        raise InputError(name, f"{keys} is negative; give 0 or more, or none for perfect recall")
    return keys


class TableSpec(NamedTuple):
    """A table for every position with up to `keys` keys. A capacity of `keys` is perfect recall."""

    model: str
    objective: Objective
    keys: int
    capacity: int
    exact: bool = False
    variant: str = ""
    """Whatever else tells this model's tables apart."""

    @property
    def leads(self) -> range:
        """The leads that have their own values. One more than all the pairs has won for certain."""
        reach = self.keys + 1 if self.objective is Objective.WIN else 0
        return range(-reach, reach + 1)

    def lead_column(self, lead: Any) -> Any:
        """For one lead, or an array of them."""
        reach = self.leads[-1]
        if isinstance(lead, int):
            return max(-reach, min(lead, reach)) + reach
        return np.clip(lead, -reach, reach) + reach

    @property
    def name(self) -> str:
        memory = "perfect" if self.capacity == self.keys else self.capacity
        kind = f"{self.model}-{self.objective}{'-exact' if self.exact else ''}"
        variant = self.variant and f"-{self.variant}"
        return f"v{SOLVER_VERSION}/{kind}/n{self.keys}-M{memory}{variant}"


@dataclass(frozen=True)
class Table:
    """Every position's value. Each model has its own layout."""

    spec: TableSpec
    values: NDArray[Any]
    moves: NDArray[np.int8] = field(default_factory=lambda: np.empty(0, np.int8))
    """Each position's best move, if the model keeps that."""
    positions: NDArray[np.int64] = field(default_factory=lambda: np.empty(0, np.int64))
    """Which positions the values belong to, if the spec alone does not say."""

    @property
    def arrays(self) -> tuple[NDArray[Any], ...]:
        return self.values, self.moves, self.positions


Tables = Callable[[TableSpec], Table]
"""Where solved tables come from: the solver itself, or a cache in front of it."""

Progress = Callable[[float], object]


def no_progress(_: float) -> None:
    pass
