"""The tables in this process. A missing one is loaded once, however many ask for it."""

import asyncio
import math
import sys
from dataclasses import dataclass, field
from functools import partial
from time import monotonic
from typing import Any

from memory_oracle.base.errors import ErrorCode, Problem
from memory_oracle.base.metrics import TABLE_CACHE_BYTES, TABLE_HITS
from memory_oracle.base.thread_pool import ThreadPool
from memory_oracle.jobs.precompute import PRECOMPUTED_TABLES
from memory_oracle.tables.loader import BEING_SOLVED, Loader
from memory_solver import Par
from memory_solver.bounded import BoundedCache
from memory_solver.models.registry import bytes_of
from memory_solver.models.spec import Cost, Spec, Table

BYTES_PER_ENTRY = 1300
"""Its spec, the objects around its numbers, and its place in the cache."""
BYTES_PER_ROW_OF_A_PAR = 110
POOLS = {Cost.SMALL: (2, 256), Cost.LARGE: (1, 32), Cost.SLOW: (1, 4096)}
"""Threads and places. A slow table is only read or ordered here, and reading one takes a few times
its size, so they take turns."""
POLL_SECONDS = 0.05
LOADING_SECONDS = 25.0
"""How long a request waits for a table that needs no worker: a cheap one, or a stored one."""
SHARE_OF_WAIT_IF_STALLED = 0.2
"""With no worker or no Redis, a request waits only as long as one takes to start."""


@dataclass
class _Load:
    task: "asyncio.Task[Any]" = field(init=False)
    waiting: int = 0
    delay: str | None = None
    """Why the table is not there yet, once the store has been asked."""
    stalled_at: float = math.inf
    """Since when nobody can work on it."""

    def report(self, delay: str) -> None:
        self.delay = delay
        self.stalled_at = math.inf if delay == BEING_SOLVED else min(self.stalled_at, monotonic())

    def deadline(self, asked_at: float, wait_seconds: float) -> float:
        if self.delay is None:
            return asked_at + LOADING_SECONDS
        if_stalled = max(asked_at, self.stalled_at) + SHARE_OF_WAIT_IF_STALLED * wait_seconds
        return min(asked_at + wait_seconds, if_stalled)


class TableCache:
    def __init__(self, loader: Loader, max_bytes: int, worker_wait_seconds: float) -> None:
        self._loader = loader
        self._worker_wait_seconds = worker_wait_seconds
        self._tables: BoundedCache[Spec[Any], Any] = BoundedCache(max_bytes, _size)
        self._loads: dict[Spec[Any], _Load] = {}
        self._hits = TABLE_HITS.labels("memory")
        self._pools: dict[str, ThreadPool] = {}
        TABLE_CACHE_BYTES.set_function(lambda: self._tables.bytes_used)

    def get(self, spec: Spec[Any]) -> Any:
        """The table, or None if it is not in memory. Any thread may ask."""
        table = self._tables.get(spec)
        if table is not None:
            self._hits.inc()
        return table

    async def load(self, spec: Spec[Any], asked_at: float) -> Any:
        """Raises `table_pending` once a request from this time has waited long enough."""
        load = self._loads.get(spec) or self._start(spec)
        load.waiting += 1
        try:
            while not load.task.done():
                if monotonic() >= load.deadline(asked_at, self._worker_wait_seconds):
                    cause = f"{spec.title} is not ready: {load.delay or BEING_SOLVED}"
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

    def _start(self, spec: Spec[Any]) -> _Load:
        load = self._loads[spec] = _Load()
        load.task = asyncio.create_task(self._fetch(spec, load))
        # A failure that nobody waited for is no error of ours, and asyncio would log it as one.
        load.task.add_done_callback(lambda task: task.cancelled() or task.exception())
        return load

    async def _fetch(self, spec: Spec[Any], load: _Load) -> Any:
        """Looks for the table for as long as someone waits. Its job goes on regardless."""
        try:
            while load.waiting:
                found = await self._pool(spec).run(partial(self._look_for, spec))
                if not isinstance(found, str):
                    return found
                load.report(found)
                # The more tables are pending, the less often each is looked for.
                await asyncio.sleep(POLL_SECONDS * (1 + len(self._loads) / 4))
            return None
        finally:
            if self._loads.get(spec) is load:
                del self._loads[spec]

    def _pool(self, spec: Spec[Any]) -> ThreadPool:
        """Someone who walks through one kind of large table must not hold up the other kinds."""
        cost = Cost.SMALL if spec.cost is Cost.LARGE and spec in PRECOMPUTED_TABLES else spec.cost
        kind = spec.label.partition("/")[0] if cost is Cost.LARGE else cost
        if kind not in self._pools:
            threads, places = POOLS[cost]
            self._pools[kind] = ThreadPool(f"{kind} tables", threads=threads, places=places)
        return self._pools[kind]

    def _look_for(self, spec: Spec[Any]) -> Any:
        found = self._tables.get(spec) or self._loader.look_for(spec)
        if not isinstance(found, str):
            self._tables.put(spec, found)
        return found


def _size(result: Any) -> int:
    if isinstance(result, Table):
        return BYTES_PER_ENTRY + bytes_of(result)
    if not isinstance(result, Par):
        return BYTES_PER_ENTRY
    rows = len(result.percentiles) + len(result.within)
    samples = sum(map(sys.getsizeof, result.samples or ()))
    return BYTES_PER_ENTRY + BYTES_PER_ROW_OF_A_PAR * rows + samples
