"""The row of each position in a table.

Rows have no gaps. Positions with the same (fours, twos, number of slots) form a block.
While a key can still be pushed out, a position's place in its block is its slots read as a number
in base 3, oldest first. After that their order no longer matters, and only their counts do.
"""

from functools import cache
from itertools import product

from memory_solver.models.knowledge import slot_of

MAX_KEYS = 13

ONE_OF_FOUR, TWO_OF_FOUR, ONE_OF_TWO = range(3)
_DIGIT_OF_SLOT = {slot_of(1, 4): ONE_OF_FOUR, slot_of(2, 4): TWO_OF_FOUR, slot_of(1, 2): ONE_OF_TWO}
_AS_TEXT = bytes.maketrans(bytes(_DIGIT_OF_SLOT), b"%d%d%d" % tuple(_DIGIT_OF_SLOT.values()))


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
