"""Flips and events, as they stand in `flips` and `turn`."""

from typing import Annotated, Any, NotRequired

from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field, PlainValidator, with_config
from typing_extensions import TypedDict

import memory_solver as solver
from memory_oracle.schemas.base import (
    Int32,
    NoBoolAsFloat,
    Request,
    Whole,
    any_spelling,
    list_reader,
    plain_or,
    refusal,
)
from memory_oracle.schemas.cards import Board, Face, PlainFace
from memory_solver.game.written import Event, read_action

_Time = Annotated[float, Field(ge=-1e18, le=1e18)]
Milliseconds = Annotated[_Time, NoBoolAsFloat]


class Flip(Request):
    """A flip, or with `event` something else that happened."""

    position: Whole | None = None
    """Counted from 0. A flip needs this, or `row` and `col`."""
    card: Face | None = None
    """The face that it showed. Required when the game has no `board`."""
    player: Whole | None = None
    """Who made the flip, who leaves, or who alone sees a `show`."""
    at_ms: Milliseconds | None = None
    """When it was turned, in milliseconds on any clock."""
    row: Whole | None = None
    col: Whole | None = None
    event: Annotated[Event, any_spelling(Event)] | None = None
    """`skip`: the player who is on loses the turn. `leave`: `player` leaves the game.
    `show`: the card at `position` is shown, or with none every card. `shuffle`: the lying cards
    are dealt again. `end`: the app has ended the game."""
    board: Board | None = None
    """For a `shuffle` in a game with a board: the whole new deal. A taken card may be left out as
    an empty cell."""

    def action(self) -> Any:
        try:
            return read_action(vars(self))
        except solver.InputError as error:
            raise refusal(error.message, error.field) from None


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
