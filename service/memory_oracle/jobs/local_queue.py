"""The queue without Redis: jobs wait in this process and run in its children."""

from collections.abc import Sequence
from contextlib import closing, nullcontext
from functools import partial
from threading import Condition, Thread
from time import time

from cachetools import TTLCache

from memory_oracle.base.metrics import QUEUE_LENGTH
from memory_oracle.jobs.child import Child, ChildError, TimeLimits
from memory_oracle.jobs.job import KINDS, QUEUES, Job, perform
from memory_oracle.jobs.queue import (
    AWAITED_SECONDS,
    FAILURE_SECONDS,
    JobFailed,
    MayStart,
    distances_from_front,
    queue_full,
    report_failed_try,
)
from memory_oracle.storage.disk import DiskStore
from memory_oracle.storage.locks import solving

IDLE_SECONDS = 5.0
"""A child with nothing to do for this long exits, and gives its memory back."""


class _OneQueue:
    """The unfinished jobs of one queue. The waiting job with the lowest place goes next."""

    def __init__(self) -> None:
        self.unfinished: dict[str, Job] = {}
        self._places: dict[str, float] = {}
        self._front = 0.0

    def add(self, job: Job, distance: int) -> None:
        """A job that is waiting already can only move forward."""
        place = self._front + distance if distance else -time()
        if job.name in self._places or job.name not in self.unfinished:
            self._places[job.name] = min(place, self._places.get(job.name, place))
            self.unfinished[job.name] = job

    def take(self, may_start: MayStart) -> Job | None:
        if not self._places:
            return None
        _, name = min((place, name) for name, place in self._places.items())
        is_awaited = time() + self._places[name] < AWAITED_SECONDS
        if (MayStart.AWAITED if is_awaited else MayStart.REST) not in may_start:
            return None
        place = self._places.pop(name)
        self._front = max(0, min(place, self._front + 1)) if self._places else 0
        return self.unfinished[name]


class LocalQueue:
    def __init__(self, store: DiskStore, limit: int, children: int, times: TimeLimits) -> None:
        self._store = store
        self._limit = limit
        self._most_children = children
        self._times = times
        self._changed = Condition()
        self._queues = {name: _OneQueue() for name in QUEUES}
        """The queue whose turn it is comes first."""
        self._failures: TTLCache[str, str] = TTLCache(limit, FAILURE_SECONDS)
        self._children: set[Child] = set()
        self._kept: Child | None = None
        """The one among them for awaited tables."""
        self._busy: set[Child] = set()
        self._closed = False
        for kind in KINDS:
            QUEUE_LENGTH.labels(kind).set_function(partial(self._length, kind))

    def submit(self, jobs: Sequence[Job], *, urgent: bool = True) -> None:
        with self._changed:
            queue = self._queues[jobs[0].queue]
            for job in jobs:
                if reason := self._failures.get(job.name):
                    raise JobFailed(reason)
            fresh = [job for job in jobs if job.name not in queue.unfinished]
            if len(queue.unfinished) + len(fresh) > self._limit:
                raise queue_full(self._limit, len(jobs))
            for job, distance in zip(jobs, distances_from_front(jobs, urgent=urgent), strict=True):
                queue.add(job, distance)
            unfinished = sum(len(each.unfinished) for each in self._queues.values())
            if not self._closed:
                self._kept = self._kept or self._new_child()
                while len(self._children) <= min(self._most_children, unfinished):
                    self._new_child()
            self._changed.notify_all()

    def delay_reason(self) -> str | None:
        return None

    def close(self) -> None:
        with self._changed:
            self._closed = True
            for child in self._children:
                child.close()
            self._changed.notify_all()

    def _length(self, kind: str) -> int:
        with self._changed:
            return sum(
                len(self._queues[name].unfinished) for name in QUEUES if QUEUES[name] == kind
            )

    def _new_child(self) -> Child:
        child = Child(self._times, self._store.folder)
        self._children.add(child)
        Thread(target=self._work, args=(child,), name="job-runner", daemon=True).start()
        return child

    def _work(self, child: Child) -> None:
        with closing(child):
            while job := self._next(child):
                failure = self._try(job, child)
                with self._changed:
                    del self._queues[job.queue].unfinished[job.name]
                    self._busy.remove(child)
                    if failure:
                        self._failures[job.name] = failure

    def _next(self, child: Child) -> Job | None:
        """The job whose turn it is. With none, this child retires."""
        with self._changed:
            job = self._changed.wait_for(lambda: self._closed or self._take(child), IDLE_SECONDS)
            if isinstance(job, Job):
                return job
            self._children.remove(child)
            if child is self._kept:
                self._kept = None
            return None

    def _take(self, child: Child) -> Job | None:
        may_start = MayStart.of(is_kept=child is self._kept, kept_is_busy=self._kept in self._busy)
        for queue in self._queues.values():
            if job := queue.take(may_start):
                self._queues[job.queue] = self._queues.pop(job.queue)
                self._busy.add(child)
                self._changed.notify_all()  # The others may now take what was left to this one.
                return job
        return None

    def _try(self, job: Job, child: Child) -> str | None:
        """Returns why the job gave up, if it did."""
        tries, failure = 0, None
        while not failure:
            tries += 1
            try:
                # A batch is not worth a lock: playing one twice costs little.
                lock = solving(self._store.folder, job.name)
                with lock if job.kind == "table" else nullcontext():
                    perform(job, self._store, partial(child.run, job))
                break
            except (ChildError, OSError) as error:
                if self._closed:
                    break
                failure = report_failed_try(job.kind, job.name, tries, str(error))
        return failure
