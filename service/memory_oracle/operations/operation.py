"""What an operation is, and what it may use."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Generic, Literal, TypeVar

from memory_oracle.schemas.base import Request
from memory_solver.budget import Budget
from memory_solver.models.spec import Tables

Q = TypeVar("Q", bound=Request)
A = TypeVar("A")


@dataclass(frozen=True)
class Context:
    tables: Tables
    budget: Budget = field(default_factory=Budget)
    max_rows: int | None = None


@dataclass(frozen=True, eq=False, kw_only=True)
class Operation(Generic[Q, A]):
    """All that the transports need to know of it."""

    name: str
    summary: str
    method: Literal["GET", "POST"] = "POST"
    path: str
    rpc: str
    request: type[Q]
    answer: type[A]
    run: Callable[[Q, Any], A]
    """It is given a `Context`, or if it `uses_the_store` the `Simulations`."""
    examples: dict[str, dict[str, Any]] = field(default_factory=dict)
    cacheable: bool = False
    """The same request has the same answer for as long as this release runs."""
    as_csv: Callable[[A], str] | None = None
    creates: bool = False
    """Over REST the answer is a 202, with the address at which to watch what was started."""
    uses_the_store: bool = False
    """It waits for Redis or the disk, so it runs in a thread."""
