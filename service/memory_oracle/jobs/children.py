"""A worker's two children, which share its memory.

Any job fits alone, but two large ones do not. Then the later one gives way, and starts again.
"""

import os
from pathlib import Path
from threading import Event, Thread

from memory_oracle.jobs.child import Child, GaveWay, TimeLimits, resident_bytes
from memory_oracle.jobs.job import Job

MOST_BYTES = 680 * 2**20
"""For the worker and both. That leaves room below 800 MiB for growth between two looks."""
LOOK_SECONDS = 0.02


class Children:
    def __init__(self, limits: TimeLimits, cache_dir: Path) -> None:
        self.kept, self.other = Child(limits, cache_dir), Child(limits, cache_dir)
        self._working: dict[Child, Event] = {}
        """With the end of each one's job. The earlier job comes first."""
        self._closed = Event()
        Thread(target=self._watch, name="memory", daemon=True).start()

    def run(self, child: Child, job: Job) -> bytes:
        self._working[child] = Event()
        try:
            while True:
                try:
                    return child.run(job)
                except GaveWay:
                    (first, finished), *_ = self._working.copy().items()
                    if first is not child:
                        finished.wait()
        finally:
            self._working.pop(child).set()

    def close(self) -> None:
        self._closed.set()
        self.kept.close()
        self.other.close()

    def _watch(self) -> None:
        while not self._closed.wait(LOOK_SECONDS):
            sizes = self.kept.resident_bytes, self.other.resident_bytes
            if all(sizes) and sum(sizes) + resident_bytes(os.getpid()) > MOST_BYTES:
                first = next(iter(self._working.copy()), self.kept)
                (self.other if first is self.kept else self.kept).give_way()
