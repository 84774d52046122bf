"""The solved models, and the way from a setting to a table."""

from functools import lru_cache
from typing import cast

from memory_solver.models.every_rule.model import EveryRuleSpec
from memory_solver.models.fours.model import FoursSpec
from memory_solver.models.pairs.model import PairsSpec
from memory_solver.models.reply.model import ReplySpec
from memory_solver.models.setting import QUICK_CARDS, Setting
from memory_solver.models.spec import Cost, Progress, R, Spec, Tables, TableSpec

MODELS: tuple[type[TableSpec], ...] = (PairsSpec, FoursSpec, ReplySpec, EveryRuleSpec)


@lru_cache(maxsize=4096)
def table_for(setting: Setting) -> TableSpec | None:
    """From the first model that claims the setting. A small board prefers a quick table."""
    claiming = (model for model in MODELS if setting.rules <= model.rules)
    specs = filter(None, (model.covering(setting) for model in claiming))
    first = next(specs, None)
    if first is None or first.cost is not Cost.SLOW or setting.set_up.cards > QUICK_CARDS:
        return first
    return next((spec for spec in specs if spec.cost is not Cost.SLOW), first)


def solve(spec: Spec[R], progress: Progress = lambda _: None) -> R:
    return spec.solve(progress)


solved = cast(Tables, lru_cache(maxsize=32)(lambda spec: solve(spec)))
"""The default source of tables and pars: it solves, and keeps the last few."""
