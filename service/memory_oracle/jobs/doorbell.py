"""Tells a worker's threads when to look for a job, so that an idle worker need not keep asking."""

from contextlib import suppress
from threading import Condition, Event
from typing import Any

from memory_oracle.jobs.redis_queue import DOORBELL
from memory_oracle.storage.redis_link import RedisLink
from memory_oracle.storage.store import StoreUnavailable

BLOCK_SECONDS = 4
"""Below a worker's timeout for Redis."""
SECONDS_AFTER_A_FAULT = 1


class Doorbell:
    def __init__(self, link: RedisLink) -> None:
        self._link = link
        self._rung = Condition()
        self.rings = 0

    def ring(self) -> None:
        with self._rung:
            self.rings += 1
            self._rung.notify_all()

    def wait(self, rings: int) -> None:
        """Until it has rung more often than that."""
        with self._rung:
            self._rung.wait_for(lambda: self.rings > rings)

    def listen(self, stopping: Event) -> None:
        """Rings whenever a front end has queued a job."""
        last = b"0"
        while not stopping.is_set():
            with suppress(StoreUnavailable), self._link.client() as redis:
                streams: Any = redis.xread({DOORBELL: last}, block=1000 * BLOCK_SECONDS)
                for _, entries in streams or ():
                    last = entries[-1][0]
                    self.ring()
                continue
            # The Redis that comes back may be another, with a clock of its own.
            last = b"0"
            stopping.wait(SECONDS_AFTER_A_FAULT)
