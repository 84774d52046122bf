"""What a solved model offers. To add one, write these two classes and list it in `registry`."""

from abc import ABC, abstractmethod
from enum import StrEnum
from typing import NamedTuple

from memory_solver.budget import Budget
from memory_solver.models.choices import Choice, Situation
from memory_solver.models.tables import Objective, Progress, Table, TableSpec


class OpponentStrategy(StrEnum):
    """After a new card with no known partner: another new card, or a remembered one."""

    TWO_NEW = "two_new"
    ONE_NEW = "one_new"


class Opponent(NamedTuple):
    """Every other player: each takes a known pair at once, and never passes."""

    capacity: int | None = None
    strategy: OpponentStrategy = OpponentStrategy.TWO_NEW


class OutOfReach(Exception):
    """Stray play has led too far from the table to value the situation within the budget."""


class Setting(NamedTuple):
    """A game of pairs whose keys have two or four cards left, and whom to solve it for."""

    objective: Objective
    capacity: int | None
    twos: int
    fours: int
    """The keys with two cards on the table, and with four."""
    players: int
    extra_turn: bool
    pairs_dealt: int
    opponent: Opponent | None
    """None is an opponent who plays and remembers just as the player does."""

    @property
    def is_classic(self) -> bool:
        """Whether one plays alone for par, or two twins play and a match keeps the turn."""
        if self.opponent is not None:
            return False
        if self.objective is Objective.SOLO:
            return self.players == 1
        return self.players == 2 and self.extra_turn


class Evaluator(ABC):
    """Values flips by one table. More is better, so alone a value is minus the attempts left."""

    @abstractmethod
    def choices(self, situation: Situation) -> list[Choice]:
        """The flips that this model's player weighs, in the order of preference among equals."""

    @abstractmethod
    def value(self, situation: Situation, choice: Choice) -> float:
        """The value of this flip with best play after it, before a new card shows its face."""

    @abstractmethod
    def value_played(self, situation: Situation, played: Choice) -> float:
        """The value of any flip that someone made, whatever they meant to turn next."""


class Model(ABC):
    name: str
    slow: bool
    """Whether solving a table takes more than a moment, or loads the compiler."""

    @abstractmethod
    def table_for(self, setting: Setting) -> TableSpec | None:
        """None if this model does not cover the setting."""

    @abstractmethod
    def solve(self, spec: TableSpec, progress: Progress) -> Table:
        """A slow solver tells `progress` what share of its positions is done."""

    @abstractmethod
    def well_formed(self, table: Table) -> bool:
        """Whether a table from outside has the arrays that its spec calls for."""

    @abstractmethod
    def evaluator(self, table: Table, budget: Budget) -> Evaluator: ...

    def ordered_slots(self, setting: Setting) -> int:
        """How many of the oldest slots differ by their age. Fewer means fewer flips to weigh."""
        return setting.twos + setting.fours
