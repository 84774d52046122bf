"""A job turns its own description into one stored payload, so doing it twice is harmless."""

from collections.abc import Callable
from typing import Literal

from pydantic import BaseModel, TypeAdapter

from memory_oracle.logs import log
from memory_oracle.metrics import JOBS, SOLVE_SECONDS
from memory_oracle.storage.store import Store
from memory_oracle.storage.table_format import encode_table, table_name
from memory_solver.catalog import solve
from memory_solver.tables import Progress, TableSpec, no_progress

KINDS = ("table",)
"""In order of urgency."""

for _kind in KINDS:
    JOBS.labels(_kind, "failed")  # An alert sees the first failure only if it rises from 0.


class TableJob(BaseModel, frozen=True):
    kind: Literal["table"] = "table"
    spec: TableSpec

    @property
    def name(self) -> str:
        return table_name(self.spec)

    def run(self, progress: Progress = no_progress) -> bytes:
        return encode_table(solve(self.spec, progress))


Job = TableJob
read_job: Callable[[bytes], Job] = TypeAdapter(Job).validate_json


def perform(job: Job, store: Store, run: Callable[[], bytes]) -> bytes:
    """Stores what `run` gives for this job, unless someone else already has."""
    payload = store.read(job.name)
    if payload is not None:
        JOBS.labels(job.kind, "skipped").inc()
        return payload
    with SOLVE_SECONDS.labels(job.spec.model, job.spec.objective).time():
        payload = run()
    store.write(job.name, payload)
    JOBS.labels(job.kind, "done").inc()
    log.info("job done", job=job.name, bytes=len(payload))
    return payload
