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


Observation = tuple[int, str, Occasion | Peek | Attempt]
"""A card's position and key, and the occasion. For an attempt's last flip, that is the attempt."""
