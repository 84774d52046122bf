"""The game document, and the referee's verdict on it."""

from typing import Annotated

from pydantic import Field

import memory_solver as solver
from memory_oracle.schemas.base import (
    INT32,
    FailFast,
    NotABool,
    PlainAnswer,
    Request,
    any_spelling,
)
from memory_oracle.schemas.cards import Board, Face, Sides
from memory_oracle.schemas.flips import Flips
from memory_oracle.schemas.limits import MAX_CARDS, MAX_PACKS
from memory_oracle.schemas.snapshots import Snapshot, State, state_of
from memory_solver.game.document import REVEAL_MS
from memory_solver.game.rules import MAX_GROUP_SIZE, MAX_PLAYERS

STEPS_TO_REPLAY = 7
"""For each card and each flip, with its part of the answer."""


class Game(Request):
    match: Annotated[solver.Match, any_spelling(solver.Match)] | None = None
    """What makes cards match. The default is `identical`."""
    board: Board | None = None
    """The deal by position, or in rows. `null` or `""` is an empty cell."""
    size: Annotated[int, Field(ge=2, le=MAX_CARDS), NotABool] | None = None
    """Instead of `board`: the number of cards, for a client that knows only what was turned."""
    columns: Annotated[int, Field(ge=1, le=MAX_CARDS), NotABool] | None = None
    """The length of a row, for flips by `row` and `col` on a board that is not sent in rows."""
    packs: Annotated[int, Field(ge=1, le=MAX_PACKS), NotABool] = 1
    """How many copies of one playing card may exist."""
    players: Annotated[int, Field(ge=1, le=MAX_PLAYERS), NotABool] = 2
    extra_turn: bool = True
    """Whether a match keeps the turn."""
    reveal_ms: Annotated[int, Field(ge=0, le=INT32), NotABool] | None = None
    """The least time from a miss to the next flip, checked where both carry `at_ms`. Left out,
    `validate` takes 5000, and the other operations check no timing."""
    group_size: Annotated[int, Field(ge=2, le=MAX_GROUP_SIZE), NotABool] = 2
    """How many cards make a match."""
    turn_all: bool = False
    """Whether `group_size` cards are always turned, even after one that differs from the first."""
    sides: Sides | None = None
    """0 or 1 for each position. An attempt's second card must come from the other side."""
    duds: Annotated[list[Face], FailFast] = Field(default_factory=list)
    """Faces that match nothing, not even their like. With `size`, list one for each dud card."""
    jokers: bool = False
    """Whether jokers match one another."""
    start: Snapshot | None = None
    flips: Flips = Field(default_factory=list)
    """Every flip and event since `start`."""

    @property
    def least_steps(self) -> int:
        board, start = self.board or [], self.start
        cards = sum(map(len, board)) if board and type(board[0]) is list else len(board)
        restored = len(start.seen) + len(start.taken) if start else 0
        return STEPS_TO_REPLAY * (
            (self.size or cards) + len(self.duds) + restored + len(self.flips)
        )

    def for_solver(self) -> solver.Game:
        fields = {name: getattr(self, name) for name in _GAME_FIELDS}
        fields["start"] = self.start and self.start.for_solver()
        fields["reveal_ms"] = REVEAL_MS if self.reveal_ms is None else self.reveal_ms
        return solver.Game(**fields)


_GAME_FIELDS = tuple(Game.model_fields)


class ValidateRequest(Game):
    turn: Flips = Field(default_factory=list)
    """Further flips that the player to move claims as one turn, whole or begun."""

    @property
    def least_steps(self) -> int:
        return super().least_steps + STEPS_TO_REPLAY * len(self.turn)


class Violation(PlainAnswer):
    code: solver.ViolationCode
    field: str
    """`flips` or `turn`."""
    index: int
    message: str


class Attempt(PlainAnswer):
    player: int
    positions: tuple[int, ...]
    """The cards that were turned."""
    matched: bool


class ValidateAnswer(PlainAnswer):
    legal: bool
    violation: Violation | None
    attempts: list[Attempt]
    state: State
    pairs_left: int
    """The matches that are still to be made."""
    finished: bool
    winners: list[int]
    """Everyone still playing who has the top score, once the game is finished."""


def verdict_answer(verdict: solver.Verdict) -> ValidateAnswer:
    wrong = verdict.violation
    return {
        "legal": verdict.legal,
        "violation": wrong
        and {
            "code": wrong.code,
            "field": wrong.field,
            "index": wrong.index,
            "message": wrong.message,
        },
        "attempts": [
            {"player": player, "positions": positions, "matched": matched}
            for player, positions, matched in verdict.attempts
        ],
        "state": state_of(verdict.state),
        "pairs_left": verdict.pairs_left,
        "finished": verdict.finished,
        "winners": verdict.winners,
    }
