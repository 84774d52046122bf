"""Which table answers a question about the pair deck."""

from memory_solver.errors import InputError, choice
from memory_solver.models.tables import Objective, TableSpec, read_capacity

NAME = "pairs"
MAX_PAIRS = 1000
MAX_PAIRS_EXACT = 200
MAX_PAIRS_TO_WIN = 100

SMALL = 64
"""A table holds every smaller board, so two sizes serve all: this one, and the limit."""


def most_pairs(objective: Objective) -> int:
    return MAX_PAIRS_TO_WIN if objective is Objective.WIN else MAX_PAIRS


def pair_spec(
    n: int, capacity: int | None, objective: Objective = Objective.MARGIN, *, exact: bool = False
) -> TableSpec:
    """The table that holds boards of n pairs. A capacity of None is perfect recall."""
    objective = choice(Objective, objective, "objective")
    if exact and objective is Objective.WIN:
        raise InputError("exact", "there are no fractions for objective win; leave exact out")
    limit = MAX_PAIRS_EXACT if exact else most_pairs(objective)
    if not 1 <= n <= limit:
        scope = "exact fractions" if exact else f"objective {objective}"
        raise InputError("n", f"{n} pairs is out of range for {scope}; give 1 to {limit}")
    capacity = read_capacity(capacity)
    keys = SMALL if n <= SMALL else limit
    # A memory that holds every pair never overflows. Below 2 it also bars the 1-move.
    if capacity is None or capacity >= max(n, 2):
        capacity = keys
    return TableSpec(NAME, objective, keys, capacity, exact)
