"""What a front end needs of a queue, and the policy that both queues follow."""

from collections.abc import Sequence
from typing import Protocol

from memory_oracle.base.errors import ErrorCode, Problem
from memory_oracle.base.logs import log
from memory_oracle.base.metrics import JOBS
from memory_oracle.jobs.job import Job

MAX_TRIES = 3
FAILURE_SECONDS = 300
"""How long a job that gave up is refused, before it may be tried again."""
DISTANCE_IF_NOT_URGENT = 1000


class JobFailed(Exception):
    """The job gave up. The message says why."""


class Queue(Protocol):
    def submit(self, jobs: Sequence[Job], *, urgent: bool = True) -> None:
        """Adds those of these jobs, all of one queue, that are not yet waiting or running.

        Adds none, and raises, if they do not all fit or one of them has just given up.
        """

    def delay_reason(self) -> str | None:
        """Why jobs are not being done, if they are not."""


def distances_from_front(jobs: Sequence[Job], *, urgent: bool) -> range:
    """How far from the front of their queue these jobs join it. They do not join at its end.

    Several jobs can share a place. So a simulation's first batch goes beside the next batch of
    every other simulation, and they take turns. Tables that nobody has asked for go far behind.
    """
    first = 1 if urgent else DISTANCE_IF_NOT_URGENT
    return range(first, first + len(jobs))


def queue_full(limit: int, wanted: int) -> Problem:
    cure = "try again shortly" if wanted <= limit else "ask for fewer games"
    return Problem(ErrorCode.QUEUE_FULL, f"the job queue holds at most {limit} jobs; {cure}")


def report_failed_try(kind: str, name: str, tries: int, cause: str) -> str | None:
    """Counts and logs it. Returns the reason to record if that was the job's last try."""
    last = tries >= MAX_TRIES
    JOBS.labels(kind, "failed" if last else "retried").inc()
    report = log.error if last else log.warning
    report("job gave up" if last else "job will be tried again", job=name, tries=tries, cause=cause)
    return f"it failed {MAX_TRIES} times, last with: {cause}" if last else None


def describe(error: Exception) -> str:
    return f"{type(error).__name__}: {error}"[:300]
