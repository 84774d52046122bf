"""What names a solved table, and what it holds."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

SOLVER_VERSION = 1
"""Raise this whenever a table's numbers or layout change: stored tables are then solved again."""

TIE = 1e-12
"""Values this close are equally good."""


class Objective(StrEnum):
    MARGIN = "margin"
    WIN = "win"
    SOLO = "solo"


class Model(StrEnum):
    PAIRS = "pairs"
    FOURS = "fours"


class TableSpec(NamedTuple):
    """A table for every position with up to `keys` keys. A capacity of `keys` is perfect recall."""

    model: Model
    objective: Objective
    keys: int
    capacity: int
    exact: bool = False

    @property
    def slow(self) -> bool:
        """Whether solving it takes more than a moment, or loads the compiler."""
        return self.model is Model.FOURS

    @property
    def name(self) -> str:
        memory = "perfect" if self.capacity == self.keys else self.capacity
        exact = "-exact" if self.exact else ""
        return f"v{SOLVER_VERSION}/{self.model}-{self.objective}{exact}/n{self.keys}-M{memory}"


@dataclass(frozen=True)
class Table:
    """Every position's value and, for the pair deck, its best move. Each model has its layout."""

    spec: TableSpec
    values: NDArray[Any]
    moves: NDArray[np.int8]


Tables = Callable[[TableSpec], Table]
"""Where solved tables come from: the solver itself, or a cache in front of it."""
