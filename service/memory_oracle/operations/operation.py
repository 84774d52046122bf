"""What an operation is, and what it may use."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, Generic, TypeVar

from memory_oracle.schemas.base import Request
from memory_oracle.simulations.runs import Simulations
from memory_solver.models.tables import Tables

Q = TypeVar("Q", bound=Request)
A = TypeVar("A")


class Effort(Enum):
    QUICK = auto()
    """Done on the spot, even on the event loop."""
    HEAVY = auto()
    STORE = auto()
    """Little work, but it waits for Redis or the disk."""


@dataclass(frozen=True)
class Context:
    tables: Tables
    simulations: Simulations
    max_rows: int | None = None
    checkpoint: Callable[[], None] = lambda: None
    """Raises if the work should stop."""


def _quick(_: Any) -> Effort:
    return Effort.QUICK


@dataclass(frozen=True)
class Operation(Generic[Q, A]):
    name: str
    request: type[Q]
    answer: type[A]
    run: Callable[[Q, Context], A]
    effort: Callable[[Q], Effort] = _quick
