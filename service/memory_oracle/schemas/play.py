"""Playing for a game's bots."""

from typing import Annotated

from pydantic import Field

import memory_solver as solver
from memory_oracle.schemas.advice import Style
from memory_oracle.schemas.base import (
    FailFast,
    PlainAnswer,
    Seed,
    Whole,
)
from memory_oracle.schemas.games import ValidateAnswer, ValidateRequest


class Bot(Style):
    """Give it a `level`, or the fields that `advise` takes."""

    player: Whole

    def for_solver(self) -> solver.Bot:
        return solver.Bot(self.player, **vars(self.style()))


class PlayRequest(ValidateRequest):
    bots: Annotated[list[Bot], FailFast] = Field(default_factory=list)
    """Every player without a bot is a person."""
    seed: Seed | None = None
    """With a seed, the same request gives the same answer."""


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
