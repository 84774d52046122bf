"""A real game in the terms by which models say whether they cover it."""

from enum import StrEnum
from typing import NamedTuple

from memory_solver.game.setup import MakeUp, SetUp
from memory_solver.models.objective import Objective

QUICK_CARDS = 25
"""With perfect recall, a board of this size never waits for a worker or a compiler."""

RULES_OF_PAIRS = frozenset(
    {"match", "packs", "jokers", "reveal_ms", "players", "extra_turn", "turn_all"}
)
"""The rules that leave it a game of pairs. A GameToSolve shows all that they change."""


class OpponentStrategy(StrEnum):
    """After a new card with no known partner: another new card, or a remembered one."""

    TWO_NEW = "two_new"
    ONE_NEW = "one_new"


class Opponent(NamedTuple):
    """Every other player: each takes a known pair at once, and never passes."""

    capacity: int | None = None
    strategy: OpponentStrategy = OpponentStrategy.TWO_NEW


class GameToSolve(NamedTuple):
    """A game, and whom to solve it for."""

    objective: Objective
    capacity: int | None
    opponent: Opponent | None
    """None is an opponent who plays and remembers just as the player does."""
    players: int
    """Those who have not left."""
    rules: frozenset[str]
    """The names of the rules that differ from the classic game's."""
    set_up: SetUp
    make_up: MakeUp
    """Of the cards that are still on the table, without duds."""

    @property
    def twos(self) -> int:
        return dict(self.make_up).get(2, 0)

    @property
    def fours(self) -> int:
        return dict(self.make_up).get(4, 0)

    @property
    def largest_key(self) -> int:
        return self.make_up[-1][0]

    @property
    def is_classic(self) -> bool:
        """Whether one plays alone, or two play with the same memory and a match keeps the turn."""
        if self.opponent is not None:
            return False
        if self.objective is Objective.SOLO:
            return self.players == 1
        return self.players == 2 and self.set_up.extra_turn
