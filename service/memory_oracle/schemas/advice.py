"""Advice on the next flip, and the review of those already made."""

from typing import Annotated

import memory_solver as solver
from memory_oracle.schemas.base import Capacity, Level, PlainAnswer, Request, Seed, any_spelling
from memory_oracle.schemas.games import Game
from memory_oracle.schemas.snapshots import KnownCard
from memory_solver import Basis, Objective, OpponentStrategy, Passing, Reason
from memory_solver.players import style as solver_style


class Opponent(Request):
    """How every other player plays: each takes a known pair at once, and never passes."""

    m: Capacity = None
    strategy: Annotated[OpponentStrategy, any_spelling(OpponentStrategy)] = OpponentStrategy.TWO_NEW
    """After a new card with no known partner, `two_new` turns another and `one_new` a known one."""


class Style(Request):
    """Every option of a bot. The library's Style has the same fields."""

    m: Capacity = None
    objective: Annotated[Objective, any_spelling(Objective)] | None = None
    """What to play for. The default is `margin`, or `solo` for one player."""
    opponent: Opponent | None = None
    """Asks for the best reply to these opponents. By default they are the player's twins."""
    level: Level = None
    passing: Annotated[Passing, any_spelling(Passing)] = Passing.ONCE
    """`once` never answers a pass with a pass, so a game always ends."""

    def style(self) -> solver_style.Style:
        options = {name: value for name, value in vars(self).items() if name in _STYLE_FIELDS}
        options["capacity"] = self.m
        if self.opponent:
            options["opponent"] = solver.Opponent(self.opponent.m, self.opponent.strategy)
        return solver_style.Style(**options)


_STYLE_FIELDS = frozenset(Style.model_fields) - {"m"}


class AdviseRequest(Style, Game):
    seed: Seed | None = None
    """With a seed, the same request gives the same answer."""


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


class ReviewRequest(Style, Game):
    """Following `advise` with the same fields costs nothing. The only `level` is 10."""


class ReviewedFlip(PlainAnswer):
    index: int
    """Its place in the request's `flips`, where events count too."""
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
    cost: float
    flips_judged: int
    """How many of the player's flips have a cost."""
    pairs_overlooked: int


class ReviewAnswer(PlainAnswer):
    objective: Objective
    flips: list[ReviewedFlip]
    totals: list[PlayerTotal]
