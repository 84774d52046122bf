"""The work that one question may take.

Work is counted in steps of roughly a microsecond, not by the clock, so that the same question
always has the same answer.
"""

import math
from collections.abc import Callable

SEARCH_STEPS = 1_000_000
"""For positions that no table holds. All the flips of one question share this."""
LEAST_SEARCH_STEPS = 1_000
"""What a flip may still take after that, so that the end of a game is valued."""


class Budget:
    """At most `limit` steps. `watch` is called at least once a flip, and may raise to stop them."""

    def __init__(self, limit: float = math.inf, watch: Callable[[], None] = lambda: None) -> None:
        self._limit = limit
        self._watch = watch
        self.renew()

    def renew(self) -> None:
        self.spent = self.searched = 0

    @property
    def used_up(self) -> bool:
        return self.left <= 0

    @property
    def left(self) -> float:
        return self._limit - self.spent

    @property
    def left_for_search(self) -> int:
        return max(SEARCH_STEPS - self.searched, LEAST_SEARCH_STEPS)

    def spend(self, steps: int) -> None:
        self.spent += steps
        self._watch()

    def search(self, steps: int) -> None:
        self.searched += steps
        self.spend(steps)
