"""The connection to Redis, and its health. While Redis is down, nobody waits for it."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event, Lock, Thread

from redis import Redis, RedisCluster
from redis.exceptions import OutOfMemoryError, RedisClusterException, RedisError

from memory_oracle.logs import log
from memory_oracle.metrics import REDIS_ERRORS, REDIS_UP, REDIS_WIPES
from memory_oracle.storage.redis_url import RedisAddress
from memory_oracle.storage.store import StoreUnavailable

PREFIX = "memory-oracle:"
PROBE_SECONDS = 1.0
PROBE_KEPT_SECONDS = 300
DOWN, FULL, UP = "Redis cannot be reached", "Redis is full", "Redis is up"

_FAULTS = (RedisError, RedisClusterException, OSError)


class RedisLink:
    """After a fault only the probe talks to Redis, until it gets through again."""

    def __init__(self, address: RedisAddress, timeout: float) -> None:
        self._address = address
        self._timeout = timeout
        self._probe_key = f"{PREFIX}probe:{uuid.uuid4().hex}"
        self._client: Redis | None = None
        self._state: str | None = None
        self._lock = Lock()
        self._closed = Event()

    def open(self) -> None:
        self._probe()
        Thread(target=self._watch, name="redis-probe", daemon=True).start()

    def close(self) -> None:
        self._closed.set()

    @property
    def fault(self) -> str | None:
        return None if self._state == UP else self._state

    @contextmanager
    def client(self) -> Iterator[Redis]:
        client = self._client
        if client is None:
            raise StoreUnavailable(DOWN)
        try:
            yield client
        except OutOfMemoryError:
            REDIS_ERRORS.inc()
            raise StoreUnavailable(FULL) from None
        except _FAULTS as error:
            self._lost(error)
            raise StoreUnavailable(DOWN) from None

    def _watch(self) -> None:
        while not self._closed.wait(PROBE_SECONDS):
            self._probe()

    def _probe(self) -> None:
        try:
            # A fresh client also learns of a new master, or of a cluster's new shape.
            client = self._client or self._address.connect(self._timeout)
            if isinstance(client, RedisCluster):
                client.ping(target_nodes=RedisCluster.PRIMARIES)
            # A write, since a full or read-only Redis still answers PING.
            last_probe = client.set(self._probe_key, 1, ex=PROBE_KEPT_SECONDS, get=True)
        except OutOfMemoryError:
            REDIS_ERRORS.inc()
            self._enter(FULL, client)
        except _FAULTS as error:
            self._lost(error)
        else:
            if last_probe is None and self._state == UP:
                REDIS_WIPES.inc()
                log.warning("Redis has lost its data", redis=self._address.public_name)
            self._enter(UP, client)

    def _lost(self, error: Exception) -> None:
        REDIS_ERRORS.inc()
        cause = self._address.without_secrets(f"{type(error).__name__}: {error}")
        self._enter(DOWN, None, cause=cause[:200])

    def _enter(self, state: str, client: Redis | None, **details: str) -> None:
        with self._lock:
            self._client = client
            REDIS_UP.labels(self._address.topology).set(state == UP)
            if state != self._state:
                self._state = state
                report = log.info if state == UP else log.warning
                report(state, redis=self._address.public_name, **details)
