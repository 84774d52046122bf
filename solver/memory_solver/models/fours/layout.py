"""Which tables exist, and the row of each position in them.

Rows have no gaps. Positions with the same (fours, twos, number of slots) form a block.
While a key can still be pushed out, a position's place in its block is its slots read as a number
in base 3, oldest first. After that their order no longer matters, and only their counts do.
"""

from functools import cache
from itertools import product

from memory_solver.models.knowledge import slot_of
from memory_solver.models.tables import Objective, TableSpec

NAME = "fours"
MAX_KEYS = 13
MAX_CAPACITY = {Objective.MARGIN: 12, Objective.SOLO: 12, Objective.WIN: 7}

ONE_OF_FOUR, TWO_OF_FOUR, ONE_OF_TWO = range(3)
_DIGIT_OF_SLOT = {slot_of(1, 4): ONE_OF_FOUR, slot_of(2, 4): TWO_OF_FOUR, slot_of(1, 2): ONE_OF_TWO}
_AS_TEXT = bytes.maketrans(bytes(_DIGIT_OF_SLOT), b"%d%d%d" % tuple(_DIGIT_OF_SLOT.values()))


def fours_spec(keys: int, capacity: int | None, objective: Objective) -> TableSpec | None:
    """The table for this many keys on the table, or None if that is past the limits."""
    if keys > MAX_KEYS:
        return None
    if capacity is None or capacity >= keys:
        return TableSpec(NAME, objective, MAX_KEYS, MAX_KEYS)
    if capacity > MAX_CAPACITY[objective]:
        return None
    return TableSpec(NAME, objective, MAX_KEYS, capacity)


def lead_axis(spec: TableSpec) -> TableSpec:
    """A spec with this table's `leads`. They reach twice as far, since a key holds two pairs."""
    return spec._replace(keys=2 * spec.keys)


def row_count(capacity: int) -> int:
    return max(span.stop for span in blocks(capacity).values())


@cache
def blocks(capacity: int) -> dict[tuple[int, int, int], range]:
    """The rows of each (fours, twos, number of slots)."""
    found, start = {}, 0
    for fours, twos, size in product(range(MAX_KEYS + 1), range(MAX_KEYS + 1), range(capacity + 1)):
        keys = fours + twos + size
        if keys <= MAX_KEYS:
            count = 3**size if keys > capacity else (size + 1) * (size + 2) // 2
            found[fours, twos, size] = range(start, start + count)
            start += count
    return found


def row(capacity: int, fours: int, twos: int, slots: bytes) -> int:
    """`slots` are those of a Knowledge whose forced pairs have been taken."""
    size = len(slots)
    start = blocks(capacity)[fours, twos, size].start
    if fours + twos + size > capacity:
        return start + int(slots.translate(_AS_TEXT) or b"0", 3)
    others = size - slots.count(slot_of(1, 4))
    return start + others * (others + 1) // 2 + slots.count(slot_of(1, 2))
