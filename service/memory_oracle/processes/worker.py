"""A worker: solves the common tables ahead, and does the jobs that front ends queue."""

import signal
import time
from collections import Counter, deque
from contextlib import closing, suppress
from functools import cache, partial
from threading import Event, Lock, Thread

from prometheus_client import start_http_server

from memory_oracle.base.errors import StartupError
from memory_oracle.base.logs import announce, log
from memory_oracle.base.metrics import PROCESS, QUEUE_LENGTH
from memory_oracle.base.settings import Settings
from memory_oracle.jobs.child import Child, ChildError, TimeLimits
from memory_oracle.jobs.children import Children
from memory_oracle.jobs.doorbell import Doorbell
from memory_oracle.jobs.housekeeping import Housekeeping
from memory_oracle.jobs.job import KINDS, QUEUES, Job, perform, read_job
from memory_oracle.jobs.queue import MAX_TRIES, MayStart, describe, report_failed_try
from memory_oracle.jobs.redis_consumer import Claim, RedisConsumer
from memory_oracle.jobs.redis_queue import RedisQueue
from memory_oracle.processes.ports import address, check_free
from memory_oracle.processes.wiring import open_redis
from memory_oracle.storage.redis_link import PROBE_SECONDS, RedisLink
from memory_oracle.storage.redis_store import RedisStore
from memory_oracle.storage.store import StoreUnavailable

REDIS_TIMEOUT_SECONDS = 5.0
"""Longer than a front end's: a big table takes a while to send, and the doorbell blocks."""


def work(settings: Settings) -> None:
    if settings.redis_url is None:
        raise StartupError("a worker needs Redis; give --redis-url or set MEMORY_ORACLE_REDIS_URL")
    PROCESS.labels("worker").set(1)
    url = settings.redis_url.get_secret_value()
    children = Children(TimeLimits.of(settings), settings.cache_dir.expanduser())
    with (
        open_redis(url, settings.redis_timeout_seconds, REDIS_TIMEOUT_SECONDS) as link,
        closing(children),
    ):
        worker = Worker(link, children, settings)
        for stop_signal in (signal.SIGTERM, signal.SIGINT):
            signal.signal(stop_signal, lambda *_: worker.stop())
        metrics_address = _serve_metrics(settings)
        announce("Memory Oracle is working.", f"  Metrics  http://{metrics_address}/metrics")
        worker.run()
    log.info("stopped")


def _serve_metrics(settings: Settings) -> str:
    port = settings.metrics_port
    try:
        check_free(settings.host, port, "--metrics-port")
    except StartupError:
        # A second worker on one machine should just start.
        if "metrics_port" in settings.model_fields_set:
            raise
        port = 0
        check_free(settings.host, port, "--metrics-port")
    server, _ = start_http_server(port, settings.host)
    return address(settings.host, server.server_port)


class Worker:
    """A thread for each child hands it jobs, and the main thread tells Redis that it is alive."""

    def __init__(self, link: RedisLink, children: Children, settings: Settings) -> None:
        self._children = children
        self._link = link
        self._store = RedisStore(link, settings.redis_table_bytes)
        self._consumer = RedisConsumer(link, settings.job_lease_seconds)
        queue = RedisQueue(link, settings.queue_length) if settings.precompute else None
        self._housekeeping = Housekeeping(link, self._store, self._consumer, queue)
        self._doorbell = Doorbell(link)
        self._grace_seconds = settings.grace_seconds
        self._idle_beat_seconds = min(3.0, settings.job_lease_seconds / 5)
        self._beat_seconds = min(1.0, self._idle_beat_seconds)
        self._stopping = Event()
        self._claims: dict[Child, Claim] = {}
        self._claim_lock = Lock()

    def stop(self) -> None:
        self._stopping.set()

    def run(self) -> None:
        threads = [
            Thread(target=self._take_jobs, args=(child,), name="jobs", daemon=True)
            for child in (self._children.kept, self._children.other)
        ]
        listener = Thread(target=self._doorbell.listen, args=(self._stopping,), daemon=True)
        for thread in (*threads, listener):
            thread.start()
        while all(map(Thread.is_alive, (*threads, listener))) and not self._stopping.is_set():
            self._stopping.wait(self._beat_seconds if self._beat() else self._idle_beat_seconds)
        if not self._stopping.is_set():
            raise SystemExit("a job thread died")
        give_up_at = time.monotonic() + self._grace_seconds
        self._doorbell.ring()
        for thread in threads:
            while thread.is_alive() and time.monotonic() < give_up_at:
                self._beat()
                thread.join(self._beat_seconds)

    def _beat(self) -> bool:
        """Returns whether there may be jobs to see to."""
        with suppress(StoreUnavailable):
            # First, since a full Redis refuses the heartbeat, and its jobs can still be done.
            if has_jobs := self._consumer.has_jobs():
                # A lease may have ended, or a table may no longer be awaited.
                self._doorbell.ring()
            lengths = self._consumer.lengths() if has_jobs else Counter()
            for kind in KINDS:
                QUEUE_LENGTH.labels(kind).set(lengths[kind])
            with self._claim_lock:
                alive_ms = int(4000 * self._idle_beat_seconds)
                self._consumer.heartbeat(list(self._claims.values()), alive_ms=alive_ms)
            if not self._stopping.is_set():
                self._housekeeping.do_if_due(has_jobs=has_jobs)
            return has_jobs
        return True

    def _take_jobs(self, child: Child) -> None:
        kept = self._children.kept
        turns = deque(name for name, kind in QUEUES.items() if child is not kept or kind == "table")
        while True:
            rings = self._doorbell.rings
            if self._stopping.is_set():
                return
            # The link reports a fault. A job in hand comes round again when its lease ends.
            with suppress(StoreUnavailable):
                may_start = MayStart.of(is_kept=child is kept, kept_is_busy=kept in self._claims)
                if claim := self._consumer.claim(turns, may_start):
                    self._handle(claim, child)
                    continue
            self._doorbell.wait(rings)

    def _handle(self, claim: Claim, child: Child) -> None:
        is_spent = claim.tries > MAX_TRIES
        cause = "the worker died, or lost Redis" if is_spent else self._try(claim, child)
        if cause is None:
            self._consumer.finish(claim)
        elif failure := report_failed_try(QUEUES[claim.queue], claim.name, claim.tries, cause):
            self._consumer.finish(claim, failure)
        else:
            self._consumer.release(claim)

    def _try(self, claim: Claim, child: Child) -> str | None:
        """Returns what went wrong, if anything did."""
        self._claims[child] = claim
        self._doorbell.ring()  # The other child may now take what was left to this one.
        try:
            job = read_job(claim.job)
            log.debug("job started", job=job.name, tries=claim.tries)
            self._perform(job, child)
        except Exception as error:
            if isinstance(error, StoreUnavailable) and self._stopping.is_set():
                raise
            return str(error) if isinstance(error, ChildError) else describe(error)
        finally:
            # No late heartbeat may renew a claim that is about to be released.
            with self._claim_lock:
                del self._claims[child]
        return None

    def _perform(self, job: Job, child: Child) -> None:
        """Keeps the result through an outage. Gives up only if a healthy Redis twice refuses it."""
        run = cache(partial(self._children.run, child, job))
        refused_while_up = False
        while True:
            try:
                perform(job, self._store, run)
                return
            except StoreUnavailable:
                if refused_while_up or self._stopping.wait(1.5 * PROBE_SECONDS):
                    raise
            refused_while_up = self._link.fault is None
            while self._link.fault and not self._stopping.wait(self._beat_seconds):
                pass
