"""What a player can have watched."""

from enum import Enum, auto
from typing import NamedTuple

from memory_solver.game.events import Attempt


class Occasion(Enum):
    """Why a card came into view."""

    SHOWN = auto()
    FIRST_FLIP = auto()
    MIDDLE_FLIP = auto()
    SHUFFLED = auto()
    """No card did: every card has gone out of mind."""


SHOWN, FIRST_FLIP, MIDDLE_FLIP, SHUFFLED = Occasion


class Peek(NamedTuple):
    """The card was shown to one player."""

    player: int


Observation = tuple[int, str, Occasion | Peek | Attempt, int]
"""A card's position and key, the occasion, and the turn. An attempt's last flip has the attempt as
its occasion."""
