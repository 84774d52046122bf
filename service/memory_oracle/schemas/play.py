"""Playing for a game's bots."""

import memory_solver as solver
from memory_oracle.schemas.base import PlainAnswer
from memory_oracle.schemas.games import GameWithBots, ValidateAnswer


class PlayRequest(GameWithBots):
    pass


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
