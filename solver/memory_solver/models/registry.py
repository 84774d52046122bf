"""The solved models, and the way from a game to a table."""

from threading import Lock
from typing import Any, cast

from cachetools import LRUCache, cached

from memory_solver.models.every_rule.model import EveryRuleSpec
from memory_solver.models.fours.model import FoursSpec
from memory_solver.models.pairs.model import PairsSpec
from memory_solver.models.reply.model import ReplySpec
from memory_solver.models.spec import Cost, Progress, R, Spec, Table, Tables, TableSpec
from memory_solver.models.to_solve import QUICK_CARDS, GameToSolve

MODELS: tuple[type[TableSpec], ...] = (PairsSpec, FoursSpec, ReplySpec, EveryRuleSpec)
KEPT_BYTES = 128 * 2**20
BYTES_PER_FRACTION = 500


def table_for(game: GameToSolve) -> TableSpec | None:
    """From the first model that claims the game. A small board prefers a quick table."""
    claiming = (model for model in MODELS if game.rules <= model.rules)
    specs = filter(None, (model.covering(game) for model in claiming))
    first = next(specs, None)
    if first is None or first.cost is not Cost.SLOW or game.set_up.cards > QUICK_CARDS:
        return first
    return next((spec for spec in specs if spec.cost is not Cost.SLOW), first)


def solve(spec: Spec[R], progress: Progress = lambda _: None) -> R:
    return spec.solve(progress)


def bytes_of(table: Table[Any]) -> int:
    fractions = table.values.size * BYTES_PER_FRACTION if table.values.dtype == object else 0
    return fractions + sum(array.nbytes for array in table.arrays)


def _size(result: object) -> int:
    """A MiB covers a par, and keeps the number of small tables down."""
    return 2**20 + (bytes_of(result) if isinstance(result, Table) else 0)


solved = cast(Tables, cached(LRUCache(KEPT_BYTES, _size), lock=Lock())(lambda spec: solve(spec)))
"""The default source of tables and pars: it solves, and keeps the last that fit in KEPT_BYTES."""
