"""A game in progress as plain data. `resume.py` has the way back to a game."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from memory_solver.game.cards import Face

NEVER = -1
"""The age of a card that has not been seen."""


class Seen(NamedTuple):
    position: int
    card: Face


class Peeked(NamedTuple):
    position: int
    card: Face
    player: int
    turn: int | None = None
    """As in `seen_turns`. None is the turn in progress."""


class Preview(NamedTuple):
    """Cards that were shown together, or else an earlier or later look at some of those."""

    turn: int
    """As in `seen_turns`."""
    flips_made: int
    """By then. It is -1 for such another look."""
    cards: int
    """How many were shown."""
    positions: Sequence[int]
    """Those of them that have not been turned since."""
    player: int | None = None
    """Who saw them. None is everyone."""


@dataclass(frozen=True, kw_only=True)
class Snapshot:
    """All that is needed to go on with a game."""

    player: int = 0
    """Who is on."""
    scores: Sequence[int] = ()
    taken: Sequence[int] = ()
    face_up: int | None = None
    """The first card of the attempt in progress."""
    seen: Sequence[Seen] = ()
    """Every position ever in view, once, by its latest flip, oldest first."""
    face_up_seen_before: bool = False
    last_miss_seen_before: bool | None = None
    """The last attempt was a miss on cards that had all been seen before: a pass. If a snapshot
    does not say, no bot passes until an attempt has been made."""
    last_miss_at_ms: float | None = None
    flips_made: int = 0
    also_face_up: Sequence[int] = ()
    """The attempt's further cards, where a group is more than a pair."""
    left: Sequence[int] = ()
    """The players who have left."""
    # These two only date the cards, for a level's forgetting. The table is the same without them.
    round: int = field(default=0, compare=False)
    seen_turns: Sequence[int] = field(default=(), compare=False)
    """For each of `seen`, the turn in which it was last in view: round * players + player."""
    peeks: Sequence[Peeked] = ()
    """The lying cards that one player has been shown since everyone last saw them."""
    never_seen: int | None = field(default=None, compare=False)
    """How many lying cards are known not to have been shown to anyone. It tells a whole `seen`
    from one that was cut short."""
    ended: bool = False
    """Whether the app has ended the game."""
    named: Sequence[Seen] = ()
    """With `together`, the faces of the attempt in progress. Nobody has been shown them yet."""
    face_up_ages: Sequence[int] = field(default=(), compare=False)
    """For each face-up card: how many turns before its flip the player had seen it, or -1."""
    previews: Sequence[Preview] = field(default=(), compare=False)
    """Only while a card of a preview, which is three or more shown together, has not
    been turned since."""
