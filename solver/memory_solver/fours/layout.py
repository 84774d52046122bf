"""Which tables exist, and the row of each position in them.

Rows have no gaps. Positions with the same (fours, twos, number of slots) form a block.
While a key can still be pushed out, a position's place in its block is its slots read as a number
in base 3, oldest first. After that their order no longer matters, and only their counts do.
"""

from functools import cache
from itertools import product

from memory_solver.tables import Model, Objective, TableSpec

MAX_KEYS = 13
MAX_CAPACITY = {Objective.MARGIN: 12, Objective.WIN: 7}

ONE_OF_FOUR, TWO_OF_FOUR, ONE_OF_TWO = range(3)


def fours_spec(keys: int, capacity: int | None, objective: Objective) -> TableSpec | None:
    """The table for this many keys on the table, or None if that is past the limits."""
    if keys > MAX_KEYS or objective not in MAX_CAPACITY:
        return None
    if capacity is None or capacity >= keys:
        return TableSpec(Model.FOURS, objective, MAX_KEYS, MAX_KEYS)
    if capacity > MAX_CAPACITY[objective]:
        return None
    return TableSpec(Model.FOURS, objective, MAX_KEYS, capacity)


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


def row(capacity: int, fours: int, twos: int, digits: bytes) -> int:
    """`digits` are the slots as ASCII digits: b"12" is [2/4, 1/2]."""
    size = len(digits)
    start = blocks(capacity)[fours, twos, size].start
    if fours + twos + size > capacity:
        return start + int(digits or b"0", 3)
    others = size - digits.count(b"0")
    return start + others * (others + 1) // 2 + digits.count(b"2")
