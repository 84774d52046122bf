"""Which table answers a question about the pair deck."""

from memory_solver.errors import InputError
from memory_solver.tables import Model, Objective, TableSpec

MAX_PAIRS = 1000
MAX_PAIRS_EXACT = 200

SMALL = 64
"""A table holds every smaller board, so two sizes serve all: this one, and the limit."""


def pair_spec(
    n: int, capacity: int | None, objective: Objective = Objective.MARGIN, *, exact: bool = False
) -> TableSpec:
    """The table that holds boards of n pairs. A capacity of None is perfect recall."""
    limit = MAX_PAIRS_EXACT if exact else MAX_PAIRS
    if not 1 <= n <= limit:
        scope = " for exact fractions" if exact else ""
        raise InputError("n", f"{n} pairs is out of range{scope}; give 1 to {limit}")
    if capacity is not None and capacity < 0:
        raise InputError("M", f"{capacity} is negative; give 0 or more, or none for perfect recall")
    keys = SMALL if n <= SMALL else limit
    # A memory that holds every pair never overflows. Below 2 it also bars the 1-move.
    if capacity is None or capacity >= max(n, 2):
        capacity = keys
    return TableSpec(Model.PAIRS, objective, keys, capacity, exact)
