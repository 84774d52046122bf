"""The tables in this process. A missing one is loaded once, however many ask for it."""

import asyncio
from contextlib import nullcontext
from dataclasses import dataclass, field
from functools import partial
from threading import Lock
from time import monotonic

from memory_oracle.base.errors import ErrorCode, Problem
from memory_oracle.base.metrics import TABLE_CACHE_BYTES, TABLE_HITS
from memory_oracle.base.thread_pool import ThreadPool
from memory_oracle.jobs.precompute import PRECOMPUTED_TABLES
from memory_oracle.storage.bounded import BoundedCache
from memory_oracle.tables.loader import BEING_SOLVED, Loader
from memory_solver.analysis.par_tables import NAME as PAR
from memory_solver.analysis.solvers import is_slow
from memory_solver.models.every_rule.layout import NAME as EVERY_RULE
from memory_solver.models.every_rule.layout import plan_of
from memory_solver.models.pairs.specs import SMALL
from memory_solver.models.tables import Objective, Table, TableSpec

BYTES_PER_FRACTION = 500
POOLS = {
    "everyday": (2, 256),
    "large": (1, 32),
    "win": (1, 32),
    "exact": (1, 16),
    "par": (1, 64),
    "slow": (1, 4096),
}
"""Threads and places. A slow table is only read or ordered here, and reading one takes a few times
its size, so they take turns."""
EVERYDAY_SIZE = 300_000
POLL_SECONDS = 0.05
LOADING_SECONDS = 25.0
"""How long a request waits for a table that needs no worker: a cheap one, or a stored one."""


class NotLoaded(Exception):
    def __init__(self, spec: TableSpec) -> None:
        self.spec = spec


@dataclass
class _Load:
    task: "asyncio.Task[Table | None]" = field(init=False)
    waiting: int = 0
    delay: str | None = None
    """Why the table is not there yet, once the store has been asked."""


class TableCache:
    def __init__(self, loader: Loader, max_bytes: int, worker_wait_seconds: float) -> None:
        self._loader = loader
        self._worker_wait_seconds = worker_wait_seconds
        self._tables: BoundedCache[TableSpec, Table] = BoundedCache(max_bytes, _size)
        self._loads: dict[TableSpec, _Load] = {}
        self._hits = TABLE_HITS.labels("memory")
        # Someone who walks through one kind of table must not hold up the other kinds.
        self._pools = {
            kind: ThreadPool(f"{kind} tables", threads=threads, places=places)
            for kind, (threads, places) in POOLS.items()
        }
        # Each busy thread slows the event loop, so the kinds that take long take turns.
        self._one_long_solve = Lock()
        TABLE_CACHE_BYTES.set_function(lambda: self._tables.bytes_used)

    def get(self, spec: TableSpec) -> Table:
        """From any thread. It never blocks, but raises NotLoaded."""
        table = self._tables.get(spec)
        if table is None:
            raise NotLoaded(spec)
        self._hits.inc()
        return table

    async def load(self, spec: TableSpec, asked_at: float) -> Table:
        """Raises `table_pending` once a request from this time has waited long enough."""
        load = self._loads.get(spec) or self._start(spec)
        load.waiting += 1
        try:
            while not load.task.done():
                patience = self._worker_wait_seconds if load.delay else LOADING_SECONDS
                if monotonic() >= asked_at + patience:
                    cause = f"table {spec.name} is not ready: {load.delay or BEING_SOLVED}"
                    raise Problem(ErrorCode.TABLE_PENDING, f"{cause}; ask again shortly")
                await asyncio.wait([load.task], timeout=POLL_SECONDS)
        except asyncio.CancelledError:
            # Only a hang-up ends a load. A client that has timed out will ask again.
            if load.waiting == 1 and load.task.cancel():
                del self._loads[spec]
            raise
        finally:
            load.waiting -= 1
        table = load.task.result()
        assert table is not None
        return table

    def close(self) -> None:
        for pool in self._pools.values():
            pool.close()

    def _start(self, spec: TableSpec) -> _Load:
        load = self._loads[spec] = _Load()
        load.task = asyncio.create_task(self._fetch(spec, load))
        # A failure that nobody waited for is no error of ours, and asyncio would log it as one.
        load.task.add_done_callback(lambda task: task.cancelled() or task.exception())
        return load

    async def _fetch(self, spec: TableSpec, load: _Load) -> Table | None:
        """Looks for the table for as long as someone waits. Its job goes on regardless."""
        try:
            while load.waiting:
                found = await self._pools[_kind(spec)].run(partial(self._look_for, spec))
                if isinstance(found, Table):
                    return found
                load.delay = found
                # The more tables are pending, the less often each is looked for.
                await asyncio.sleep(POLL_SECONDS * (1 + len(self._loads) / 4))
            return None
        finally:
            if self._loads.get(spec) is load:
                del self._loads[spec]

    def _look_for(self, spec: TableSpec) -> Table | str:
        with nullcontext() if _kind(spec) in ("everyday", "par", "slow") else self._one_long_solve:
            found = self._tables.get(spec) or self._loader.look_for(spec)
        if isinstance(found, Table):
            self._tables.put(spec, found)
        return found


def _kind(spec: TableSpec) -> str:
    if is_slow(spec):
        return "slow"
    if spec.exact:
        return "exact"
    if spec.model == PAR:
        return "par"
    if spec.model == EVERY_RULE:
        return "everyday" if plan_of(spec).size <= EVERYDAY_SIZE else "large"
    if spec.objective is Objective.WIN:
        return "win"
    return "everyday" if spec.keys <= SMALL or spec in PRECOMPUTED_TABLES else "large"


def _size(table: Table) -> int:
    fractions = table.values.size * BYTES_PER_FRACTION if table.spec.exact else 0
    return fractions + sum(array.nbytes for array in table.arrays)
