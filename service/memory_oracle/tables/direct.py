"""Tables for a command that can wait: a slow one is solved here, and kept in the cache folder."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import cache
from typing import Any

from memory_oracle.jobs.job import TableJob
from memory_oracle.storage.disk import DiskStore
from memory_oracle.storage.locks import solving
from memory_solver.models.registry import solve
from memory_solver.models.spec import Cost, Progress, Spec, Tables


def direct_tables(
    store: DiskStore, showing: Callable[[str], AbstractContextManager[Progress]]
) -> Tables:
    @cache
    def table(spec: Spec[Any]) -> Any:
        if spec.cost is not Cost.SLOW:
            return solve(spec)
        job = TableJob(spec=spec)
        with solving(store.folder, job.name):
            if stored := store.read(job.name, job.decode):
                return stored
            with showing(f"Working out {spec.title}, once") as progress:
                payload = job.run(progress)
            store.write(job.name, payload)
            return job.decode(payload)

    return table
