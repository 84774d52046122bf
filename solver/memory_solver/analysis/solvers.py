"""Whatever can make a table: every model, and the par."""

from functools import lru_cache

from memory_solver.analysis.par_tables import ParSolver
from memory_solver.models.model import Solver
from memory_solver.models.registry import MODELS
from memory_solver.models.tables import Progress, Table, TableSpec, no_progress

SOLVERS: dict[str, Solver] = {**MODELS, ParSolver.name: ParSolver()}


@lru_cache(maxsize=4096)
def is_slow(spec: TableSpec) -> bool:
    return SOLVERS[spec.model].is_slow(spec)


def solve(spec: TableSpec, progress: Progress = no_progress) -> Table:
    return SOLVERS[spec.model].solve(spec, progress)


@lru_cache(maxsize=64)
def solved(spec: TableSpec) -> Table:
    """The default source of pars."""
    return solve(spec)
