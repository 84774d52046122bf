"""Playing for a game's bots."""

from typing import Annotated

from pydantic import Field

import memory_solver as solver
from memory_oracle.schemas.advice import Opponent, opponent_for_solver
from memory_oracle.schemas.base import (
    Capacity,
    FailFast,
    Level,
    PlainAnswer,
    Request,
    Seed,
    Whole,
    any_spelling,
)
from memory_oracle.schemas.games import ValidateAnswer, ValidateRequest


class Bot(Request):
    """Give it a `level`, or the fields that `advise` takes."""

    player: Whole
    level: Level = None
    m: Capacity = None
    objective: Annotated[solver.Objective, any_spelling(solver.Objective)] | None = None
    passing: Annotated[solver.Passing, any_spelling(solver.Passing)] = solver.Passing.ONCE
    opponent: Opponent | None = None

    def for_solver(self) -> solver.Bot:
        opponent = opponent_for_solver(self.opponent)
        return solver.Bot(self.player, self.level, self.m, self.objective, self.passing, opponent)


class PlayRequest(ValidateRequest):
    bots: Annotated[list[Bot], FailFast] = Field(default_factory=list)
    """Every player without a bot is a person."""
    seed: Seed | None = None
    """With a seed, the same request gives the same answer."""

    @property
    def describes_opponents(self) -> bool:
        return any(bot.opponent for bot in self.bots)


class PlayedFlip(PlainAnswer):
    player: int
    position: int
    card: str
    reason: solver.Reason
    stalemate: bool
    """The last attempt was a pass, and best play would pass back to end the game."""


class PlayAnswer(ValidateAnswer):
    """The verdict on the game after the bots have played."""

    played: list[PlayedFlip]
    """The bots' flips in order. Add their positions to your `flips`."""
