"""From a table's spec to its solver."""

from functools import lru_cache

from memory_solver.fours.layout import blocks
from memory_solver.pairs.solver import solve_pairs
from memory_solver.pairs.win import solve_pairs_to_win
from memory_solver.tables import Model, Objective, Progress, Table, TableSpec, no_progress


def solve(spec: TableSpec, progress: Progress = no_progress) -> Table:
    """A slow solver tells `progress` what share of its positions is done."""
    if spec.model is Model.FOURS:
        # Imported late, so that a process that only reads tables never loads numba.
        from memory_solver.fours.solver import solve_fours

        return solve_fours(spec, progress)
    return solve_pairs_to_win(spec) if spec.objective is Objective.WIN else solve_pairs(spec)


@lru_cache(maxsize=16)
def solved(spec: TableSpec) -> Table:
    """The default source of tables: solve, and keep the last few."""
    return solve(spec)


def well_formed(table: Table) -> bool:
    """Whether a table from outside has the arrays that its spec calls for."""
    spec = table.spec
    values: tuple[int, ...] = (spec.keys + 1, spec.capacity + 1)
    moves = values
    if spec.model is Model.FOURS:
        rows = max(span.stop for span in blocks(spec.capacity).values())
        values, moves = (rows, len(spec.leads)), (0,)
    elif spec.objective is Objective.WIN:
        values, moves = (*values, len(spec.leads)), (*values, len(spec.leads), 2)
    found = (table.values.shape, str(table.values.dtype), table.moves.shape, str(table.moves.dtype))
    return found == (values, "float64", moves, "int8")
