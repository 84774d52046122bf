"""Advice on the next flip, and the review of those already made."""

from memory_oracle.schemas.base import PlainAnswer
from memory_oracle.schemas.bots import Style
from memory_oracle.schemas.games import GameWithBots
from memory_oracle.schemas.snapshots import KnownCard
from memory_solver import Basis, Objective, Reason


class AdviseRequest(Style, GameWithBots):
    pass


class AdviseAnswer(PlainAnswer):
    player: int
    position: int
    """The card to turn, drawn at random from `candidates`."""
    candidates: list[int]
    """Every equally good position."""
    reason: Reason
    explanation: str
    objective: Objective
    value: float | None
    """The position's value for this player, with best play. Null if the basis is `heuristic`."""
    basis: Basis
    stalemate: bool
    """The last attempt was a pass, and best play would pass back to end the game."""
    memory: list[KnownCard]
    """What the player remembers, oldest key first."""
    positions: list[int]
    """With `together`, all the cards of the attempt, in the order of naming them. Else empty."""


class ReviewRequest(Style, GameWithBots):
    """Following `advise` with the same fields costs nothing. The only `level` is 10."""


class ReviewedFlip(PlainAnswer):
    index: int
    """Its place in the request's `flips` and then `turn`, where events count too."""
    player: int
    position: int
    played: Reason
    best: Reason
    best_position: int | None
    """A card that would have been best. Null where any new card would."""
    cost: float | None
    """The value lost, before the card showed its face. Null where no solved model applies."""
    overlooked_pair: bool
    comment: str | None


class PlayerTotal(PlainAnswer):
    player: int
    cost: float | None
    """Null if no flip was judged."""
    flips_judged: int
    """How many of the player's flips have a cost."""
    pairs_overlooked: int
    """At most one for each attempt."""
    attempts: int
    mistakes: int
    """The attempts that had a cost, or overlooked a pair."""
    accuracy: float | None
    """From 0 to 1, where 1 is a game without a mistake. Null if no attempt was judged."""


class ReviewAnswer(PlainAnswer):
    objective: Objective
    flips: list[ReviewedFlip]
    totals: list[PlayerTotal]
