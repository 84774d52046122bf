"""What a solved model offers. To add one, write these two classes and list it in `registry`."""

from abc import ABC, abstractmethod
from enum import StrEnum
from typing import Any, Generic, NamedTuple, TypeVar

from memory_solver.budget import Budget
from memory_solver.models.choices import Choice
from memory_solver.models.tables import Objective, Progress, Table, TableSpec

S = TypeVar("S")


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


MakeUp = tuple[tuple[int, int], ...]
"""For each number of cards that some key has, smallest first: that number, and how many keys."""

QUICK_CARDS = 25
"""With perfect recall, a board of this size never waits for a worker or a compiler."""

RULES_OF_PAIRS = frozenset(
    {"match", "packs", "jokers", "reveal_ms", "players", "extra_turn", "turn_all"}
)
"""The rules that leave it a game of pairs. A Setting shows all that they change."""


class Setting(NamedTuple):
    """A game, and whom to solve it for."""

    objective: Objective
    capacity: int | None
    opponent: Opponent | None
    """None is an opponent who plays and remembers just as the player does."""
    players: int
    """Those who have not left."""
    rules: frozenset[str]
    """The names of the rules that differ from the classic game's."""
    extra_turn: bool
    group_size: int
    turn_all: bool
    make_up: MakeUp
    """Of the cards on the table, without duds."""
    dealt: MakeUp
    duds: tuple[int, int]
    """On each side."""
    dud_keys: int

    @property
    def twos(self) -> int:
        return dict(self.make_up).get(2, 0)

    @property
    def fours(self) -> int:
        return dict(self.make_up).get(4, 0)

    @property
    def cards_dealt(self) -> int:
        """Without duds."""
        return sum(cards * keys for cards, keys in self.dealt)

    @property
    def largest_key(self) -> int:
        return self.make_up[-1][0]

    @property
    def is_classic(self) -> bool:
        """Whether one plays alone for par, or two twins play and a match keeps the turn."""
        if self.opponent is not None:
            return False
        if self.objective is Objective.SOLO:
            return self.players == 1
        return self.players == 2 and self.extra_turn


class Evaluator(ABC, Generic[S]):
    """Values flips in a situation S. More is better: alone a value is minus the attempts left."""

    @abstractmethod
    def choices(self, situation: S) -> list[Choice]:
        """The flips that this model's player weighs, in the order of preference among equals."""

    @abstractmethod
    def value(self, situation: S, choice: Choice) -> float:
        """The value of this flip with best play after it, before a new card shows its face."""

    @abstractmethod
    def value_played(self, situation: S, played: Choice) -> float:
        """The value of any flip that someone made, whatever they meant to turn next."""


class Solver(ABC):
    """Makes tables."""

    name: str
    smallest: TableSpec | None = None
    """If solving loads the compiler: a table that takes no time but that."""

    def is_slow(self, spec: TableSpec) -> bool:
        """Whether solving it takes more than a moment, or loads the compiler."""
        return self.smallest is not None

    @abstractmethod
    def solve(self, spec: TableSpec, progress: Progress) -> Table:
        """A slow solver tells `progress` what share of its positions is done."""

    @abstractmethod
    def well_formed(self, table: Table) -> bool:
        """Whether a table from outside has the arrays that its spec calls for."""


class Model(Solver):
    rules: frozenset[str]
    """The rules that it holds under. With any other in force it is not even asked."""

    @abstractmethod
    def table_for(self, setting: Setting) -> TableSpec | None:
        """None if this model does not cover the setting."""

    @abstractmethod
    def evaluator(self, table: Table, budget: Budget) -> Evaluator[Any]: ...

    def ordered_slots(self, setting: Setting) -> int:
        """How many of the oldest slots differ by their age. Fewer means fewer flips to weigh."""
        return setting.twos + setting.fours
