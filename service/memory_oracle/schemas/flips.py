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
from memory_oracle.schemas.cards import Board, Face, PlainFace

_Time = Annotated[float, Field(ge=-1e18, le=1e18)]
Milliseconds = Annotated[_Time, NotABool]


class Event(StrEnum):
    SKIP = "skip"
    LEAVE = "leave"
    SHOW = "show"
    SHUFFLE = "shuffle"


class Flip(Request):
    """A flip, or with `event` something else that happened."""

    position: Whole | None = None
    """Counted from 0. A flip needs this, or `row` and `col`."""
    card: Face | None = None
    """The face that it showed. Required when the game has `size` and no `board`."""
    player: Whole | None = None
    """Who made the flip, who leaves, or who alone sees a `show`."""
    at_ms: Milliseconds | None = None
    """When it was turned, in milliseconds on any clock."""
    row: Whole | None = None
    col: Whole | None = None
    event: Annotated[Event, any_spelling(Event)] | None = None
    """`skip`: the player who is on loses the turn. `leave`: `player` leaves the game.
    `show`: the card at `position` is shown, or with none every card. `shuffle`: the lying cards
    are dealt again."""
    board: Board | None = None
    """For a `shuffle` in a game with a board: the whole new deal. A taken card may be left out as
    an empty cell."""

    def action(self) -> Any:
        given = self.model_fields_set
        if "board" in given and self.event is not Event.SHUFFLE:
            raise refusal("only a shuffle deals a new board; leave this out", "board")
        if self.event is Event.SHOW:
            place = self._place() if given & {"position", "row", "col", "card"} else None
            return solver.Show(place, self.card, self.player)
        if self.event is not None:
            for name in sorted(given & {"position", "card", "row", "col"}):
                raise refusal(f"a {self.event} turns no card; leave this out", name)
            if self.event is Event.SHUFFLE:
                return solver.Shuffle(self.board)
            return (solver.Skip if self.event is Event.SKIP else solver.Leave)(self.player)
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
