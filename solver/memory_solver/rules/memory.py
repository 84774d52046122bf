"""What a player remembers: the most recently turned keys, and where each was seen."""

import math
from collections.abc import Iterable

from memory_solver.errors import InputError, whole


def read_capacity(capacity: float | None) -> int | None:
    """A caller's M. None, like infinity, is perfect recall."""
    if capacity is None or capacity == math.inf:
        return None
    if (keys := whole(capacity, "M")) < 0:
        raise InputError("M", f"{keys} is negative; give 0 or more, or none for perfect recall")
    return keys


class Memory:
    """Holds at most `capacity` keys. None is perfect recall."""

    def __init__(self, capacity: int | None) -> None:
        self.capacity = read_capacity(capacity)
        self.slots: dict[str, set[int]] = {}
        """The positions of each key, oldest key first."""

    def holds(self, position: int, key: str) -> bool:
        return position in self.slots.get(key, ())

    def see(self, position: int, key: str) -> None:
        positions = self.slots[key] = self.slots.pop(key, set())
        positions.add(position)
        if self.capacity is not None and len(self.slots) > self.capacity:
            del self.slots[next(iter(self.slots))]

    def remove(self, positions: Iterable[int], key: str) -> None:
        if key in self.slots:
            self.slots[key].difference_update(positions)
            if not self.slots[key]:
                del self.slots[key]
