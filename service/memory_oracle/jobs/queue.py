"""What a front end needs of a queue, and the policy that both queues follow.

A job cannot be interrupted, and a single game can take many seconds. So one child is kept for the
tables that someone is waiting for, and the others do the rest.
"""

from collections.abc import Sequence
from enum import Flag
from typing import Protocol

from memory_oracle.base.errors import ErrorCode, Problem
from memory_oracle.base.logs import log
from memory_oracle.base.metrics import JOBS
from memory_oracle.jobs.job import Job

MAX_TRIES = 3
FAILURE_SECONDS = 300
"""How long a job that gave up is refused, before it may be tried again."""
DISTANCE_IF_NOT_URGENT = 1000
AWAITED_SECONDS = 1.0
"""A front end orders a table again and again while someone waits. It is awaited for this long."""


class MayStart(Flag):
    """The jobs that a child may start."""

    AWAITED = 1
    REST = 2

    @classmethod
    def of(cls, *, is_kept: bool, kept_is_busy: bool) -> "MayStart":
        """The kept child has the first choice, which also keeps its compiled code loaded."""
        if is_kept:
            return cls.AWAITED
        return cls.AWAITED | cls.REST if kept_is_busy else cls.REST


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

    An awaited table has the distance 0, and minus the time as its place. So it goes before all
    those that are no longer asked for.
    """
    first = int(jobs[0].kind == "games") if urgent else DISTANCE_IF_NOT_URGENT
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
