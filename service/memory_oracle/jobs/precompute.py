"""The tables that are solved before anyone asks."""

from contextlib import suppress

from memory_oracle.base.errors import Problem
from memory_oracle.jobs.job import TableJob
from memory_oracle.jobs.queue import JobFailed, Queue
from memory_oracle.storage.store import Store
from memory_solver import Objective
from memory_solver.models.fours.layout import MAX_KEYS
from memory_solver.models.fours.model import FoursSpec
from memory_solver.models.pairs.model import MAX_PAIRS, SMALL, pair_spec

PRECOMPUTED_CAPACITIES = (None, *range(3, 10))
PRECOMPUTED_TABLES = [
    *(pair_spec(SMALL, m) for m in PRECOMPUTED_CAPACITIES),
    *(FoursSpec(Objective.MARGIN, m or MAX_KEYS) for m in PRECOMPUTED_CAPACITIES),
    # What level 10 plays by.
    pair_spec(SMALL, None, Objective.WIN),
    FoursSpec(Objective.WIN),
    *(pair_spec(MAX_PAIRS, m) for m in PRECOMPUTED_CAPACITIES),
]


def precompute_tables(store: Store, queue: Queue) -> None:
    """They go through the queue, so that several workers share them and none is solved twice."""
    for job in missing_tables(store):
        with suppress(JobFailed, Problem):
            queue.submit([job], urgent=False)


def missing_tables(store: Store) -> list[TableJob]:
    jobs = (TableJob(spec=spec) for spec in PRECOMPUTED_TABLES)
    return [job for job in jobs if not store.has(job.name)]
