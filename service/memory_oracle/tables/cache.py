"""The tables in this process. A missing one is loaded once, however many ask for it."""

from concurrent.futures import Future
from functools import partial
from threading import Lock

from memory_oracle.lanes import Lane
from memory_oracle.metrics import TABLE_CACHE_BYTES, TABLE_HITS
from memory_oracle.storage.bounded import BoundedCache
from memory_oracle.tables.loader import Delay, Loader
from memory_solver.pairs.specs import SMALL
from memory_solver.tables import Table, TableSpec

BYTES_PER_FRACTION = 500


class NotLoaded(Exception):
    """The table is on its way. Each transport waits for it in its own manner."""

    def __init__(self, spec: TableSpec, table: Future[Table], delay: Delay) -> None:
        self.spec = spec
        self.table = table
        self.delay = delay


class TableCache:
    def __init__(self, loader: Loader, max_bytes: int) -> None:
        self._loader = loader
        self._tables: BoundedCache[TableSpec, Table] = BoundedCache(max_bytes, _size)
        self._loading: dict[TableSpec, tuple[Future[Table], Delay]] = {}
        self._lock = Lock()
        self._hits = TABLE_HITS.labels("memory")
        # Someone who walks through the large tables must not hold up the small ones.
        self._small = Lane("small tables", threads=2, places=256)
        self._large = Lane("large tables", threads=1, places=32)
        self._slow = Lane("slow tables", threads=32, places=32)
        TABLE_CACHE_BYTES.set_function(lambda: self._tables.bytes_used)

    def get(self, spec: TableSpec) -> Table:
        """Never blocks: returns the table, or raises NotLoaded."""
        with self._lock:
            table = self._tables.get(spec)
            if table is None:
                if spec not in self._loading:
                    delay = Delay()
                    future = self._lane(spec).submit(partial(self._load, spec, delay))
                    self._loading[spec] = future, delay
                raise NotLoaded(spec, *self._loading[spec])
        self._hits.inc()
        return table

    def close(self) -> None:
        self._loader.close()
        for lane in (self._small, self._large, self._slow):
            lane.close()

    def _lane(self, spec: TableSpec) -> Lane:
        if spec.slow:
            return self._slow
        return self._small if spec.keys <= SMALL and not spec.exact else self._large

    def _load(self, spec: TableSpec, delay: Delay) -> Table:
        try:
            table = self._loader.load(spec, delay)
            self._tables.put(spec, table)
            return table
        finally:
            with self._lock:
                del self._loading[spec]


def _size(table: Table) -> int:
    values = table.values
    return table.moves.nbytes + (
        values.size * BYTES_PER_FRACTION if table.spec.exact else values.nbytes
    )
