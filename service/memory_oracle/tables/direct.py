"""Tables for a command that can wait: a slow one is solved here, and kept in the cache folder."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import cache, partial

from memory_oracle.jobs.job import TableJob, perform
from memory_oracle.storage.disk import DiskStore
from memory_oracle.storage.table_format import decode_table
from memory_solver.catalog import solve
from memory_solver.tables import Progress, Table, Tables, TableSpec


def direct_tables(
    store: DiskStore, showing: Callable[[str], AbstractContextManager[Progress]]
) -> Tables:
    def run(job: TableJob) -> bytes:
        with showing(f"Solving {job.spec.name}, once") as progress:
            return job.run(progress)

    @cache
    def table(spec: TableSpec) -> Table:
        if not spec.slow:
            return solve(spec)
        job = TableJob(spec=spec)
        with store.locked(job.name):
            return decode_table(spec, perform(job, store, partial(run, job)))

    return table
