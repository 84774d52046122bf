"""What names a solved table, and what it holds."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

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
    def leads(self) -> range:
        """The leads that have their own values. One more than all the pairs has won for certain."""
        pairs = self.keys * (2 if self.model is Model.FOURS else 1)
        reach = pairs + 1 if self.objective is Objective.WIN else 0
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

Progress = Callable[[float], object]


def no_progress(_: float) -> None:
    pass
