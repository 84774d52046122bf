"""A game document: a set-up, an optional snapshot, and the flips since."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from memory_solver.errors import SetupError
from memory_solver.game.cards import Face, Match
from memory_solver.game.events import Action, ViolationCode
from memory_solver.game.rules import CommonRules
from memory_solver.game.snapshot import Snapshot

REVEAL_MS = 5000

Written = Mapping[str, Any]
"""An object as it stands in a REST body."""


class Cell(NamedTuple):
    """A position by row and column, both from 0. It may stand wherever a flip's position does."""

    row: int
    col: int


@dataclass(frozen=True, kw_only=True)
class Game(CommonRules):
    """Give the deal as `board`. Or give only its `deck` or `size`, and a card with every flip.

    `Rules` describes the fields that have its names.
    """

    match: Match | None = None
    """None plays as IDENTICAL, but refuses playing cards that seem to be sent by mistake."""
    board: Sequence[Face | None] | Sequence[list[Face | None]] | None = None
    """By position, or as a list for each row."""
    size: int | None = None
    deck: Sequence[Face] | None = None
    """All the cards, in any order."""
    columns: int | None = None
    """The length of a row, for flips by Cell on a board that is not given in rows."""
    reveal_ms: int = REVEAL_MS
    """Only `validate` and `play` look at times."""
    sides: Sequence[int | None] | Sequence[list[int | None]] | None = None
    preview: bool = False
    """Whether every card was shown before the first turn."""
    start: Snapshot | Written | None = None
    flips: Sequence[Action | Cell | Written] = ()
    turn: Sequence[Action | Cell | Written] = ()
    """Further flips that the player to move claims as one turn, whole or begun."""

    @property
    def deal_field(self) -> str:
        """The name of the field that gives the cards."""
        return "board" if self.board is not None else "size" if self.deck is None else "deck"


class Violation(NamedTuple):
    code: ViolationCode
    field: str
    index: int  # type: ignore[assignment]
    message: str


class IllegalFlip(SetupError):
    """A game cannot be advised on or reviewed, since it holds an illegal flip or event."""

    def __init__(self, violation: Violation) -> None:
        code, field, index, message = violation
        super().__init__(f"{field}[{index}]", f"illegal flip ({code}): {message}")
        self.violation = violation
