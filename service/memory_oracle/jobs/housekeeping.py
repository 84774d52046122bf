"""What a worker does now and then, apart from jobs. A hosted Redis bills every command."""

from functools import cache
from time import monotonic

from memory_oracle.base.logs import log
from memory_oracle.jobs.precompute import missing_tables, precompute_tables
from memory_oracle.jobs.queue import Queue
from memory_oracle.jobs.redis_consumer import RedisConsumer
from memory_oracle.storage.redis_link import RedisLink
from memory_oracle.storage.redis_store import RedisStore

SECONDS_APART = 300.0
SECONDS_APART_AFTER_JOBS = 5.0
SECONDS_BETWEEN_PRECOMPUTING = 6 * 3600.0
"""In a Redis that is too small for them, the tables would push each other out for ever."""


class Housekeeping:
    def __init__(
        self, link: RedisLink, store: RedisStore, consumer: RedisConsumer, queue: Queue | None
    ) -> None:
        """Without a `queue`, no tables are solved ahead."""
        self._link, self._store, self._consumer, self._queue = link, store, consumer, queue
        self._protect_old_records_once = cache(store.protect_old_records)
        self._done_at = self._precomputed_at = -float("inf")
        self._wipes = 0
        self._saw_jobs = self._has_warned = False

    def do_if_due(self, *, has_jobs: bool) -> None:
        self._saw_jobs |= has_jobs
        if self._wipes != self._link.wipes:
            self._wipes, self._done_at = self._link.wipes, -float("inf")
            self._precomputed_at = self._done_at
        apart = SECONDS_APART_AFTER_JOBS if self._saw_jobs and not has_jobs else SECONDS_APART
        if monotonic() - self._done_at >= apart:
            self._consumer.forget_dead_workers()
            self._store.drop_expired_records()
            self._protect_old_records_once()
            self._done_at, self._saw_jobs = monotonic(), has_jobs
            if self._queue:
                self._look_after_tables(self._queue, has_jobs=has_jobs)

    def _look_after_tables(self, queue: Queue, *, has_jobs: bool) -> None:
        if monotonic() - self._precomputed_at >= SECONDS_BETWEEN_PRECOMPUTING:
            precompute_tables(self._store, queue)
            self._precomputed_at, self._saw_jobs, self._has_warned = monotonic(), True, False
        elif not (has_jobs or self._has_warned) and (missing := missing_tables(self._store)):
            self._has_warned = True
            cure = "give it a maxmemory of 512mb, or set MEMORY_ORACLE_PRECOMPUTE=false"
            log.warning(f"Redis has not kept the tables solved ahead; {cure}", missing=len(missing))
