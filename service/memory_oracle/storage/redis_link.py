"""The connection to Redis, and its health. While Redis is down, nobody waits for it."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event, Lock, Thread
from typing import cast

from redis import Redis
from redis.exceptions import OutOfMemoryError, RedisClusterException, RedisError

from memory_oracle.base.logs import log
from memory_oracle.base.metrics import REDIS_ERRORS, REDIS_EVICTED, REDIS_UP, REDIS_WIPES
from memory_oracle.storage import redis_survey
from memory_oracle.storage.redis_url import RedisAddress
from memory_oracle.storage.store import StoreUnavailable

PREFIX = "memory-oracle:"
PROBE_SECONDS = 1.0
MARKER = f"{PREFIX}marker"
"""Holds a random value, and has no expiry, so it is never evicted. A new value means a wipe."""
_HINTS = {"Cluster mode is not enabled": "standalone", "not allowed in cluster mode": "cluster"}
DOWN, FULL, UP = "Redis cannot be reached", "Redis is full", "Redis is up"

_FAULTS = (RedisError, RedisClusterException, OSError)


class RedisLink:
    """After a fault only the probe talks to Redis, until it gets through again."""

    def __init__(self, address: RedisAddress, timeout: float) -> None:
        self._address = address
        self._timeout = timeout
        self._learned_nodes: list[tuple[str, int]] = []
        self._markers: dict[str, bytes] = {}
        self._wrong_scheme: str | None = None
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
            client = self._client or self._connect()
            self._learned_nodes = redis_survey.other_nodes(client) or self._learned_nodes
            REDIS_EVICTED.set(redis_survey.evicted_keys(client))
            self._check_markers(client)
        except OutOfMemoryError:
            REDIS_ERRORS.inc()
            self._enter(FULL, client)
        except _FAULTS as error:
            self._lost(error)
        else:
            self._enter(UP, client)

    def _connect(self) -> Redis:
        """A fresh client also learns of a new master, or of a cluster's new shape."""
        client = self._address.connect(self._timeout, self._learned_nodes)
        if self._address.topology == "single":
            self._warn_of_scheme(redis_survey.wrong_scheme(client))
        return client

    def _check_markers(self, client: Redis) -> None:
        """It is a write, since a full or read-only Redis still answers PING."""
        markers = {}
        for key in redis_survey.one_key_per_node(client, MARKER):
            fresh = uuid.uuid4().hex.encode()
            markers[key] = cast(bytes | None, client.set(key, fresh, nx=True, get=True)) or fresh
        if any(self._markers.get(key, value) != value for key, value in markers.items()):
            REDIS_WIPES.inc()
            log.warning("Redis has lost its data", redis=self._address.public_name)
        self._markers = markers

    def _lost(self, error: Exception) -> None:
        REDIS_ERRORS.inc()
        cause = self._address.without_secrets(f"{type(error).__name__}: {error}")
        for words, mode in _HINTS.items():
            if words in cause:
                self._warn_of_scheme(redis_survey.scheme_hint(mode))
        self._enter(DOWN, None, cause=cause[:200])

    def _warn_of_scheme(self, hint: str | None) -> None:
        if hint and hint != self._wrong_scheme:
            self._wrong_scheme = hint
            log.error(hint, redis=self._address.public_name)

    def _enter(self, state: str, client: Redis | None, **details: str) -> None:
        with self._lock:
            self._client = client
            REDIS_UP.labels(self._address.topology).set(state == UP)
            if state != self._state:
                self._state = state
                report = log.info if state == UP else log.warning
                report(state, redis=self._address.public_name, **details)
