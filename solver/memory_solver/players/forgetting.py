"""How a memory loses cards. The players, the play-outs and the rating all read it from here."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from memory_solver.game.looks import Look

NEVER_FORGETS = 9
"""The lowest level that keeps every card."""


class Forgetting(NamedTuple):
    """The defaults are perfect recall."""

    capacity: int | None = None
    """The most keys that it holds. A full memory loses its oldest key to a new one."""
    sigma: int = 0
    """As each of the player's own turns starts, the capacity is drawn within this of its usual
    value, and is at least 2."""
    decay: Any = 0.0
    """As each turn starts, anyone's, every remembered card is forgotten with this chance. An array
    stands for several memories, and each chance below is then an array too."""

    @classmethod
    def at_level(cls, level: Any) -> "Forgetting":
        """For one level, or an array of them."""
        return cls(decay=(level < NEVER_FORGETS) * (1 - level / NEVER_FORGETS))

    @property
    def chance_to_keep(self) -> Any:
        """A remembered card, as one turn starts."""
        return 1 - self.decay

    def chance_to_remember(self, look: Look) -> Any:
        """Cards that are shown together push one another out as misses do, two at a time, in an
        order that nobody knows. So each is taken in with the mean chance over that order."""
        keep = self.chance_to_keep
        if look.cards == 1:
            return keep**look.age
        misses, tiny = look.cards / 2, 1e-300  # Without decay, this makes it 1 and not 0 / 0.
        return keep**look.age * (1 - keep**misses + tiny) / ((1 - keep) * misses + tiny)

    def chance_to_hold(self, looks: Sequence[Look]) -> Any:
        """A card, from any of these looks at it."""
        held = self.chance_to_remember(looks[0]) if looks else 0.0
        for look in looks[1:]:
            held = held + (1 - held) * self.chance_to_remember(look)
        return held
