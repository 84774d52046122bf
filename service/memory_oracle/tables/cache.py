"""The tables in this process. A missing one is loaded once, however many ask for it."""

from functools import partial
from threading import RLock

from memory_oracle.base.metrics import TABLE_CACHE_BYTES, TABLE_HITS
from memory_oracle.base.thread_pool import ThreadPool
from memory_oracle.jobs.precompute import PRECOMPUTED_TABLES
from memory_oracle.storage.bounded import BoundedCache
from memory_oracle.tables.loader import Loader, TableLoad
from memory_solver.models.pairs.specs import SMALL
from memory_solver.models.registry import is_slow
from memory_solver.models.tables import Objective, Table, TableSpec

BYTES_PER_FRACTION = 500
POOLS = {"everyday": (2, 256), "large": (1, 32), "win": (1, 32), "exact": (1, 16), "slow": (32, 32)}
"""Threads and places. A slow table's thread only waits for a worker."""


class NotLoaded(Exception):
    """The table is on its way."""

    def __init__(self, load: TableLoad) -> None:
        self.load = load


class TableCache:
    def __init__(self, loader: Loader, max_bytes: int) -> None:
        self._loader = loader
        self._tables: BoundedCache[TableSpec, Table] = BoundedCache(max_bytes, _size)
        self._loading: dict[TableSpec, TableLoad] = {}
        self._lock = RLock()
        self._hits = TABLE_HITS.labels("memory")
        # Someone who walks through one kind of table must not hold up the other kinds.
        self._pools = {
            kind: ThreadPool(f"{kind} tables", threads=threads, places=places)
            for kind, (threads, places) in POOLS.items()
        }
        TABLE_CACHE_BYTES.set_function(lambda: self._tables.bytes_used)

    def get(self, spec: TableSpec) -> Table:
        """Never blocks: returns the table, or raises NotLoaded."""
        with self._lock:
            table = self._tables.get(spec)
            if table is None:
                raise NotLoaded(self._loading.get(spec) or self._start(spec))
        self._hits.inc()
        return table

    def close(self) -> None:
        self._loader.close()
        for pool in self._pools.values():
            pool.close()

    def _start(self, spec: TableSpec) -> TableLoad:
        load = TableLoad(spec)
        load.future = self._pools[_kind(spec)].submit(partial(self._load, load))
        self._loading[spec] = load
        load.future.add_done_callback(lambda _: self._end(spec))
        return load

    def _load(self, load: TableLoad) -> Table:
        table = self._loader.load(load)
        self._tables.put(load.spec, table)
        return table

    def _end(self, spec: TableSpec) -> None:
        with self._lock:
            del self._loading[spec]


def _kind(spec: TableSpec) -> str:
    if is_slow(spec):
        return "slow"
    if spec.exact:
        return "exact"
    if spec.objective is Objective.WIN:
        return "win"
    return "everyday" if spec.keys <= SMALL or spec in PRECOMPUTED_TABLES else "large"


def _size(table: Table) -> int:
    values = table.values
    return table.details.nbytes + (
        values.size * BYTES_PER_FRACTION if table.spec.exact else values.nbytes
    )
