"""What every player has in common."""

from abc import ABC, abstractmethod
from random import Random, SystemRandom
from typing import NamedTuple

from memory_solver.errors import GameFinished
from memory_solver.game.state import GameState
from memory_solver.models.choices import Reason
from memory_solver.models.memory import Slots
from memory_solver.models.objective import Objective

_UNSEEDED = SystemRandom()


class Decision(NamedTuple):
    reason: Reason
    candidates: list[int]
    """Every equally good position."""
    objective: Objective
    memory: Slots
    value: float | None = None
    """None unless a solved model decided."""
    stalemate: bool = False


class BasePlayer(ABC):
    """Watches a game, and chooses flips for whoever is on. It uses no face that was not shown.

    It catches up on the flips and events since it was last asked, so nothing need be told to it.
    """

    def __init__(self, seed: int | None) -> None:
        self.seed = seed

    def choose(self, state: GameState) -> int:
        """The position to turn next. Raises GameFinished if there is none."""
        if state.finished:
            raise GameFinished("state", "the game is over; ask before the last match is made")
        return self.draw(state, self.decide(state))

    @abstractmethod
    def decide(self, state: GameState) -> Decision: ...

    def draw(self, state: GameState, decision: Decision) -> int:
        if len(decision.candidates) == 1:
            return decision.candidates[0]
        # The draw moves on with the game: a fixed one could turn the same forgotten cards for ever.
        is_free = self.seed is None or (state.start and _could_circle(state, decision))
        rng = _UNSEEDED if is_free else Random(f"{self.seed}/{state.flips_made}")
        return rng.choice(decision.candidates)


def is_from_an_uncounted_save(state: GameState) -> bool:
    """A save that counts no flips can come round again."""
    start = state.start
    return bool(start and start.seen and not start.flips_made and start.never_seen is None)


def _could_circle(state: GameState, decision: Decision) -> bool:
    explores = decision.reason is Reason.NEW_CARD and is_from_an_uncounted_save(state)
    return explores and any(at in state.seen for at in decision.candidates)


def default_objective(state: GameState) -> Objective:
    return Objective.SOLO if len(state.left) + 1 == state.rules.players else Objective.MARGIN


def steps_for_a_flip(state: GameState) -> int:
    """What choosing or judging a flip costs, apart from asking a model."""
    return 60 + len(state.seen) // 2 + len(state.peeks) + state.deck.cells // 10
