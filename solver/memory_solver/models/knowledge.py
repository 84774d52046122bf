"""What a player knows of the table, with the faces left out: all that a value depends on."""

from collections.abc import Iterator
from typing import NamedTuple

KNOWN = 10


def slot_of(known: int, left: int) -> int:
    """A slot of memory as one byte: how many cards of its key are known, and how many are left."""
    return KNOWN * known + left


ONE_OF_TWO, BOTH, THREE_OF_FOUR, ALL_FOUR = (
    slot_of(1, 2),
    slot_of(2, 2),
    slot_of(3, 4),
    slot_of(4, 4),
)
FORCED = bytes([BOTH, THREE_OF_FOUR, ALL_FOUR])
"""Slots whose pair the solved players take at once. Holding back two of four can pay."""


class Knowledge(NamedTuple):
    slots: bytes
    """Oldest first. A card that was just turned is in the last, even at capacity 0."""
    fours: int
    twos: int
    """Keys outside memory with four cards on the table, and with two."""
    capacity: int
    ordered: int
    """How many of the oldest slots differ by their age. Among the rest, only the kind matters."""

    def has_pair(self, index: int) -> bool:
        return self.slots[index] > 2 * KNOWN

    def first_alike(self, index: int) -> int:
        """The slot that stands for this one among those that are worth the same."""
        return index if index < self.ordered else self.slots.index(self.slots[index], self.ordered)

    def kinds(self, stop: int) -> Iterator[tuple[int, int]]:
        """The slots before `stop` that stand for others, each with how many it stands for."""
        for index in range(min(self.ordered, stop)):
            yield index, 1
        rest = self.slots[self.ordered : stop]
        while rest:
            yield self.slots.index(rest[0], self.ordered), rest.count(rest[0])
            rest = rest.replace(rest[:1], b"")

    def turn_remembered(self, index: int) -> "Knowledge":
        return self._refreshed(index, self.slots[index])

    def turn_new(self) -> list[tuple[float, "Knowledge", int | None]]:
        """What a new card may be: its chance, the knowledge then, and the slot that had its key."""
        slots, fours, twos, capacity, ordered = self
        outcomes: list[tuple[int, Knowledge, int | None]] = []
        # The newest slot stands alone, since it may be the face-up card's.
        for index, alike in (*self.kinds(len(slots) - 1), (len(slots) - 1, 1)) if slots else ():
            known, left = divmod(slots[index], KNOWN)
            if known < left:
                after = self._refreshed(index, slots[index] + KNOWN)
                outcomes.append((alike * (left - known), after, index))
        for left, keys in ((4, fours), (2, twos)):
            if keys:
                grown = slots + bytes([slot_of(1, left)])
                after = Knowledge(grown, fours - (left == 4), twos - (left == 2), capacity, ordered)
                outcomes.append((keys * left, after.forget_down_to(max(capacity, 1)), None))
        new_cards = sum(cards for cards, _, _ in outcomes)
        return [(cards / new_cards, after, index) for cards, after, index in outcomes]

    def take(self) -> "Knowledge":
        """Takes a pair from the newest slot."""
        slots, fours, twos, capacity, ordered = self
        known, left = divmod(slots[-1] - BOTH, KNOWN)
        if known:
            return Knowledge(slots[:-1] + bytes([slot_of(known, left)]), *self[1:])
        return Knowledge(slots[:-1], fours, twos + (left == 2), capacity, ordered)

    def forget_down_to(self, size: int) -> "Knowledge":
        """One flip adds at most one slot, so at most one goes."""
        slots, fours, twos, capacity, ordered = self
        if len(slots) <= size:
            return self
        left = slots[0] % KNOWN
        return Knowledge(slots[1:], fours + (left == 4), twos + (left == 2), capacity, ordered)

    def without_forced_pairs(self) -> tuple["Knowledge", int]:
        """The knowledge once the forced pairs are taken, and their number."""
        slots = self.slots
        rest = slots.translate(None, FORCED)
        if len(rest) == len(slots):
            return self, 0
        pairs = len(slots) - len(rest) + slots.count(ALL_FOUR)
        return Knowledge(rest + bytes([ONE_OF_TWO]) * slots.count(THREE_OF_FOUR), *self[1:]), pairs

    def _refreshed(self, index: int, slot: int) -> "Knowledge":
        slots, fours, twos, capacity, ordered = self
        newest_last = slots[:index] + slots[index + 1 :] + bytes([slot])
        return Knowledge(newest_last, fours, twos, capacity, ordered)
