"""The game document, and the referee's verdict on it."""

import unicodedata
from functools import cache
from typing import Annotated, Any

from pydantic import BeforeValidator, Field
from pydantic_core import PydanticCustomError

import memory_solver as solver
from memory_oracle.limits import MAX_CARDS, MAX_FLIPS, MAX_KEY_LENGTH, MAX_PACKS
from memory_oracle.schemas.base import INT32, Answer, AnyCase, NotABool, Request, Whole
from memory_solver.rules.game import MAX_PLAYERS, REVEAL_MS
from memory_solver.rules.referee import Code


def _face(value: Any) -> Any:
    if type(value) not in (str, int):
        message = "a card is a string or a whole number; give one of those"
        raise PydanticCustomError("refused", "{message}", {"message": message})
    text = str(value)
    # The limit applies to the normal form, which is what a snapshot sends back. Normalising takes
    # quadratic time and joins at most four characters into one, so longer text is refused as it is.
    return text if len(text) > 4 * MAX_KEY_LENGTH else unicodedata.normalize("NFC", text)


def _bare_position(value: Any) -> Any:
    if type(value) is int and 0 <= value < MAX_CARDS:
        return _plain_flip(value)
    return value if isinstance(value, dict) else {"position": value}


@cache
def _plain_flip(position: int) -> "Flip":
    """Most flips are bare positions, and checking each anew is a quarter of a request's cost."""
    return Flip(position=position)


FaceText = Annotated[str, Field(max_length=MAX_KEY_LENGTH)]
Face = Annotated[FaceText, BeforeValidator(_face, json_schema_input_type=FaceText | int)]
Milliseconds = Annotated[float, Field(ge=-1e18, le=1e18), NotABool]
PerCard = Field(max_length=MAX_CARDS, fail_fast=True)


class Flip(Request):
    position: Whole
    card: Face | None = None
    """The face that it showed. Required when the game has `size` and no `board`."""
    player: Whole | None = None
    at_ms: Milliseconds | None = None
    """When it was turned, on any clock."""


Flips = Annotated[
    list[Annotated[Flip, BeforeValidator(_bare_position, json_schema_input_type=int | Flip)]],
    Field(max_length=MAX_FLIPS, fail_fast=True),
]


class SeenCard(Request):
    position: Whole
    card: Face


class Snapshot(Request):
    """A game in progress. Send a verdict's `state` back as `start`, unchanged."""

    player: Whole = 0
    scores: Annotated[list[Whole], PerCard] = []
    taken: Annotated[list[Whole], PerCard] = []
    face_up: Whole | None = None
    seen: Annotated[list[SeenCard], PerCard] = []
    """Every position ever turned, once, by its latest flip, oldest first."""
    face_up_seen_before: bool = False
    last_miss_seen_before: bool = False
    """The last attempt was a miss on two cards that had both been seen before: a pass."""
    last_miss_at_ms: Milliseconds | None = None
    flips_made: Annotated[int, Field(ge=0, le=INT32), NotABool] = 0

    def for_solver(self) -> solver.Snapshot:
        fields = dict(vars(self))
        fields["seen"] = [solver.Seen(card.position, card.card) for card in self.seen]
        return solver.Snapshot(**fields)

    @classmethod
    def of(cls, state: solver.Snapshot) -> "Snapshot":
        seen = [card._asdict() for card in state.seen]
        return cls.model_validate(
            vars(state) | {"seen": seen, "flips_made": state.flips_made % INT32}
        )


class Game(Request):
    match: Annotated[solver.Match, AnyCase] | None = None
    """What makes a pair. The default is `identical`."""
    board: Annotated[list[Face | None], PerCard] | None = None
    """The deal by position. `null` or `""` is an empty cell."""
    size: Annotated[int, Field(ge=2, le=MAX_CARDS), NotABool] | None = None
    """Instead of `board`: the number of cards, for a client that knows only what was turned."""
    packs: Annotated[int, Field(ge=1, le=MAX_PACKS), NotABool] = 1
    """How many copies of one playing card may exist."""
    players: Annotated[int, Field(ge=1, le=MAX_PLAYERS), NotABool] = 2
    extra_turn: bool = True
    """Whether a match keeps the turn."""
    reveal_ms: Annotated[int, Field(ge=0, le=INT32), NotABool] = REVEAL_MS
    """The least time from a miss to the next flip, checked where both carry `at_ms`."""
    start: Snapshot | None = None
    flips: Flips = []
    """Every flip since `start`."""

    @property
    def steps(self) -> int:
        """The work of replaying the game: one step for each card and each flip."""
        restored = len(self.start.seen) + len(self.start.taken) if self.start else 0
        return (self.size or len(self.board or ())) + restored + len(self.flips)

    def for_solver(self) -> solver.Game:
        return solver.Game(
            match=self.match,
            board=self.board,
            size=self.size,
            packs=self.packs,
            players=self.players,
            extra_turn=self.extra_turn,
            reveal_ms=self.reveal_ms,
            start=self.start.for_solver() if self.start else None,
            flips=flips_for_solver(self.flips),
        )


def flips_for_solver(flips: list[Flip]) -> list[solver.Flip]:
    return [solver.Flip(flip.position, flip.card, flip.player, flip.at_ms) for flip in flips]


class ValidateRequest(Game):
    turn: Flips = []
    """Further flips that the player to move claims as one turn, whole or begun."""

    @property
    def steps(self) -> int:
        return super().steps + len(self.turn)


class Violation(Answer):
    code: Code
    field: str
    """`flips` or `turn`."""
    index: int
    message: str


class Attempt(Answer):
    player: int
    positions: list[int]
    matched: bool


class ValidateAnswer(Answer):
    legal: bool
    violation: Violation | None
    attempts: list[Attempt]
    state: Snapshot
    """The table after the last legal flip."""
    pairs_left: int
    finished: bool
    winners: list[int]
    """Everyone with the top score, once the game is finished."""
