"""Best move and table: questions about a position of plain pairs."""

from typing import Annotated

from pydantic import Field, WithJsonSchema
from typing_extensions import TypedDict

from memory_oracle.schemas.base import (
    Answer,
    Capacity,
    NotABool,
    Request,
    Whole,
    any_spelling,
    is_none,
)
from memory_solver import Objective
from memory_solver.analysis.best_move import count_rows
from memory_solver.models.pairs.model import MAX_PAIRS

# The solver checks the range, since the limit depends on the objective.
Pairs = Annotated[
    Whole,
    WithJsonSchema({"type": "integer", "minimum": 1, "maximum": MAX_PAIRS}),
    Field(description="Pairs on the table."),
]


class TableRequest(Request):
    n: Pairs
    m: Capacity = None
    objective: Annotated[Objective, any_spelling(Objective)] = Objective.MARGIN
    """`margin`: pairs ahead. `win`: P(win) - P(loss), for n up to 100. `solo`: attempts left."""
    lead: Whole = 0
    """The mover's pairs minus the opponent's. For `win` only."""

    @property
    def least_steps(self) -> int:
        return 3 * count_rows(self.n, self.m, self.objective)


class MoveRequest(TableRequest):
    k: Annotated[int, Field(ge=0, le=MAX_PAIRS), NotABool]
    """Single cards in memory: at most n, and at most M."""
    exact: bool = False
    """Adds the value as a fraction. For n up to 200, and not for `win`."""

    @property
    def least_steps(self) -> int:
        return 0


class MoveValue(Answer):
    move: int
    """How many new cards the player means to turn: 0, 1 or 2."""
    name: str
    value: float


class MoveAnswer(Answer):
    n: int
    k: int
    m: int | None = Field(serialization_alias="M")
    objective: Objective
    lead: int | None = Field(default=None, exclude_if=is_none)
    move: int
    name: str
    value: float
    value_exact: str | None = Field(default=None, exclude_if=is_none)
    explanation: str
    moves: list[MoveValue]
    """Every allowed move, best first."""


class TableRow(TypedDict):
    n: int
    k: int
    move: int
    value: float


class TableAnswer(Answer):
    rows: list[TableRow]

    def csv(self) -> str:
        lines = (f"{row['n']},{row['k']},{row['move']},{row['value']!r}\n" for row in self.rows)
        return "n,k,move,value\n" + "".join(lines)
