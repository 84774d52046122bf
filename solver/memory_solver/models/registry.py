"""The solved models, and the way from a setting to a table."""

from functools import lru_cache

from memory_solver.models.every_rule.model import EveryRuleModel
from memory_solver.models.fours.model import FoursModel
from memory_solver.models.model import QUICK_CARDS, Model, Setting
from memory_solver.models.pairs.model import PairsModel
from memory_solver.models.reply.model import ReplyModel
from memory_solver.models.tables import Progress, Table, TableSpec, no_progress

MODELS: dict[str, Model] = {
    model.name: model for model in (PairsModel(), FoursModel(), ReplyModel(), EveryRuleModel())
}


@lru_cache(maxsize=4096)
def table_for(setting: Setting) -> TableSpec | None:
    """From the first model that claims the setting. A small board prefers a quick table."""
    claiming = (model for model in MODELS.values() if setting.rules <= model.rules)
    specs = filter(None, (model.table_for(setting) for model in claiming))
    first = next(specs, None)
    if first is None or not is_slow(first) or setting.cards_dealt > QUICK_CARDS:
        return first
    return next((spec for spec in specs if not is_slow(spec)), first)


@lru_cache(maxsize=4096)
def is_slow(spec: TableSpec) -> bool:
    return MODELS[spec.model].is_slow(spec)


def solve(spec: TableSpec, progress: Progress = no_progress) -> Table:
    return MODELS[spec.model].solve(spec, progress)


@lru_cache(maxsize=16)
def solved(spec: TableSpec) -> Table:
    """The default source of tables: solve, and keep the last few."""
    return solve(spec)
