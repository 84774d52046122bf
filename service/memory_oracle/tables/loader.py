"""Finds a table in the store. If it is not there, solves a cheap one and orders a slow one."""

from contextlib import suppress
from typing import Any

from memory_oracle.base.errors import ErrorCode, Problem
from memory_oracle.base.metrics import TABLE_HITS
from memory_oracle.jobs.job import TableJob
from memory_oracle.jobs.queue import JobFailed, Queue
from memory_oracle.storage.store import Store, StoreUnavailable
from memory_solver.models.registry import solve
from memory_solver.models.spec import Cost, Spec

BEING_SOLVED = "it is being solved"


class Loader:
    def __init__(self, store: Store, queue: Queue) -> None:
        self._store = store
        self._queue = queue

    def look_for(self, spec: Spec[Any]) -> Any:
        """The table, or why it is not there yet. It never waits for a worker."""
        job = TableJob(spec=spec)
        if spec.cost is Cost.SLOW:
            return self._read_or_order(job)
        with suppress(StoreUnavailable):
            if table := self._read(job):
                return table
        TABLE_HITS.labels("solved").inc()
        with job.timed():
            return solve(spec)

    def _read(self, job: TableJob) -> Any:
        table = self._store.read(job.name, job.decode)
        if table is not None:
            TABLE_HITS.labels(self._store.tier).inc()
        return table

    def _read_or_order(self, job: TableJob) -> Any:
        try:
            if table := self._read(job):
                return table
            # Ordering again changes nothing, unless the queue has lost the job.
            self._queue.submit([job])
            return self._queue.delay_reason() or BEING_SOLVED
        except StoreUnavailable as error:
            return str(error)
        except JobFailed as error:
            message = f"{job.spec.title} could not be solved: {error}"
            raise Problem(ErrorCode.TABLE_FAILED, message) from None
