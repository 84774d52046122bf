"""How someone plays. Every public way of describing a player makes one of these."""

from collections.abc import Mapping
from enum import StrEnum
from typing import Any, NamedTuple

from memory_solver.errors import InputError, choice, number
from memory_solver.game.state import GameState
from memory_solver.game.written import given_fields
from memory_solver.models.memory import read_capacity
from memory_solver.models.objective import Objective
from memory_solver.models.to_solve import Opponent, OpponentStrategy
from memory_solver.players.forgetting import Forgetting

TOP_LEVEL = 10
LEVEL_BESIDE_M = "level and M both set the strength; give one of them"


class Passing(StrEnum):
    ONCE = "once"
    """Never answers a pass with a pass, so that a game always ends."""
    ALWAYS = "always"
    NEVER = "never"


class Strategy(StrEnum):
    MARGIN = "margin"
    WIN = "win"
    ZWICK = "zwick"
    """The perfect-recall table, whatever the player's memory."""
    ONE_NEW = "one_new"
    TWO_NEW = "two_new"


class Style(NamedTuple):
    """The defaults are best play with perfect recall."""

    forgetting: Forgetting = Forgetting()
    strategy: Strategy | None = None
    """None plays as well as the memory allows, by the next three fields."""
    objective: Objective | None = None
    passing: Passing = Passing.ONCE
    opponent: Opponent | None = None
    level: float | None = None

    @classmethod
    def of(
        cls,
        level: float | None = None,
        capacity: int | None = None,
        objective: Objective | None = None,
        passing: Passing | None = None,
        opponent: Opponent | Mapping[str, Any] | None = None,
    ) -> "Style":
        """From a caller's arguments, which `advise` describes. A level below 10 needs no other."""
        if level is not None:
            check_level(level, capacity)
            if level < TOP_LEVEL:
                return cls(Forgetting.at_level(level), Strategy.TWO_NEW, level=level)
        return cls(
            Forgetting(read_capacity(capacity)),
            None,
            choice(Objective, objective, "objective") if objective else None,
            choice(Passing, passing or Passing.ONCE, "passing"),
            None if opponent is None else _read_opponent(opponent),
            level,
        )

    @property
    def capacity(self) -> int | None:
        return self.forgetting.capacity

    @property
    def plays_as_people_do(self) -> bool:
        """Takes a group that it knows, and otherwise turns cards that it does not remember."""
        return self.strategy is Strategy.TWO_NEW

    def check_fits(self, state: GameState) -> None:
        if self.opponent is not None and state.rules.players == 1:
            raise InputError("opponent", "a player alone has none; leave it out, or raise players")


def check_level(level: float, capacity: int | None = None, field: str = "level") -> None:
    if capacity is not None:
        raise InputError(field, LEVEL_BESIDE_M)
    if not 0 <= number(level, field) <= TOP_LEVEL:
        raise InputError(field, f"{level} is out of range; give 0 to {TOP_LEVEL}")


def _read_opponent(opponent: Opponent | Mapping[str, Any]) -> Opponent:
    if isinstance(opponent, Mapping):
        given = given_fields(opponent, ("M", "strategy"), "opponent.")
        opponent = Opponent(given.get("M"), given.get("strategy", OpponentStrategy.TWO_NEW))
    return Opponent(
        read_capacity(opponent.capacity, "opponent.M"),
        choice(OpponentStrategy, opponent.strategy, "opponent.strategy"),
    )
