"""A game in progress: `state` in an answer, and `start` in a request."""

from typing import Annotated, Any

from pydantic import AfterValidator, ConfigDict, Field, PlainValidator, with_config
from typing_extensions import TypedDict

import memory_solver as solver
from memory_oracle.schemas.base import (
    INT32,
    FailFast,
    Int32,
    NotABool,
    PlainAnswer,
    Request,
    Whole,
    list_reader,
    plain_or,
)
from memory_oracle.schemas.cards import Face, PlainFace
from memory_oracle.schemas.flips import Milliseconds

MAX_ROUND = 10**8
"""So that a turn's number fits protobuf's int32, with any number of players."""


class SeenCard(Request):
    position: Whole
    card: Face


class PeekedCard(SeenCard):
    player: Whole
    turn: Whole | None = None


@with_config(ConfigDict(extra="forbid"))
class _PlainSeenCard(TypedDict):
    position: Int32
    card: PlainFace


_Numbers = Annotated[
    list[int],
    PlainValidator(plain_or(Int32, list_reader(Whole)), json_schema_input_type=list[Int32]),
]
_SeenCards = Annotated[
    list[Any],
    PlainValidator(
        plain_or(_PlainSeenCard, list_reader(Annotated[SeenCard, AfterValidator(vars)])),
        json_schema_input_type=list[SeenCard],
    ),
]


class Snapshot(Request):
    """A game in progress. Send an answer's `state` back as `start`, unchanged."""

    player: Whole = 0
    scores: _Numbers = []
    taken: _Numbers = []
    face_up: Whole | None = None
    seen: _SeenCards = []
    face_up_seen_before: bool = False
    last_miss_seen_before: bool = False
    last_miss_at_ms: Milliseconds | None = None
    flips_made: Annotated[int, Field(ge=0, le=INT32), NotABool] = 0
    also_face_up: _Numbers = []
    left: _Numbers = []
    round: Annotated[int, Field(ge=0, le=MAX_ROUND), NotABool] = 0
    seen_turns: _Numbers = []
    peeks: Annotated[list[PeekedCard], FailFast] = []
    never_seen: Whole | None = None
    ended: bool = False
    named: _SeenCards = []

    def for_solver(self) -> solver.Snapshot:
        seen, named = (
            [solver.Seen(card["position"], card["card"]) for card in cards]
            for cards in (self.seen, self.named)
        )
        peeks = tuple(solver.Peeked(**vars(peek)) for peek in self.peeks)
        fields: dict[str, Any] = vars(self) | {"seen": seen, "peeks": peeks, "named": named}
        return solver.Snapshot(**fields)


class KnownCard(PlainAnswer):
    position: int
    card: str


class Peek(KnownCard):
    player: int
    turn: int
    """As in `seen_turns`."""


class State(PlainAnswer):
    """The table after the last legal flip."""

    player: int
    """Who is on."""
    scores: list[int]
    taken: list[int]
    face_up: int | None
    """The first card of the attempt in progress."""
    seen: list[KnownCard]
    """Every position that everyone has seen, once, by its latest flip, oldest first."""
    face_up_seen_before: bool
    last_miss_seen_before: bool
    """The last attempt was a miss on cards that had all been seen before: a pass."""
    last_miss_at_ms: float | None
    flips_made: int
    also_face_up: list[int]
    """The attempt's further cards, where a group is more than a pair."""
    left: list[int]
    """The players who have left."""
    round: int
    seen_turns: list[int]
    """For each of `seen`, the turn in which it was last in view. A level forgets by it."""
    peeks: list[Peek]
    """The lying cards that one player has been shown since everyone last saw them."""
    never_seen: int
    """How many lying cards are known not to have been shown to anyone."""
    ended: bool
    """Whether an `end` event has ended the game."""
    named: list[KnownCard]
    """With `together`, the faces of the attempt in progress. Keep them from the players."""


def known_cards(cards: Any) -> list[KnownCard]:
    return [{"position": position, "card": card} for position, card in cards]


def state_of(snapshot: solver.Snapshot) -> State:
    state: Any = vars(snapshot) | {
        "seen": known_cards(snapshot.seen),
        "named": known_cards(snapshot.named),
        "also_face_up": list(snapshot.also_face_up),
        "peeks": [peek._asdict() for peek in snapshot.peeks],
        "left": list(snapshot.left),
        "flips_made": snapshot.flips_made % INT32,
        "round": snapshot.round % MAX_ROUND,
    }
    return state  # type: ignore[no-any-return]
