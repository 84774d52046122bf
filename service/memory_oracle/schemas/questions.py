"""What can be asked about a game. `answers.py` says where the answers come from."""

import math
from typing import Annotated

from pydantic import Field

import memory_solver as solver
from memory_oracle.schemas.base import (
    Capacity,
    FailFast,
    Level,
    NoBoolAsFloat,
    NotABool,
    Request,
    Whole,
)
from memory_oracle.schemas.bots import BotOptions
from memory_oracle.schemas.games import Game, SetUpWithPlayers
from memory_oracle.schemas.ratings import RatingOrNull
from memory_solver.simulation.results import MAX_SAMPLES

Asker = Annotated[
    Whole | None,
    Field(description="The seat that will see the answer. Its own private peeks then count too."),
]


class ValidateRequest(Game):
    pass


class PlayRequest(Game):
    pass


class AdviseRequest(BotOptions, Game):
    pass


class ReviewRequest(BotOptions, Game):
    """Following `advise` with the same fields costs nothing. The only `level` is 10."""

    player: Asker = None

    @property
    def runs_in_a_thread(self) -> bool:
        return True

    def for_solver(self) -> solver.Game:
        # Here, perfect recall that was asked for is not the same as no M at all.
        asks_for_all = self.m is None and "m" in self.model_fields_set
        return super().for_solver().with_arguments(M=math.inf if asks_for_all else None)


class ForecastRequest(Game):
    aim: Annotated[float, Field(ge=0, le=1), NoBoolAsFloat] | None = None
    """Asks for the level that all the bots should have from here on, so that the first seat
    without a bot wins with this chance. A draw counts half."""
    player: Asker = None

    @property
    def runs_in_a_thread(self) -> bool:
        return True


class ParRequest(SetUpWithPlayers):
    """The game is played alone, whatever `players` says."""

    level: Level = None
    m: Capacity = None
    rating: RatingOrNull = None
    """Instead of `level` or `M`: a person's rating, whose doubt the chances allow for."""
    samples: Annotated[int, Field(ge=0, le=MAX_SAMPLES), NotABool] = 0
    """How many games to send along, for a score that is not the number of attempts."""

    @property
    def runs_in_a_thread(self) -> bool:
        return self.rating is not None


class RatedGame(Game):
    player: Whole | None = None
    """The seat of the person who is rated. The default is the first without a bot."""
    attempts: Whole | None = None
    """Instead of `flips`, for a game that was finished alone: how many attempts it took."""


class RateRequest(Request):
    cure_for_too_much = "send fewer games"

    games: Annotated[list[RatedGame], FailFast] = Field(default_factory=list)
    """Up to 200 games of one person, finished or not, the oldest first."""
    rating: RatingOrNull = None
    """Theirs from before these games. The default is that of someone new."""

    @property
    def runs_in_a_thread(self) -> bool:
        return True

    @property
    def least_steps(self) -> int:
        return sum(game.least_steps for game in self.games)
