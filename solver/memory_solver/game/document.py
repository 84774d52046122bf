"""A game document: a set-up, an optional snapshot, and the flips since."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from memory_solver.errors import SetupError
from memory_solver.game.cards import Face, Match
from memory_solver.game.events import Action, Cell, ViolationCode
from memory_solver.game.rules import CommonRules
from memory_solver.game.snapshot import Snapshot
from memory_solver.game.written import Written

REVEAL_MS = 5000


@dataclass(frozen=True, kw_only=True)
class Game(CommonRules):
    """Give the deal as `board`. Or give only its `deck` or `size`, and a card with every flip.

    `Rules` describes the fields that have its names. `Game(**body)` reads a REST body.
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
    bots: Sequence[Any] = ()
    """Each is a Bot, or its REST object."""
    levels: Sequence[float | None] | None = None
    """For each seat: the level of the person there if it is certain, or None."""
    ratings: Sequence[Any] | None = None
    """For each seat: the person's Rating (or its REST object) from before these flips, or None."""
    seed: int | None = None

    # What a body asks about the game. The operations' own arguments replace these.
    M: Any = None
    level: float | None = None
    objective: Any = None
    passing: Any = None
    opponent: Any = None
    aim: float | None = None
    samples: int | None = None
    rating: Any = None
    attempts: int | None = None
    player: int | None = None

    def with_arguments(self, **arguments: Any) -> "Game":
        given = {name: value for name, value in arguments.items() if value is not None}
        return replace(self, **given) if given else self

    @property
    def deal_field(self) -> str:
        """The name of the field that gives the cards."""
        return "board" if self.board is not None else "size" if self.deck is None else "deck"


class Violation(NamedTuple):
    code: ViolationCode
    field: str
    """`flips` or `turn`."""
    index: int  # type: ignore[assignment]
    message: str


class IllegalFlip(SetupError):
    """A game cannot be advised on or reviewed, since it holds an illegal flip or event."""

    def __init__(self, violation: Violation) -> None:
        code, field, index, message = violation
        super().__init__(f"{field}[{index}]", f"illegal flip ({code}): {message}")
        self.violation = violation
