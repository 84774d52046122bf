"""A worker's end of the shared queue: claim a job, hold it, and hand it in."""

import os
import socket
import uuid
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from threading import Lock
from typing import Any, NamedTuple

from redis.exceptions import ResponseError

from memory_oracle.jobs.job import QUEUES
from memory_oracle.jobs.queue import AWAITED_SECONDS, FAILURE_SECONDS, MayStart
from memory_oracle.jobs.redis_queue import (
    QUEUED,
    WORKER_ALIVE,
    failure_key,
    order_key,
    script_keys,
    stream_key,
)
from memory_oracle.storage.redis_link import RedisLink

GROUP = "workers"

# KEYS: script_keys. ARGV: MayStart, AWAITED_SECONDS.
# Moves the job whose turn it is from the sorted set to the stream, if the child takes such a job.
_START_NEXT = """
local name, place = unpack(redis.call('ZRANGE', KEYS[3], 0, 0, 'WITHSCORES'))
if not name then return 0 end
local time = redis.call('TIME')
local is_awaited = time[1] + time[2] / 1e6 + place < tonumber(ARGV[2])
if bit.band(ARGV[1], is_awaited and 1 or 2) == 0 then return 0 end
redis.call('ZREM', KEYS[3], name)
local job, front = unpack(redis.call('HMGET', KEYS[4], name, 'front'))
redis.call('HDEL', KEYS[4], name)
redis.call('HSET', KEYS[4], 'front', math.max(0, math.min(place, (front or 0) + 1)))
if redis.call('EXISTS', KEYS[3]) == 0 then redis.call('DEL', KEYS[4]) end
if not job then return 0 end
redis.call('HSET', KEYS[2], name, redis.call('XADD', KEYS[1], '*', 'name', name, 'job', job))
return 1
"""

# KEYS: the stream, QUEUED, the failure key. ARGV: group, id, name, reason or "", seconds.
# A full Redis lets a script go on once it has written, so the deletions come first.
_FINISH = """
redis.call('XACK', KEYS[1], ARGV[1], ARGV[2])
redis.call('XDEL', KEYS[1], ARGV[2])
redis.call('HDEL', KEYS[2], ARGV[3])
if ARGV[4] ~= '' then redis.call('SET', KEYS[3], ARGV[4], 'EX', ARGV[5]) end
"""


class Claim(NamedTuple):
    queue: str
    entry_id: bytes
    name: str
    job: bytes
    tries: int
    """Counting this one, and those of workers that died."""


class RedisConsumer:
    """A job belongs to its worker until the worker has been silent for the length of the lease."""

    def __init__(self, link: RedisLink, lease_seconds: float) -> None:
        self._link = link
        self._lease_ms = max(1, int(lease_seconds * 1000))
        self._claiming = Lock()
        """Or one thread could read from a stream the job that another has just moved there."""
        self._name = f"{socket.gethostname()}-{os.getpid()}-{uuid.uuid4().hex[:6]}"

    def claim(self, turns: deque[str], may_start: MayStart) -> Claim | None:
        """A new or abandoned job of the queue whose turn it is."""
        while True:  # It goes round again only if it had to create the groups.
            with self._claiming, self._groups() as redis:
                for _ in range(len(turns)):
                    queue, keys = turns[0], script_keys(turns[0])
                    turns.rotate(-1)
                    if claim := self._abandoned(redis, queue) or self._new(redis, queue):
                        return claim
                    if redis.eval(_START_NEXT, len(keys), *keys, may_start.value, AWAITED_SECONDS):
                        return self._new(redis, queue)
                return None

    def heartbeat(self, claims: Iterable[Claim], *, alive_ms: int) -> None:
        for claim in claims:
            self._set_idle(claim, 0)
        with self._link.client() as redis:
            redis.set(WORKER_ALIVE, 1, px=alive_ms)

    def release(self, claim: Claim) -> None:
        """Lets any worker take the job at once."""
        self._set_idle(claim, self._lease_ms)

    def finish(self, claim: Claim, failure: str | None = None) -> None:
        keys = (stream_key(claim.queue), QUEUED, failure_key(claim.name))
        details = (GROUP, claim.entry_id, claim.name, failure or "", FAILURE_SECONDS)
        with self._link.client() as redis:
            redis.eval(_FINISH, len(keys), *keys, *details)

    def has_jobs(self) -> bool:
        """Whether any job is unfinished. This takes one command, where `lengths` takes ten."""
        with self._link.client() as redis:
            return bool(redis.exists(QUEUED, *map(order_key, QUEUES)))

    def lengths(self) -> Counter[str]:
        """The unfinished jobs of each kind."""
        lengths = Counter[str]()
        with self._groups() as redis:
            for queue, kind in QUEUES.items():
                lengths[kind] += redis.xlen(stream_key(queue)) + redis.zcard(order_key(queue))
        return lengths

    def forget_dead_workers(self) -> None:
        with self._groups() as redis:
            for stream in filter(redis.exists, map(stream_key, QUEUES)):
                for consumer in redis.xinfo_consumers(stream, GROUP):
                    if not consumer["pending"] and consumer["idle"] > 4 * self._lease_ms:
                        redis.xgroup_delconsumer(stream, GROUP, consumer["name"])

    @contextmanager
    def _groups(self) -> Iterator[Any]:
        """Creates the groups where they turn out to be missing: at first, or after a flush."""
        with self._link.client() as redis:
            try:
                yield redis
            except ResponseError as error:
                if "NOGROUP" not in str(error):
                    raise
                for queue in QUEUES:
                    _create_group(redis, stream_key(queue))

    def _abandoned(self, redis: Any, queue: str) -> Claim | None:
        stream = stream_key(queue)
        # XAUTOCLAIM looks at only ten entries a call; XPENDING searches them all.
        for entry in redis.xpending_range(stream, GROUP, "-", "+", 1, idle=self._lease_ms):
            ids = [entry["message_id"]]
            for claimed in redis.xclaim(stream, GROUP, self._name, self._lease_ms, ids):
                return _claim(queue, claimed, entry["times_delivered"] + 1)
        return None

    def _new(self, redis: Any, queue: str) -> Claim | None:
        reply = redis.xreadgroup(GROUP, self._name, {stream_key(queue): ">"}, 1)
        return _claim(queue, reply[0][1][0], 1) if reply else None

    def _set_idle(self, claim: Claim, idle_ms: int) -> None:
        # JUSTID leaves the count of tries alone.
        with self._groups() as redis:
            stream, ids = stream_key(claim.queue), [claim.entry_id]
            redis.xclaim(stream, GROUP, self._name, 0, ids, idle=idle_ms, justid=True)


def _create_group(redis: Any, stream: str) -> None:
    try:
        redis.xgroup_create(stream, GROUP, id="0", mkstream=True)
    except ResponseError as error:
        if "BUSYGROUP" not in str(error):
            raise


def _claim(queue: str, entry: tuple[bytes, dict[bytes, bytes]], tries: int) -> Claim:
    entry_id, fields = entry
    name = fields.get(b"name", b"").decode(errors="replace")
    return Claim(queue, entry_id, name, fields.get(b"job", b""), tries)
