"""Flips and events, as they stand in `flips` and `turn`."""

from enum import StrEnum
from typing import Annotated, Any, NotRequired

from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field, PlainValidator, with_config
from pydantic_core import PydanticCustomError
from typing_extensions import TypedDict

import memory_solver as solver
from memory_oracle.schemas.base import (
    Int32,
    NotABool,
    Request,
    Whole,
    any_spelling,
    list_reader,
    plain_or,
    refusal,
)
from memory_oracle.schemas.cards import Face, PlainFace

_Time = Annotated[float, Field(ge=-1e18, le=1e18)]
Milliseconds = Annotated[_Time, NotABool]


class Event(StrEnum):
    SKIP = "skip"
    LEAVE = "leave"
    SHOW = "show"


class Flip(Request):
    """A flip, or with `event` something else that happened."""

    position: Whole | None = None
    """Counted from 0. A flip and a `show` need this, or `row` and `col`."""
    card: Face | None = None
    """The face that it showed. Required when the game has `size` and no `board`."""
    player: Whole | None = None
    """Who made the flip, or who leaves."""
    at_ms: Milliseconds | None = None
    """When it was turned, in milliseconds on any clock."""
    row: Whole | None = None
    col: Whole | None = None
    event: Annotated[Event, any_spelling(Event)] | None = None
    """`skip`: the player who is on loses the turn. `leave`: `player` leaves the game.
    `show`: everyone sees the card at `position`."""

    def action(self) -> Any:
        if self.event in (Event.SKIP, Event.LEAVE):
            for name in self.model_fields_set & {"position", "card", "row", "col"}:
                raise refusal(f"a {self.event} turns no card; leave this out", name)
            return (solver.Skip if self.event is Event.SKIP else solver.Leave)(self.player)
        if self.event is Event.SHOW:
            return solver.Show(self._place(), self.card, self.player)
        return solver.Flip(self._place(), self.card, self.player, self.at_ms)

    def _place(self) -> Any:
        if self.row is None and self.col is None:
            return _required(self.position, "position")
        if self.position is not None:
            raise refusal("row and col say the same; give position, or those two", "position")
        return solver.Cell(_required(self.row, "row"), _required(self.col, "col"))


def _required(value: int | None, name: str) -> int:
    if value is None:
        raise PydanticCustomError("missing", "required", {"name": name})
    return value


@with_config(ConfigDict(extra="forbid"))
class _PlainFlip(TypedDict):
    position: Int32
    card: NotRequired[PlainFace]
    player: NotRequired[Int32]
    at_ms: NotRequired[_Time]


def _as_an_object(value: Any) -> Any:
    if isinstance(value, list):
        cure = 'a cell is {"row": 0, "col": 1}, and an attempt is two flips'
        raise refusal(f"a list could be a cell or an attempt; {cure}")
    return value if isinstance(value, dict) else {"position": value}


def _plain_action(flip: _PlainFlip) -> solver.Flip | int:
    return solver.Flip(**flip) if len(flip) > 1 else flip["position"]


Flips = Annotated[
    list[Any],
    PlainValidator(
        plain_or(
            Annotated[
                Int32 | Annotated[_PlainFlip, AfterValidator(_plain_action)],
                Field(union_mode="left_to_right"),
            ],
            list_reader(
                Annotated[Flip, BeforeValidator(_as_an_object), AfterValidator(Flip.action)]
            ),
        ),
        json_schema_input_type=list[int | Flip],
    ),
]
"""Read straight into the library's actions."""
