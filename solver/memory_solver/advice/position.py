"""A table as its players know it, with the faces left out: all that a value depends on."""

from collections.abc import Iterator
from typing import NamedTuple

# A slot is one byte, 10 * known + left: 24 is two known cards of a key with four on the table.
KNOWN = 10
FORCED = bytes([22, 34, 44])
"""Slots whose pair the solved players take at once. Holding back a 24 can pay."""


def slot_of(known: int, left: int) -> int:
    return KNOWN * known + left


class Position(NamedTuple):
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

    def turn_remembered(self, index: int) -> "Position":
        return self._refreshed(index, self.slots[index])

    def turn_new(self) -> list[tuple[float, "Position", int | None]]:
        """What a new card may be: its chance, the position, and the slot that had its key."""
        slots, fours, twos, capacity, ordered = self
        outcomes: list[tuple[int, Position, int | None]] = []
        # The newest slot stands alone, since it may be the face-up card's.
        for index, alike in (*self.kinds(len(slots) - 1), (len(slots) - 1, 1)) if slots else ():
            known, left = divmod(slots[index], KNOWN)
            if known < left:
                after = self._refreshed(index, slots[index] + KNOWN)
                outcomes.append((alike * (left - known), after, index))
        for left, keys in ((4, fours), (2, twos)):
            if keys:
                grown = slots + bytes([slot_of(1, left)])
                after = Position(grown, fours - (left == 4), twos - (left == 2), capacity, ordered)
                outcomes.append((keys * left, after.forget_down_to(max(capacity, 1)), None))
        new_cards = sum(cards for cards, _, _ in outcomes)
        return [(cards / new_cards, after, index) for cards, after, index in outcomes]

    def take(self) -> "Position":
        """Takes a pair from the newest slot."""
        slots, fours, twos, capacity, ordered = self
        known, left = divmod(slots[-1] - slot_of(2, 2), KNOWN)
        if known:
            return Position(slots[:-1] + bytes([slot_of(known, left)]), *self[1:])
        return Position(slots[:-1], fours, twos + (left == 2), capacity, ordered)

    def forget_down_to(self, size: int) -> "Position":
        """One flip adds at most one slot, so at most one goes."""
        slots, fours, twos, capacity, ordered = self
        if len(slots) <= size:
            return self
        left = slots[0] % KNOWN
        return Position(slots[1:], fours + (left == 4), twos + (left == 2), capacity, ordered)

    def settled(self) -> tuple["Position", int]:
        """The position once the forced pairs are taken, and their number."""
        slots = self.slots
        rest = slots.translate(None, FORCED)
        if len(rest) == len(slots):
            return self, 0
        pairs = len(slots) - len(rest) + slots.count(44)
        return Position(rest + bytes([12]) * slots.count(34), *self[1:]), pairs

    def _refreshed(self, index: int, slot: int) -> "Position":
        slots, fours, twos, capacity, ordered = self
        newest_last = slots[:index] + slots[index + 1 :] + bytes([slot])
        return Position(newest_last, fours, twos, capacity, ordered)
