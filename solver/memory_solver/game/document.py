"""A game document: a set-up, an optional snapshot, and the flips since."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from memory_solver.errors import SetupError
from memory_solver.game.cards import Face, Match
from memory_solver.game.events import Action, ViolationCode
from memory_solver.game.rules import CommonRules
from memory_solver.game.snapshot import Snapshot


class _LeftOut(int):
    """The value of a field that the caller left out. It equals the same number given on purpose."""


REVEAL_MS = _LeftOut(5000)


class Cell(NamedTuple):
    """A position by row and column, both from 0. It may stand wherever a flip's position does."""

    row: int
    col: int


@dataclass(frozen=True, kw_only=True)
class Game(CommonRules):
    """Give the deal as `board`, or only its `size` and a card with every flip.

    `Rules` describes the fields that have its names.
    """

    match: Match | None = None
    """None plays as IDENTICAL, but refuses playing cards that seem to be sent by mistake."""
    board: Sequence[Face | None] | Sequence[list[Face | None]] | None = None
    """By position, or as a list for each row."""
    size: int | None = None
    columns: int | None = None
    """The length of a row, for flips by Cell on a board that is not given in rows."""
    reveal_ms: int = REVEAL_MS
    """`validate` always checks timing. The other operations do only if this is given."""
    sides: Sequence[int | None] | Sequence[list[int | None]] | None = None
    start: Snapshot | None = None
    flips: Sequence[Action | Cell] = ()

    @property
    def reveal_ms_given(self) -> bool:
        return not isinstance(self.reveal_ms, _LeftOut)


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
