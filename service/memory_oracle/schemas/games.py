"""The game document."""

import operator
from typing import Annotated, Any

from pydantic import AfterValidator, Field, model_validator
from pydantic_core import PydanticCustomError

import memory_solver as solver
from memory_oracle.schemas.base import (
    INT32,
    FailFast,
    LevelOrNull,
    NotABool,
    Request,
    Seed,
    any_spelling,
)
from memory_oracle.schemas.bots import Bot
from memory_oracle.schemas.cards import Board, Face, Sides, flattened
from memory_oracle.schemas.flips import Flips
from memory_oracle.schemas.limits import MAX_CARDS, MAX_PACKS
from memory_oracle.schemas.ratings import RatingOrNull
from memory_oracle.schemas.snapshots import Start
from memory_solver.errors import plain_name
from memory_solver.game.document import REVEAL_MS
from memory_solver.game.rules import MAX_GROUP_SIZE, MAX_PLAYERS

STEPS_TO_REPLAY = 7
"""For each card and each flip, with its part of the answer."""
_DEALS = ("board", "deck", "size")


def _optional(default: Any) -> Any:
    """Where a request is echoed, the field is left out while it has its default."""
    return Field(default, exclude_if=lambda value: value == default)


class SetUp(Request):
    """A board and its rules."""

    match: Annotated[solver.Match, any_spelling(solver.Match)] | None = _optional(None)
    """What makes cards match. The default is `identical`."""
    board: Board | None = _optional(None)
    """The deal by position. `""` is an empty cell."""
    size: Annotated[int, Field(ge=2, le=MAX_CARDS), NotABool] | None = _optional(None)
    """Instead of `board`: the number of cards, for a client that knows only what was turned."""
    deck: Annotated[list[Face], FailFast] | None = _optional(None)
    """Instead of `board` or `size`: all the cards, in any order, for a deal that is secret."""
    columns: Annotated[int, Field(ge=1, le=MAX_CARDS), NotABool] | None = _optional(None)
    """The length of a row, for flips by `row` and `col` on a board that is not sent in rows."""
    packs: Annotated[int, Field(ge=1, le=MAX_PACKS), NotABool] = _optional(1)
    """How many copies of one playing card may exist."""
    extra_turn: bool = _optional(True)
    """Whether a match keeps the turn."""
    reveal_ms: Annotated[int, Field(ge=0, le=INT32), NotABool] = _optional(REVEAL_MS)
    """The least time from a miss to the next flip. `validate` and `play` check it where both
    carry `at_ms`."""
    group_size: Annotated[int, Field(ge=2, le=MAX_GROUP_SIZE), NotABool] = _optional(2)
    """How many cards make a match."""
    turn_all: bool | None = Field(None, exclude_if=operator.not_)
    """Whether `group_size` cards are always turned, even after one that differs from the first.
    The default is false, but true with `together`."""
    together: bool = _optional(False)
    """Whether a player names all the cards of an attempt before seeing any."""
    sides: Sides | None = _optional(None)
    """0 or 1 for each position. An attempt's second card must come from the other side."""
    duds: Annotated[list[Face], FailFast] = Field(default_factory=list, exclude_if=operator.not_)
    """Faces that match nothing, not even their like. With `size`, list one for each dud card."""
    jokers: bool = _optional(False)
    """Whether jokers match one another."""
    preview: bool = _optional(False)
    """Whether every card is shown before the first turn."""

    @property
    def cells(self) -> int:
        return len(flattened(self.board or self.deck or [])) or self.size or 0

    @property
    def least_steps(self) -> int:
        return STEPS_TO_REPLAY * (self.cells + len(self.duds))

    def for_solver(self) -> solver.Game:
        """The library's Game has every field of these requests, under the same name."""
        fields = vars(self).copy()
        if "m" in fields:
            fields["M"] = fields.pop("m")
        return solver.Game(**fields)


class SetUpWithPlayers(SetUp):
    players: Annotated[int, Field(ge=1, le=MAX_PLAYERS), NotABool] = 2

    @model_validator(mode="before")
    @classmethod
    def _name_an_empty_deal(cls, given: Any) -> Any:
        if isinstance(given, dict) and not any(map(given.get, _DEALS)):
            fields = ((plain_name(name[:100]), value) for name, value in given.items())
            deals = [(name, value) for name, value in fields if name in _DEALS]
            if deals and all(value in (None, []) for _, value in deals):
                name, value = deals[0]
                cause = "it is null" if value is None else "there are no cards"
                message = f"{cause}; give the deal as board, or only its deck or size"
                raise PydanticCustomError(
                    "no_deal", "{message}", {"message": message, "name": name}
                )
        return given


class Game(SetUpWithPlayers):
    start: Start | None = None
    flips: Flips = Field(default_factory=list)
    """Every flip and event since `start`."""
    turn: Flips = Field(default_factory=list)
    """Further flips that the player to move claims as one turn, whole or begun."""
    bots: Annotated[list[Annotated[Bot, AfterValidator(Bot.for_solver)]], FailFast] = Field(
        default_factory=list
    )
    """Whom `play` plays for. Every player without a bot is a person."""
    seed: Seed | None = None
    """Makes `play` and `advise` give the same answer to the same request."""
    levels: Annotated[list[LevelOrNull], FailFast] = Field(default_factory=list)
    """For each seat: the level of the person there if it is certain, or null."""
    ratings: Annotated[list[RatingOrNull], FailFast] = Field(default_factory=list)
    """For each seat: the rating of the person there from before these flips, or null."""

    @property
    def least_steps(self) -> int:
        start = self.start
        restored = len(start.seen) + len(start.taken) + len(start.peeks) if start else 0
        restored += sum(len(preview.positions) for preview in start.previews) if start else 0
        played = self._steps_for(self.flips + self.turn)
        return super().least_steps + STEPS_TO_REPLAY * restored + played

    def _steps_for(self, actions: list[Any]) -> int:
        """A preview or a shuffle goes over the whole board."""
        if {solver.Show, solver.Shuffle}.isdisjoint(map(type, actions)):
            return STEPS_TO_REPLAY * len(actions)
        events = [action for action in actions if type(action) in (solver.Show, solver.Shuffle)]
        whole_boards = sum(getattr(event, "position", None) is None for event in events)
        return STEPS_TO_REPLAY * (len(actions) + (whole_boards and whole_boards * self.cells))
