"""How a memory loses cards. The players, the simulator and the rating all read it from here."""

from typing import Any, NamedTuple

NEVER_FORGETS = 9
"""The lowest level that keeps every card."""


class Forgetting(NamedTuple):
    """The defaults are perfect recall. All of it happens as one of the player's own turns starts,
    except that a full memory loses its oldest key to a new one at once."""

    capacity: int | None = None
    """The most keys that it holds."""
    sigma: int = 0
    """Each turn the capacity is drawn within this of its usual value, and is at least 2."""
    decay: float = 0.0
    """Each turn every remembered card is forgotten with this chance."""

    @classmethod
    def at_level(cls, level: Any) -> "Forgetting":
        """For one level, or an array of them."""
        return cls(decay=(level < NEVER_FORGETS) * (1 - level / NEVER_FORGETS))

    @property
    def is_random(self) -> bool:
        return bool(self.sigma or self.decay)

    def chance_to_keep(self, turns: int) -> Any:
        """That a card outlasts decay for this many of the player's turns."""
        return (1 - self.decay) ** turns


def own_turns(turn: int, player: int, players: int) -> int:
    """How many turns this player has started, up to the game's turn with this number."""
    return (turn - player) // players + 1
