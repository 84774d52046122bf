"""What can happen in a game, and what comes of it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple, TypeGuard

from memory_solver.errors import SetupError
from memory_solver.game.cards import Face


class Cell(NamedTuple):
    """A position by row and column, both from 0. It may stand wherever a flip's position does."""

    row: int
    col: int


class Flip(NamedTuple):
    """A bare position will do instead, if the deal is known."""

    position: int
    card: Face | None = None
    player: int | None = None
    at_ms: float | None = None


@dataclass(frozen=True)
class Skip:
    """The player who is on loses the turn, as on a timeout. Face-up cards are turned back."""

    player: int | None = None


@dataclass(frozen=True)
class Leave:
    """This player keeps their score, gets no more turns and cannot win."""

    player: int | None


@dataclass(frozen=True)
class Show:
    """This card is shown, or with no position every lying card. The turn goes on as it was.

    With `player`, only that player sees it, whoever is on.
    """

    position: int | None = None
    card: Face | None = None
    player: int | None = None


@dataclass(frozen=True)
class Shuffle:
    """The lying cards are dealt again, and nobody knows any of them. The turn stays."""

    board: Sequence[Face | None] | None = None
    """The whole new deal, if the game has one. A taken card's place may be None."""


@dataclass(frozen=True)
class End:
    """The app has ended the game, as when time runs out. Face-up cards are turned back."""


Action = int | Flip | Skip | Leave | Show | Shuffle | End


def is_flip(action: Action) -> TypeGuard[int | Flip]:
    return not isinstance(action, (Skip, Leave, Show, Shuffle, End))


class Attempt(NamedTuple):
    player: int
    positions: tuple[int, ...]
    """The cards that were turned."""
    matched: bool


class ViolationCode(StrEnum):
    """Why a flip or an event is illegal. The first that applies is reported."""

    GAME_OVER = "game_over"
    TURN_OVER = "turn_over"
    WRONG_PLAYER = "wrong_player"
    OUT_OF_RANGE = "out_of_range"
    BLANK_POSITION = "blank_position"
    ALREADY_TAKEN = "already_taken"
    SAME_CARD = "same_card"
    SAME_SIDE = "same_side"
    CARD_CHANGED = "card_changed"
    IMPOSSIBLE_CARD = "impossible_card"
    REVEAL_TOO_SHORT = "reveal_too_short"


class IllegalAction(SetupError):
    """`GameState.push` refused a flip or an event. The state is as it was."""

    def __init__(self, code: ViolationCode, *words: str | int) -> None:
        """A number among the `words` is a position."""
        self.code, self._words = code, words
        super().__init__("action", self.worded("position {}".format))

    def worded(self, name_of_position: Callable[[int], str]) -> str:
        return "".join(w if isinstance(w, str) else name_of_position(w) for w in self._words)
