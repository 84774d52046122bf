"""Answers a call: at once if that is quick, or else on a thread pool and when its tables are in."""

import asyncio
import traceback
from collections import Counter
from collections.abc import Callable
from concurrent.futures import CancelledError
from dataclasses import dataclass, field
from functools import partial
from time import monotonic
from typing import Any, Generic, TypeVar

from memory_oracle.base.thread_pool import ThreadPool
from memory_oracle.operations.access import Access
from memory_oracle.operations.operation import Context, Effort, Operation
from memory_oracle.schemas.limits import MAX_TABLE_ROWS
from memory_oracle.schemas.parsing import parse
from memory_oracle.simulations.runs import Simulations
from memory_oracle.tables.cache import NotLoaded, TableCache
from memory_oracle.tables.loader import TableLoad
from memory_solver.models.registry import is_slow
from memory_solver.models.tables import Table, TableSpec

T = TypeVar("T")

CHEAP_TABLE_WAIT_SECONDS = 15.0
QUICK_DECISIONS = 24
"""A call that turns out to weigh more flips than this starts again on a thread pool."""
HEAVY_PLACES = 16
STORE_PLACES = 64
MAX_WAITING_THREADS = 32
"""For slow tables, and as many again for cheap ones."""
MAX_BLOCKED_THREADS = HEAVY_PLACES + STORE_PLACES + 2 * MAX_WAITING_THREADS


class _NotQuick(Exception):
    pass


@dataclass(slots=True)
class Call(Generic[T]):
    """One request in its transport's encoding, and how far its answer has got."""

    operation: Operation[Any, Any]
    decode: Callable[[], Any]
    encode: Callable[[Any], T]
    small: bool = True
    """Whether decoding it is quick."""
    blocks_a_thread: bool = False

    request: Any = None
    effort: Effort = Effort.HEAVY
    decisions: int = 0
    abandoned: bool = False
    missing: TableLoad | None = None
    arrived: dict[TableSpec, Table] = field(default_factory=dict)
    """Held here, since a small cache may drop a table before the next try reaches it."""

    def read(self) -> Any:
        return parse(self.operation.request, self.decode())

    def checkpoint(self) -> None:
        """Long operations call this before each flip that they weigh."""
        if self.abandoned:
            raise CancelledError
        self.decisions += 1
        if self.effort is Effort.QUICK and self.decisions > QUICK_DECISIONS:
            raise _NotQuick


class Oracle:
    """A transport calls `answer_now`, and if that gives None, `answer_later`."""

    def __init__(
        self,
        tables: TableCache,
        simulations: Simulations,
        access: Access,
        table_wait_seconds: float,
    ) -> None:
        self.access = access
        self.ready = True
        """The one health state that both transports report."""
        self._tables = tables
        self._simulations = simulations
        self._table_wait_seconds = table_wait_seconds
        self._pools = {
            Effort.HEAVY: ThreadPool("large requests", threads=2, places=HEAVY_PLACES),
            Effort.STORE: ThreadPool("simulation requests", threads=4, places=STORE_PLACES),
        }
        self._waiting_threads: Counter[bool] = Counter()

    def answer_now(self, call: Call[T]) -> T | None:
        """Takes a millisecond or two at most, so it may run on the event loop."""
        if call.small:
            call.request = call.read()
            call.effort = call.operation.effort(call.request)
        return self._try(call) if call.effort is Effort.QUICK else None

    async def answer_later(self, call: Call[T]) -> T:
        """Cancel it when the client hangs up: its work then stops, or never starts."""
        started, answer = monotonic(), None
        try:
            while answer is None:
                if call.missing:
                    await self._wait_for_table(call, call.missing, started)
                if call.effort is Effort.QUICK:
                    answer = self._try(call)
                else:
                    work = self._pools[call.effort].submit(partial(self._try, call))
                    answer = await asyncio.wrap_future(work)
            return answer
        finally:
            call.abandoned = True

    def close(self) -> None:
        for pool in self._pools.values():
            pool.close()

    def _try(self, call: Call[T]) -> T | None:
        """Runs the operation. If that gives None, the call says what the next try needs."""

        def tables(spec: TableSpec) -> Table:
            return call.arrived.get(spec) or self._tables.get(spec)

        call.missing = None
        context = Context(tables, self._simulations, MAX_TABLE_ROWS, call.checkpoint)
        try:
            return call.encode(call.operation.run(call.request or call.read(), context))
        except NotLoaded as missing:
            call.missing = missing.load
        except _NotQuick:
            call.effort = Effort.HEAVY
        except Exception as error:
            # Refusals can queue for the event loop. Their frames hold the parsed request.
            traceback.clear_frames(error.__traceback__)
            raise
        return None

    async def _wait_for_table(self, call: Call[T], load: TableLoad, started: float) -> None:
        slow = is_slow(load.spec)
        patience = self._table_wait_seconds if slow else CHEAP_TABLE_WAIT_SECONDS
        # Only some of gRPC's threads may wait, so that the rest stay free.
        if call.blocks_a_thread and self._waiting_threads[slow] >= MAX_WAITING_THREADS:
            patience = 0
        self._waiting_threads[slow] += call.blocks_a_thread
        try:
            if table := await load.wait(started + patience - monotonic()):
                call.arrived[load.spec] = table
        finally:
            self._waiting_threads[slow] -= call.blocks_a_thread
