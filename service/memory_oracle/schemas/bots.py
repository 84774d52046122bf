"""How a bot plays."""

from typing import Annotated, Any

import memory_solver as solver
from memory_oracle.schemas.base import Capacity, Level, Request, Whole, any_spelling
from memory_solver import Objective, OpponentStrategy, Passing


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
    """Asks for the best reply to these opponents. By default one other plays as this player does,
    and two or three others as level 9 does."""
    level: Level = None
    passing: Annotated[Passing, any_spelling(Passing)] = Passing.ONCE
    """`once` never answers a pass with a pass, so a game always ends."""

    def style(self) -> dict[str, Any]:
        """As the library's keyword arguments."""
        options = {name: value for name, value in vars(self).items() if name in _STYLE_FIELDS}
        options["capacity"] = self.m
        if self.opponent:
            options["opponent"] = solver.Opponent(self.opponent.m, self.opponent.strategy)
        return options


_STYLE_FIELDS = frozenset(Style.model_fields) - {"m"}


class Bot(Style):
    """Give it a `level`, or the fields that `advise` takes."""

    player: Whole

    def for_solver(self) -> solver.Bot:
        return solver.Bot(self.player, **self.style())
