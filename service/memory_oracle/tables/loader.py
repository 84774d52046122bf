"""Finds a table in the store. If it is not there, solves a cheap one and orders a slow one."""

import time
from contextlib import suppress
from dataclasses import dataclass
from threading import Event, Lock

from memory_oracle.errors import Code, Problem
from memory_oracle.jobs.job import TableJob
from memory_oracle.jobs.queue import JobFailed, Queue
from memory_oracle.metrics import TABLE_HITS
from memory_oracle.storage.store import Store, StoreUnavailable
from memory_oracle.storage.table_format import decode_table, table_name
from memory_solver.catalog import solve
from memory_solver.tables import Table, TableSpec

POLL_SECONDS = 0.1
WATCH_SECONDS = 30
"""How long to watch for an ordered table. The job goes on regardless."""


@dataclass
class Delay:
    """What to tell those who cannot wait."""

    cause: str = "it is being solved"

    def pending(self, spec: TableSpec) -> Problem:
        message = f"table {spec.name} is not ready: {self.cause}; ask again shortly"
        return Problem(Code.TABLE_PENDING, message)


class Loader:
    def __init__(self, store: Store, queue: Queue) -> None:
        self._store = store
        self._queue = queue
        self._closed = Event()
        self._one_slow_read = Lock()

    def load(self, spec: TableSpec, delay: Delay) -> Table:
        if spec.slow:
            return self._ordered(spec, delay)
        with suppress(StoreUnavailable):
            if not spec.exact and (table := self._stored(spec)):
                return table
        TABLE_HITS.labels("solved").inc()
        with TableJob(spec=spec).timed():
            return solve(spec)

    def close(self) -> None:
        self._closed.set()

    def _stored(self, spec: TableSpec) -> Table | None:
        payload = self._store.read(table_name(spec))
        if payload is None:
            return None
        TABLE_HITS.labels(self._store.tier).inc()
        return decode_table(spec, payload)

    def _ordered(self, spec: TableSpec, delay: Delay) -> Table:
        deadline = time.monotonic() + WATCH_SECONDS
        while True:
            try:
                # Reading takes a few times the table's size, so the big ones take turns.
                with self._one_slow_read:
                    if table := self._stored(spec):
                        return table
                # Ordering again changes nothing, unless the queue has lost the job.
                self._queue.submit([TableJob(spec=spec)])
                delay.cause = self._queue.obstacle() or Delay.cause
            except StoreUnavailable as error:
                delay.cause = str(error)
            except JobFailed as error:
                message = f"table {spec.name} could not be solved: {error}"
                raise Problem(Code.TABLE_FAILED, message) from None
            if self._closed.wait(POLL_SECONDS) or time.monotonic() > deadline:
                raise delay.pending(spec)
