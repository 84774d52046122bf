"""The queue without Redis: jobs wait in this process and run in its children."""

import os
import sys
from collections import deque
from collections.abc import Sequence
from contextlib import nullcontext
from functools import partial
from threading import Condition, Thread, current_thread

from cachetools import TTLCache

from memory_oracle.jobs.child import Child, ChildError
from memory_oracle.jobs.job import KINDS, Job, perform
from memory_oracle.jobs.queue import FAILURE_SECONDS, JobFailed, queue_full, report_failed_try
from memory_oracle.metrics import QUEUE_LENGTH
from memory_oracle.storage.disk import DiskStore

IDLE_SECONDS = 5.0
"""A child with nothing to do for this long exits, and gives its memory back."""


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


class LocalQueue:
    def __init__(self, store: DiskStore, limit: int, children: int) -> None:
        self._store = store
        self._most_children = children
        self._limit = limit
        self._changed = Condition()
        self._waiting: dict[str, deque[Job]] = {kind: deque() for kind in KINDS}
        self._unfinished: dict[str, set[str]] = {kind: set() for kind in KINDS}
        self._failures: TTLCache[str, str] = TTLCache(limit, FAILURE_SECONDS)
        self._runners: dict[Thread, Child | None] = {}
        self._closed = False
        for kind, names in self._unfinished.items():
            QUEUE_LENGTH.labels(kind).set_function(names.__len__)

    def submit(self, jobs: Sequence[Job]) -> None:
        kind = jobs[0].kind
        with self._changed:
            for job in jobs:
                if reason := self._failures.get(job.name):
                    raise JobFailed(reason)
            fresh = [job for job in jobs if job.name not in self._unfinished[kind]]
            if len(self._unfinished[kind]) + len(fresh) > self._limit:
                raise queue_full(self._limit, len(jobs))
            self._waiting[kind] += fresh
            self._unfinished[kind].update(job.name for job in fresh)
            wanted = min(self._most_children, sum(map(len, self._unfinished.values())))
            while len(self._runners) < wanted and not self._closed:
                runner = Thread(target=self._work, name="job-runner", daemon=True)
                self._runners[runner] = None
                runner.start()
            self._changed.notify_all()

    def obstacle(self) -> str | None:
        return None

    def close(self) -> None:
        with self._changed:
            self._closed = True
            for runner in self._runners:
                self._end_child(runner)
            self._changed.notify_all()

    def _work(self) -> None:
        while job := self._next():
            failure = self._try(job)
            with self._changed:
                self._unfinished[job.kind].discard(job.name)
                if failure:
                    self._failures[job.name] = failure

    def _next(self) -> Job | None:
        """The most urgent job. With none, this runner retires."""
        with self._changed:
            queues = self._waiting.values()
            self._changed.wait_for(lambda: self._closed or any(queues), IDLE_SECONDS)
            if any(queues) and not self._closed:
                return next(filter(None, queues)).popleft()
            self._end_child(current_thread())
            del self._runners[current_thread()]
            return None

    def _try(self, job: Job) -> str | None:
        """Returns why the job gave up, if it did."""
        tries, failure = 0, None
        while not failure:
            tries += 1
            try:
                # A batch is not worth a lock file: playing one twice costs little.
                with self._store.locked(job.name) if job.kind == "table" else nullcontext():
                    perform(job, self._store, partial(self._run_in_child, job))
                break
            except (ChildError, OSError) as error:
                with self._changed:
                    if self._closed:
                        break
                    self._end_child(current_thread())
                failure = report_failed_try(job.kind, job.name, tries, str(error))
        return failure

    def _run_in_child(self, job: Job) -> bytes:
        runner = current_thread()
        with self._changed:
            if self._closed:
                raise ChildError("the server is stopping")
            child = self._runners[runner] = self._runners[runner] or Child()
        with job.timed():
            return child.run(job)

    def _end_child(self, runner: Thread) -> None:
        if child := self._runners[runner]:
            child.kill()
        self._runners[runner] = None
