"""What a solved model offers. To add one, write a TableSpec and list it in `registry`."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum
from hashlib import blake2b
from typing import Any, ClassVar, Generic, NamedTuple, Protocol, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from memory_solver.budget import Budget
from memory_solver.game.state import GameState
from memory_solver.models.choices import Choice, Reason
from memory_solver.models.memory import Memory
from memory_solver.models.objective import Objective
from memory_solver.models.to_solve import RULES_OF_PAIRS, GameToSolve

SOLVER_VERSION = 2
"""Raise this whenever a table's numbers or layout change: stored tables are then solved again."""

R = TypeVar("R")
S = TypeVar("S")

Progress = Callable[[float], object]
"""Is told what share of the work is done."""


class Cost(StrEnum):
    SMALL = "small"
    """A moment."""
    LARGE = "large"
    """Up to a few seconds."""
    SLOW = "slow"
    """Longer, or it loads the compiler. In the service, this is a worker's job."""


class Spec(ABC, Generic[R]):
    """Names a result that is worth working out only once. Each kind is a frozen dataclass."""

    model: ClassVar[str]
    queue: ClassVar[str] = "table"
    """Where the slow ones wait. Queues take turns, so a kind with countless specs has its own."""

    @classmethod
    def smallest(cls) -> Self | None:
        """If solving loads the compiler: one that takes no time but that."""
        return None

    @property
    def name(self) -> str:
        """No other spec has it, and it is safe as a key or a file name."""
        return f"v{SOLVER_VERSION}/{self.label}"

    @property
    def label(self) -> str:
        return f"{self.model}/{blake2b(repr(self).encode(), digest_size=12).hexdigest()}"

    @property
    def title(self) -> str:
        """For people."""
        return f"table {self.name}"

    @property
    def cost(self) -> Cost:
        return Cost.SLOW

    @abstractmethod
    def solve(self, progress: Progress) -> R: ...


class Tables(Protocol):
    """Where tables and pars come from: the solver itself, or a cache in front of it."""

    def __call__(self, spec: Spec[R], /) -> R: ...


@dataclass(frozen=True)
class Table(Generic[S]):
    """Every position's value. Each model has its own layout."""

    spec: S
    values: NDArray[Any]
    moves: NDArray[np.int8] = field(default_factory=lambda: np.empty(0, np.int8))
    """Each position's best move, if the model keeps that."""
    positions: NDArray[np.int64] = field(default_factory=lambda: np.empty(0, np.int64))
    """Which positions the values belong to, if the spec alone does not say."""

    @property
    def arrays(self) -> tuple[NDArray[Any], ...]:
        return self.values, self.moves, self.positions


class OutOfReach(Exception):
    """Stray play has led too far from the table to value the situation within the budget."""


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


class Moment(NamedTuple):
    """A real game at one flip."""

    state: GameState
    game: GameToSolve
    memory: Memory
    theirs: Memory | None
    """The memory of described opponents."""

    @property
    def lead(self) -> int:
        """0 unless the objective is to win."""
        scores = self.state.scores
        if self.game.objective is not Objective.WIN:
            return 0
        return 2 * scores[self.state.player] - sum(scores[each] for each in self.state.playing)


class View(ABC):
    """A moment as a model sees it, and the way back from the model's choices to real cards."""

    situation: Any
    """What the model's evaluator takes. Every kind has `after_pass`."""
    a_group_may_be_better_left: bool
    can_forget: bool

    @abstractmethod
    def positions(self, choices: list[Choice]) -> list[int]:
        """The face-down cards that these choices, all for one reason, stand for."""

    @abstractmethod
    def as_choice(self, position: int, reason: Reason) -> Choice:
        """Turning this card, for someone who cannot see its face yet."""


@dataclass(frozen=True)
class TableSpec(Spec[Table[Any]]):
    objective: Objective

    rules: ClassVar[frozenset[str]] = RULES_OF_PAIRS
    """The rules that the model holds under. With any other in force it is not even asked."""

    @classmethod
    @abstractmethod
    def covering(cls, game: GameToSolve) -> "TableSpec | None":
        """None if this model does not cover the game."""

    @abstractmethod
    def fits(self, table: Table[Any]) -> bool:
        """Whether a table from outside has the arrays that this spec calls for."""

    @abstractmethod
    def view(self, moment: Moment) -> View: ...

    @abstractmethod
    def evaluator(self, table: Table[Any], budget: Budget) -> Evaluator[Any]: ...
