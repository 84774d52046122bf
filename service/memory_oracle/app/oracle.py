"""Sees a request through: reads it, finds a thread for it, and waits for its tables."""

import asyncio
from collections.abc import Callable, Generator
from concurrent.futures import CancelledError, Future
from contextlib import suppress
from dataclasses import dataclass
from threading import BoundedSemaphore
from time import monotonic
from typing import Any, Generic, NamedTuple, TypeVar

from memory_oracle.app.access import Access
from memory_oracle.app.operation import A, Context, Effort, Operation
from memory_oracle.lanes import Lane
from memory_oracle.limits import MAX_TABLE_ROWS
from memory_oracle.schemas.parsing import parse
from memory_oracle.simulations import Simulations
from memory_oracle.tables.cache import NotLoaded, TableCache
from memory_solver.tables import Table, TableSpec

T = TypeVar("T")

QUICK_BYTES = 16 * 1024
CHEAP_TABLE_WAIT_SECONDS = 15.0
HEAVY_PLACES = 16
STORE_PLACES = 64
MAX_WAITING_THREADS = 32
MAX_BLOCKED_THREADS = HEAVY_PLACES + STORE_PLACES + 2 * MAX_WAITING_THREADS


class Wait(NamedTuple):
    future: Future[Any]
    seconds: float | None = None
    table: TableSpec | None = None
    """None while the request itself waits in a lane."""


@dataclass(frozen=True)
class Question(Generic[A, T]):
    """A request in a transport's own encoding. Decoding and encoding are part of its cost."""

    operation: Operation[Any, A]
    size: int
    decode: Callable[[], Any]
    encode: Callable[[A], T]


class Oracle:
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
        self._lanes = {
            Effort.HEAVY: Lane("large requests", threads=2, places=HEAVY_PLACES),
            Effort.STORE: Lane("simulation requests", threads=4, places=STORE_PLACES),
        }
        self._waiting_threads = {
            slow: BoundedSemaphore(MAX_WAITING_THREADS) for slow in (True, False)
        }

    async def answer(self, question: Question[A, T]) -> T:
        """For the event loop, which it never blocks."""
        steps = self._steps(question)
        try:
            while True:
                future, seconds, _ = next(steps)
                await _until_done(future, seconds)
        except StopIteration as end:
            return end.value  # type: ignore[no-any-return]

    def answer_blocking(
        self, question: Question[A, T], on_hang_up: Callable[[Callable[[], Any]], object]
    ) -> T:
        """For a pool of threads. Only some may wait for a table, so the rest stay free."""
        steps = self._steps(question)
        try:
            while True:
                future, seconds, table = next(steps)
                if table is None:
                    on_hang_up(future.cancel)
                    _block_until_done(future, None)
                elif self._waiting_threads[table.slow].acquire(blocking=False):
                    _block_until_done(future, seconds)
                    self._waiting_threads[table.slow].release()
        except StopIteration as end:
            return end.value  # type: ignore[no-any-return]

    def close(self) -> None:
        for lane in self._lanes.values():
            lane.close()

    def _steps(self, question: Question[A, T]) -> Generator[Wait, None, T]:
        """Tries the operation, and again each time that a table it missed has arrived."""
        operation = question.operation
        # Held here, since a small cache may drop a table before the next try reaches it.
        arrived: dict[TableSpec, Table] = {}
        context = Context(
            lambda spec: arrived.get(spec) or self._tables.get(spec),
            self._simulations,
            MAX_TABLE_ROWS,
        )

        def read() -> Any:
            return parse(operation.request, question.decode())

        request = read() if question.size <= QUICK_BYTES else None
        effort = Effort.HEAVY if request is None else operation.effort(request)

        def attempt() -> T:
            return question.encode(operation.run(request or read(), context))

        started = monotonic()
        while True:
            try:
                if effort is Effort.QUICK:
                    return attempt()
                future = self._lanes[effort].submit(attempt)
                yield Wait(future)
                return future.result()
            except NotLoaded as missing:
                spec, table, delay = missing.spec, missing.table, missing.delay
            patience = self._table_wait_seconds if spec.slow else CHEAP_TABLE_WAIT_SECONDS
            yield Wait(table, max(0.0, started + patience - monotonic()), spec)
            if not table.done():
                raise delay.pending(spec)
            arrived[spec] = table.result()


def _block_until_done(future: Future[Any], seconds: float | None) -> None:
    # Not futures.wait(), which sleeps through the cancelling of work that never started.
    with suppress(TimeoutError, CancelledError):
        future.exception(seconds)


async def _until_done(future: Future[Any], seconds: float | None) -> None:
    waiter = asyncio.wrap_future(future)
    # The outcome is read from `future`; this keeps asyncio from logging it as overlooked.
    waiter.add_done_callback(lambda done: done.cancelled() or done.exception())
    await asyncio.wait([waiter], timeout=seconds)
