"""The connection to Redis, and its health. While Redis is down, nobody waits for it."""

import math
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event, Lock, Thread
from typing import cast

from redis import Redis
from redis.exceptions import (
    NoPermissionError,
    OutOfMemoryError,
    RedisClusterException,
    RedisError,
    ResponseError,
)

from memory_oracle.base.logs import log
from memory_oracle.base.metrics import REDIS_ERRORS, REDIS_EVICTED, REDIS_UP, REDIS_WIPES
from memory_oracle.storage import redis_survey
from memory_oracle.storage.redis_url import RedisAddress
from memory_oracle.storage.store import StoreUnavailable

PREFIX = "memory-oracle:"
PROBE_SECONDS, PROBE_SECONDS_WHILE_UP = 1.0, 3.0
"""A hosted Redis bills every command, so a healthy one is probed less often. This is per node."""
SECONDS_DOWN_AFTER_A_DENIAL = 10
"""The probe cannot try every command, so it does not know when a denied one is granted."""
MARKER = f"{PREFIX}marker"
"""Holds a random value, and has no expiry, so it is never evicted. A new value means a wipe."""
_HINTS = {"Cluster mode is not enabled": "standalone", "not allowed in cluster mode": "cluster"}
DOWN, FULL, UP = "Redis cannot be reached", "Redis is full", "Redis is up"
TOO_OLD = "Redis is too old; version 7 or later is needed"
DENIED = "Redis refuses a command; grant its user +@all -@dangerous +info, with scripting"

MOST_CURES = 20

_FAULTS = (RedisError, RedisClusterException, OSError)


def _is_denial(error: Exception) -> bool:
    """By an access list, also within a script, or because the command has been taken away."""
    words = ("can't run this command", "acl failure", "unknown command 'eval'")
    is_said = isinstance(error, ResponseError) and any(w in str(error).lower() for w in words)
    return is_said or isinstance(error, NoPermissionError)


class RedisLink:
    """After a fault only the probe talks to Redis, until it gets through again."""

    def __init__(self, address: RedisAddress, timeout: float) -> None:
        self._address = address
        self._timeout = timeout
        self._learned_nodes: list[tuple[str, int]] = []
        self._markers: dict[str, bytes] = {}
        self._errors_logged: set[str] = set()
        self.wipes = 0
        """How often Redis has been found emptied."""
        self._client: Redis | None = None
        self._state: str | None = None
        self._lock = Lock()
        self._closed = False
        self._denied_at = -math.inf
        self._in_doubt = Event()

    def open(self) -> None:
        self._probe()
        Thread(target=self._watch, name="redis-probe", daemon=True).start()

    def close(self) -> None:
        self._closed = True
        self._in_doubt.set()

    @property
    def fault(self) -> str | None:
        return None if self._state == UP else self._state

    @contextmanager
    def client(self) -> Iterator[Redis]:
        client = self._client
        if client is None:
            raise StoreUnavailable(self.fault or DOWN)
        try:
            yield client
        except OutOfMemoryError:
            REDIS_ERRORS.inc()
            self._in_doubt.set()
            raise StoreUnavailable(FULL) from None
        except _FAULTS as error:
            self._in_doubt.set()
            if _is_denial(error):  # The connection is sound, and another command may work.
                REDIS_ERRORS.inc()
                self._denied_at = time.monotonic()
                self._log_once(f"{DENIED}: {self._cause(error)}")
                raise StoreUnavailable(DENIED) from None
            self._lost(error)
            raise StoreUnavailable(DOWN) from None

    def _watch(self) -> None:
        while not self._closed:
            time.sleep(PROBE_SECONDS)
            if not self.fault:
                self._in_doubt.wait(PROBE_SECONDS_WHILE_UP * len(self._markers) - PROBE_SECONDS)
            self._in_doubt.clear()
            if not self._closed:
                self._probe()

    def _probe(self) -> None:
        client = self._client
        try:
            client = client or self._connect()
            self._learned_nodes = redis_survey.other_nodes(client) or self._learned_nodes
            REDIS_EVICTED.set(redis_survey.evicted_keys(client))
            self._check_markers(client)
            if self._state != UP:
                client.eval("return 1", 1, MARKER)
        except OutOfMemoryError:
            REDIS_ERRORS.inc()
            self._enter(FULL, client)
        except _FAULTS as error:
            if _is_denial(error):
                REDIS_ERRORS.inc()
                self._enter(DENIED, client, cause=self._cause(error))
            else:
                # Before version 7, the probe's SET cannot have both NX and GET.
                self._lost(error, TOO_OLD if str(error) == "syntax error" else DOWN)
        else:
            self._enter(UP, client)

    def _connect(self) -> Redis:
        """A fresh client also learns of a new master, or of a cluster's new shape."""
        client = self._address.connect(self._timeout, self._learned_nodes)
        if self._address.topology == "single":
            self._log_once(redis_survey.wrong_scheme(client))
        return client

    def _check_markers(self, client: Redis) -> None:
        """It is a write, since a full or read-only Redis still answers PING."""
        markers = {}
        for key in redis_survey.one_key_per_node(client, MARKER):
            fresh = uuid.uuid4().hex.encode()
            markers[key] = cast(bytes | None, client.set(key, fresh, nx=True, get=True)) or fresh
        if any(self._markers.get(key, value) != value for key, value in markers.items()):
            REDIS_WIPES.inc()
            self.wipes += 1
            log.warning("Redis has lost its data", redis=self._address.public_name)
        self._markers = markers

    def _lost(self, error: Exception, state: str = DOWN) -> None:
        REDIS_ERRORS.inc()
        for words, mode in _HINTS.items():
            if words in str(error):
                self._log_once(redis_survey.scheme_hint(mode))
        self._enter(state, None, cause=self._cause(error))

    def _cause(self, error: Exception) -> str:
        return self._address.without_secrets(f"{type(error).__name__}: {error}")[:200]

    def _log_once(self, cure: str | None) -> None:
        if cure and cure not in self._errors_logged and len(self._errors_logged) < MOST_CURES:
            self._errors_logged.add(cure)
            log.error(cure, redis=self._address.public_name)

    def _enter(self, state: str, client: Redis | None, **details: str) -> None:
        with self._lock:
            self._client = client
            is_denied = time.monotonic() - self._denied_at < SECONDS_DOWN_AFTER_A_DENIAL
            REDIS_UP.labels(self._address.topology).set(state == UP and not is_denied)
            if state != self._state:
                self._state = state
                report = log.info if state == UP else log.warning
                report(state, redis=self._address.public_name, **details)
