"""How a bot plays."""

from typing import Annotated, Any

from pydantic import AfterValidator

import memory_solver as solver
from memory_oracle.schemas.base import Capacity, Level, Request, Whole, any_spelling
from memory_solver import Objective, OpponentStrategy, Passing


class Opponent(Request):
    """How every other player plays: each takes a known pair at once, and never passes."""

    m: Capacity = None
    strategy: Annotated[OpponentStrategy, any_spelling(OpponentStrategy)] = OpponentStrategy.TWO_NEW
    """After a new card with no known partner, `two_new` turns another and `one_new` a known one."""

    def for_solver(self) -> solver.Opponent:
        return solver.Opponent(self.m, self.strategy)


class BotOptions(Request):
    m: Capacity = None
    objective: Annotated[Objective, any_spelling(Objective)] | None = None
    """What to play for. The default is `margin`, or `solo` for one player."""
    opponent: Annotated[Opponent, AfterValidator(Opponent.for_solver)] | None = None
    """Asks for the best reply to these opponents. By default one other plays as this player does,
    and two or three others as level 9 does."""
    level: Level = None
    passing: Annotated[Passing, any_spelling(Passing)] = Passing.ONCE
    """`once` never answers a pass with a pass, so a game always ends."""


class Bot(BotOptions):
    """Give it a `level`, or the fields that `advise` takes."""

    player: Whole

    def for_solver(self) -> solver.Bot:
        fields: dict[str, Any] = vars(self).copy()
        return solver.Bot(capacity=fields.pop("m"), **fields)
