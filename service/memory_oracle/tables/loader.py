"""Finds a table in the store. If it is not there, solves a cheap one and orders a slow one."""

import asyncio
import time
from concurrent.futures import Future
from contextlib import suppress
from threading import Event, Lock

from memory_oracle.base.errors import ErrorCode, Problem
from memory_oracle.base.metrics import TABLE_HITS
from memory_oracle.jobs.job import TableJob
from memory_oracle.jobs.queue import JobFailed, Queue
from memory_oracle.storage.store import Store, StoreUnavailable
from memory_solver.models.registry import is_slow, solve
from memory_solver.models.tables import Table, TableSpec

POLL_SECONDS = 0.1
WATCH_SECONDS = 30
"""How long to watch for an ordered table. The job goes on regardless."""


BEING_SOLVED = "it is being solved"


class TableLoad:
    """A table on its way into this process, and those who wait for it."""

    future: Future[Table]

    def __init__(self, spec: TableSpec) -> None:
        self.spec = spec
        self.delay = BEING_SOLVED
        """Why it is not here yet."""
        self._wanted_by = 0

    async def wait(self, seconds: float) -> Table | None:
        """Raises `table_pending` if it takes longer. None means that the load was dropped."""
        self._wanted_by += 1
        waiter = asyncio.wrap_future(self.future)
        # The outcome is read from `future`; this keeps asyncio from logging it as overlooked.
        waiter.add_done_callback(lambda done: done.cancelled() or done.exception())
        try:
            await asyncio.wait([waiter], timeout=max(seconds, 0))
        except asyncio.CancelledError:
            # Only a client that hangs up stops counting. One that timed out will ask again.
            self._wanted_by -= 1
            if not self._wanted_by:
                self.future.cancel()
            raise
        if not self.future.done():
            raise self.pending()
        return None if self.future.cancelled() else self.future.result()

    def pending(self) -> Problem:
        message = f"table {self.spec.name} is not ready: {self.delay}; ask again shortly"
        return Problem(ErrorCode.TABLE_PENDING, message)


class Loader:
    def __init__(self, store: Store, queue: Queue) -> None:
        self._store = store
        self._queue = queue
        self._closed = Event()
        self._one_slow_read = Lock()

    def load(self, load: TableLoad) -> Table:
        spec = load.spec
        if is_slow(spec):
            return self._ordered(load)
        with suppress(StoreUnavailable):
            if not spec.exact and (table := self._stored(spec)):
                return table
        TABLE_HITS.labels("solved").inc()
        with TableJob(spec=spec).timed():
            return solve(spec)

    def close(self) -> None:
        self._closed.set()

    def _stored(self, spec: TableSpec) -> Table | None:
        job = TableJob(spec=spec)
        table = self._store.read(job.name, job.decode)
        if table is not None:
            TABLE_HITS.labels(self._store.tier).inc()
        return table

    def _ordered(self, load: TableLoad) -> Table:
        spec, deadline = load.spec, time.monotonic() + WATCH_SECONDS
        while True:
            try:
                # Reading takes a few times the table's size, so the big ones take turns.
                with self._one_slow_read:
                    if table := self._stored(spec):
                        return table
                # Ordering again changes nothing, unless the queue has lost the job.
                self._queue.submit([TableJob(spec=spec)])
                load.delay = self._queue.delay_reason() or BEING_SOLVED
            except StoreUnavailable as error:
                load.delay = str(error)
            except JobFailed as error:
                message = f"table {spec.name} could not be solved: {error}"
                raise Problem(ErrorCode.TABLE_FAILED, message) from None
            if self._closed.wait(POLL_SECONDS) or time.monotonic() > deadline:
                raise load.pending()
