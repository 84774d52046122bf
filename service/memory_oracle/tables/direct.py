"""Tables for a command that can wait: a slow one is solved here, and kept in the cache folder."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import cache

from memory_oracle.jobs.job import TableJob
from memory_oracle.storage.disk import DiskStore
from memory_solver.analysis.solvers import is_slow, solve
from memory_solver.models.tables import Progress, Table, Tables, TableSpec


def direct_tables(
    store: DiskStore, showing: Callable[[str], AbstractContextManager[Progress]]
) -> Tables:
    @cache
    def table(spec: TableSpec) -> Table:
        if not is_slow(spec):
            return solve(spec)
        job = TableJob(spec=spec)
        with store.locked(job.name):
            if stored := store.read(job.name, job.decode):
                return stored
            with showing(f"Solving {spec.name}, once") as progress:
                payload = job.run(progress)
            store.write(job.name, payload)
            return job.decode(payload)

    return table
