"""A worker: solves the common tables ahead, and does the jobs that front ends queue."""

import signal
import time
from contextlib import closing, suppress
from functools import cache, partial
from threading import Event, Lock, Thread

from prometheus_client import start_http_server

from memory_oracle.base.errors import StartupError
from memory_oracle.base.logs import announce, log
from memory_oracle.base.metrics import PROCESS, QUEUE_LENGTH
from memory_oracle.base.settings import Settings
from memory_oracle.jobs.child import Child, ChildError, TimeLimits
from memory_oracle.jobs.job import QUEUES, Job, perform, read_job
from memory_oracle.jobs.precompute import precompute_tables
from memory_oracle.jobs.queue import MAX_TRIES, describe, report_failed_try
from memory_oracle.jobs.redis_consumer import Claim, RedisConsumer
from memory_oracle.jobs.redis_queue import RedisQueue
from memory_oracle.processes.ports import address, check_free
from memory_oracle.processes.wiring import open_redis
from memory_oracle.storage.redis_link import PROBE_SECONDS, RedisLink
from memory_oracle.storage.redis_store import RedisStore
from memory_oracle.storage.store import StoreUnavailable

REDIS_TIMEOUT_SECONDS = 5.0
"""Longer than a front end's: nobody is waiting, and a big table takes a while to send."""
HOUSEKEEPING_SECONDS = 5.0


def work(settings: Settings) -> None:
    if settings.redis_url is None:
        raise StartupError("a worker needs Redis; give --redis-url or set MEMORY_ORACLE_REDIS_URL")
    PROCESS.labels("worker").set(1)
    timeout = max(settings.redis_timeout_seconds, REDIS_TIMEOUT_SECONDS)
    url = settings.redis_url.get_secret_value()
    child = Child(TimeLimits.of(settings), settings.cache_dir.expanduser())
    with open_redis(url, timeout) as link, closing(child):
        worker = Worker(link, child, settings)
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
    """One thread hands jobs to the child, while the main thread tells Redis that it is alive."""

    def __init__(self, link: RedisLink, child: Child, settings: Settings) -> None:
        self._child = child
        self._link = link
        self._store = RedisStore(link, settings.redis_table_bytes)
        self._queue = RedisQueue(link, settings.queue_length)
        self._consumer = RedisConsumer(link, settings.job_lease_seconds)
        self._precompute = settings.precompute
        self._grace_seconds = settings.grace_seconds
        self._beat_seconds = min(1.0, settings.job_lease_seconds / 5)
        self._stopping = Event()
        self._claim: Claim | None = None
        self._claim_lock = Lock()

    def stop(self) -> None:
        self._stopping.set()

    def run(self) -> None:
        jobs = Thread(target=self._take_jobs, name="jobs", daemon=True)
        jobs.start()
        give_up_at = float("inf")
        while jobs.is_alive() and time.monotonic() < give_up_at:
            with suppress(StoreUnavailable), self._claim_lock:
                self._consumer.heartbeat(self._claim, alive_ms=int(4000 * self._beat_seconds))
                for kind, length in self._consumer.lengths().items():
                    QUEUE_LENGTH.labels(kind).set(length)
            jobs.join(self._beat_seconds)
            if self._stopping.is_set():
                give_up_at = min(give_up_at, time.monotonic() + self._grace_seconds)
        if not self._stopping.is_set():
            raise SystemExit("the job thread died")

    def _take_jobs(self) -> None:
        housekeeping_at = 0.0
        protect_old_records_once = cache(self._store.protect_old_records)
        while not self._stopping.is_set():
            try:
                if claim := self._consumer.claim():
                    self._handle(claim)
                if time.monotonic() >= housekeeping_at:
                    housekeeping_at = time.monotonic() + HOUSEKEEPING_SECONDS
                    self._consumer.forget_dead_workers()
                    self._store.drop_expired_records()
                    protect_old_records_once()
                    if self._precompute:
                        precompute_tables(self._store, self._queue)
            except StoreUnavailable:
                # The link has said so. A job in hand comes round again when its lease ends.
                self._stopping.wait(self._beat_seconds)

    def _handle(self, claim: Claim) -> None:
        cause = "the worker died, or lost Redis" if claim.tries > MAX_TRIES else self._try(claim)
        if cause is None:
            self._consumer.finish(claim)
        elif failure := report_failed_try(QUEUES[claim.queue], claim.name, claim.tries, cause):
            self._consumer.finish(claim, failure)
        else:
            self._consumer.release(claim)

    def _try(self, claim: Claim) -> str | None:
        """Returns what went wrong, if anything did."""
        self._claim = claim
        try:
            job = read_job(claim.job)
            log.debug("job started", job=job.name, tries=claim.tries)
            self._perform(job)
        except Exception as error:
            if isinstance(error, StoreUnavailable) and self._stopping.is_set():
                raise
            return str(error) if isinstance(error, ChildError) else describe(error)
        finally:
            # No late heartbeat may renew a claim that is about to be released.
            with self._claim_lock:
                self._claim = None
        return None

    def _perform(self, job: Job) -> None:
        """Keeps the result through an outage. Gives up only if a healthy Redis twice refuses it."""
        run = cache(partial(self._child.run, job))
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
