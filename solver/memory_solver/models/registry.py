"""The solved models, and the way from a setting to a table."""

from functools import lru_cache

from memory_solver.models.fours.model import FoursModel
from memory_solver.models.model import Model, Setting
from memory_solver.models.pairs.model import PairsModel
from memory_solver.models.reply.model import ReplyModel
from memory_solver.models.tables import Progress, Table, TableSpec, no_progress

MODELS: dict[str, Model] = {
    model.name: model for model in (PairsModel(), FoursModel(), ReplyModel())
}


@lru_cache(maxsize=1024)
def table_for(setting: Setting) -> TableSpec | None:
    return next(filter(None, (model.table_for(setting) for model in MODELS.values())), None)


def is_slow(spec: TableSpec) -> bool:
    return MODELS[spec.model].slow


def solve(spec: TableSpec, progress: Progress = no_progress) -> Table:
    return MODELS[spec.model].solve(spec, progress)


@lru_cache(maxsize=32)
def solved(spec: TableSpec) -> Table:
    """The default source of tables: solve, and keep the last few."""
    return solve(spec)
