"""From a table's spec to its solver."""

from functools import lru_cache

from memory_solver.pairs.solver import solve_pairs
from memory_solver.tables import Table, TableSpec


def solve(spec: TableSpec) -> Table:
    return solve_pairs(spec)


@lru_cache(maxsize=16)
def solved(spec: TableSpec) -> Table:
    """The default source of tables: solve, and keep the last few."""
    return solve(spec)
