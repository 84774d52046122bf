"""A game as plain data: its set-up, an optional snapshot, and the flips since."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from memory_solver.rules.cards import Match

MAX_PLAYERS = 16
REVEAL_MS = 5000


class Flip(NamedTuple):
    position: int
    card: str | int | None = None
    player: int | None = None
    at_ms: float | None = None


class Seen(NamedTuple):
    position: int
    card: str | int


@dataclass(frozen=True, kw_only=True)
class Snapshot:
    """All that the referee needs to go on with a game."""

    player: int = 0
    scores: Sequence[int] = ()
    taken: Sequence[int] = ()
    face_up: int | None = None
    seen: Sequence[Seen] = ()
    """Every position ever turned, once, by its latest flip, oldest first."""
    face_up_seen_before: bool = False
    last_miss_seen_before: bool = False
    """The last attempt was a miss on two cards that had both been seen before."""
    last_miss_at_ms: float | None = None
    flips_made: int = 0


@dataclass(frozen=True, kw_only=True)
class Game:
    """Give the deal as `board`, or only its `size` and a card with every flip."""

    match: Match | None = None
    """None plays as IDENTICAL, but lets the referee notice playing cards sent by mistake."""
    board: Sequence[str | int | None] | None = None
    size: int | None = None
    packs: int = 1
    players: int = 2
    extra_turn: bool = True
    reveal_ms: int = REVEAL_MS
    start: Snapshot | None = None
    flips: Sequence[Flip | int] = ()
