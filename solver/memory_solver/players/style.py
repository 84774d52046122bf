"""How a bot plays. A new option is a field here, and in the request's schema."""

from dataclasses import dataclass
from enum import StrEnum

from memory_solver.errors import InputError, choice, number
from memory_solver.game.state import GameState
from memory_solver.models.memory import read_capacity
from memory_solver.models.objective import Objective
from memory_solver.models.setting import Opponent, OpponentStrategy

TOP_LEVEL = 10
LEVEL_BESIDE_M = "level and M both set the strength; give one of them"


class Passing(StrEnum):
    ONCE = "once"
    """Never answers a pass with a pass, so that a game always ends."""
    ALWAYS = "always"
    NEVER = "never"


@dataclass(frozen=True)
class Style:
    """`advise` describes each field."""

    level: float | None = None
    capacity: int | None = None
    objective: Objective | None = None
    passing: Passing = Passing.ONCE
    opponent: Opponent | None = None

    @property
    def forgets_as_people_do(self) -> bool:
        return self.level is not None and self.level < TOP_LEVEL

    def checked(self) -> "Style":
        """With every field in its proper type. A level below 10 has no use for the others."""
        if self.level is not None:
            check_level(self.level, self.capacity)
        if self.forgets_as_people_do:
            return Style(self.level)
        return Style(
            self.level,
            read_capacity(self.capacity),
            choice(Objective, self.objective, "objective") if self.objective else None,
            choice(Passing, self.passing, "passing"),
            self.opponent
            and Opponent(
                read_capacity(self.opponent.capacity, "opponent.M"),
                choice(OpponentStrategy, self.opponent.strategy, "opponent.strategy"),
            ),
        )

    def check_fits(self, state: GameState) -> None:
        if self.opponent is not None and state.rules.players == 1:
            raise InputError("opponent", "a player alone has none; leave it out, or raise players")


def check_level(level: float, capacity: int | None = None) -> None:
    if capacity is not None:
        raise InputError("level", LEVEL_BESIDE_M)
    if not 0 <= number(level, "level") <= TOP_LEVEL:
        raise InputError("level", f"{level} is out of range; give 0 to {TOP_LEVEL}")
