"""A game in progress, as `start` in a request. Its fields are those of the library's Snapshot."""

from collections.abc import Sequence
from dataclasses import fields, replace
from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    ConfigDict,
    Field,
    GetPydanticSchema,
    PlainValidator,
    create_model,
    with_config,
)
from typing_extensions import TypedDict

import memory_solver as solver
from memory_oracle.schemas.base import (
    INT32,
    FailFast,
    Int32,
    NotABool,
    Request,
    Whole,
    list_reader,
    plain_or,
)
from memory_oracle.schemas.cards import Face, PlainFace
from memory_oracle.schemas.flips import Milliseconds
from memory_solver.game.snapshot import NEVER

MAX_ROUND = 10**8
"""So that a turn's number fits protobuf's int32, with any number of players."""


class SeenCard(Request):
    position: Whole
    card: Face


class PeekedCard(SeenCard):
    player: Whole
    turn: Whole | None = None


class Preview(Request):
    turn: Whole
    flips_made: Whole
    cards: Whole
    positions: Annotated[list[Whole], FailFast] = Field(default_factory=list)
    player: Whole | None = None


@with_config(ConfigDict(extra="forbid"))
class _PlainSeenCard(TypedDict):
    position: Int32
    card: PlainFace


_READERS: dict[Any, Any] = {
    bool: bool,
    bool | None: bool | None,
    int: Whole,
    int | None: Whole | None,
    float | None: Milliseconds | None,
    Sequence[int]: Annotated[
        list[int],
        PlainValidator(plain_or(Int32, list_reader(Whole)), json_schema_input_type=list[Int32]),
    ],
    Sequence[solver.Seen]: Annotated[
        list[Any],
        PlainValidator(
            plain_or(_PlainSeenCard, list_reader(Annotated[SeenCard, AfterValidator(vars)])),
            json_schema_input_type=list[SeenCard],
        ),
        AfterValidator(lambda cards: [solver.Seen(c["position"], c["card"]) for c in cards]),
    ],
    Sequence[solver.Peeked]: Annotated[
        list[PeekedCard],
        FailFast,
        AfterValidator(lambda peeks: tuple(solver.Peeked(**vars(peek)) for peek in peeks)),
    ],
    Sequence[solver.Preview]: Annotated[
        list[Preview],
        FailFast,
        AfterValidator(lambda previews: tuple(solver.Preview(**vars(each)) for each in previews)),
    ],
    "face_up_ages": Annotated[list[Annotated[int, Field(ge=NEVER, le=INT32), NotABool]], FailFast],
    "flips_made": Annotated[int, Field(ge=0, le=INT32), NotABool],
    "round": Annotated[int, Field(ge=0, le=MAX_ROUND), NotABool],
}
"""By a field's name, or else by its type in the library."""

_FIELDS: dict[str, Any] = {
    each.name: (_READERS.get(each.name) or _READERS[each.type], each.default)
    for each in fields(solver.Snapshot)
}
_DOC = "A game in progress. Send an answer's `state` back as `start`, unchanged."
_MODEL = create_model("Snapshot", __base__=Request, __doc__=_DOC, **_FIELDS)
Start = Annotated[
    Any,
    GetPydanticSchema(lambda _, schema_of: schema_of(_MODEL)),
    AfterValidator(lambda start: solver.Snapshot(**vars(start))),
]
"""Read straight into the library's Snapshot."""


def within_limits(state: solver.Snapshot) -> solver.Snapshot:
    """The counters wrap round, so that any snapshot is accepted back."""
    if state.flips_made < INT32 and state.round < MAX_ROUND:
        return state
    counters = {"flips_made": state.flips_made % INT32, "round": state.round % MAX_ROUND}
    return replace(state, previews=(), **counters)  # type: ignore[arg-type]
