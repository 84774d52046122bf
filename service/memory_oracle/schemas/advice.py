"""Advice on the next flip, and the review of those already made."""

from typing import Annotated

from memory_oracle.schemas.base import Answer, AnyCase, Capacity, Seed
from memory_oracle.schemas.games import Game, SeenCard
from memory_solver import Basis, Objective, Passing, Reason


class PlayedGame(Game):
    """A game, and the kind of player through whose eyes to see it."""

    m: Capacity = None
    objective: Annotated[Objective, AnyCase] | None = None
    """What to play for. The default is `margin`, or `solo` for one player."""


class AdviseRequest(PlayedGame):
    seed: Seed | None = None
    """With a seed, the same request gives the same answer."""
    passing: Annotated[Passing, AnyCase] = Passing.ONCE
    """`once` never answers a pass with a pass, so a game always ends."""


class AdviseAnswer(Answer):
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
    memory: list[SeenCard]
    """What the player remembers, oldest key first."""


class ReviewRequest(PlayedGame):
    pass


class ReviewedFlip(Answer):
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


class PlayerTotal(Answer):
    player: int
    cost: float
    flips_judged: int
    """How many of the player's flips have a cost."""
    pairs_overlooked: int


class ReviewAnswer(Answer):
    objective: Objective
    flips: list[ReviewedFlip]
    totals: list[PlayerTotal]
