"""The store that front ends and workers share.

A Redis that is short of memory evicts keys that have an expiry. So tables and batches have one,
and records have none: workers delete those when their time is up.
"""

import time
import uuid
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from redis.exceptions import ResponseError

from memory_oracle.storage import redis_survey
from memory_oracle.storage.redis_link import FULL, PREFIX, RedisLink
from memory_oracle.storage.store import (
    KEEP_SECONDS,
    OVERHEAD_BYTES,
    RECORDS,
    Store,
    StoreUnavailable,
    is_record,
)

PIECE_BYTES = 2**20
"""Redis copies what it sends or receives, for each client, so a table travels in pieces."""
DRAFT_SECONDS = 60
EXPIRIES = f"{PREFIX}expiries"
"""The records' keys, sorted by when they expire."""
LAST_USES, SIZES = f"{PREFIX}{{tables}}:last-uses", f"{PREFIX}{{tables}}:sizes"
"""Of the keys that are not records. SIZES also holds their total."""

# KEYS: LAST_USES, SIZES. ARGV: the limit, the time, a size, and keys that now have that size.
# Returns the least recently used keys that must go for the total to be within the limit.
_RESIZE = """
local function resize(key, size)
    redis.call('ZREM', KEYS[1], key)
    local before = redis.call('HGET', KEYS[2], key) or 0
    redis.call('HDEL', KEYS[2], key)
    if size > 0 then
        redis.call('ZADD', KEYS[1], ARGV[2], key)
        redis.call('HSET', KEYS[2], key, size)
    end
    return redis.call('HINCRBY', KEYS[2], 'total', size - before)
end
local total, dropped = 0, {}
for i = 4, #ARGV do total = resize(ARGV[i], tonumber(ARGV[3])) end
while tonumber(ARGV[3]) > 0 and total > tonumber(ARGV[1]) and redis.call('ZCARD', KEYS[1]) > 1 do
    local oldest = redis.call('ZRANGE', KEYS[1], 0, 1)
    table.insert(dropped, oldest[1] == ARGV[4] and oldest[2] or oldest[1])
    total = resize(dropped[#dropped], 0)
end
return dropped
"""


class RedisStore(Store):
    tier = "redis"

    def __init__(self, link: RedisLink, max_table_bytes: int, policy: str | None = None) -> None:
        """`policy` is the maxmemory-policy of a Redis that does not tell its own."""
        self._policy = policy
        self._link = link
        self._max_table_bytes = max_table_bytes

    def has(self, name: str) -> bool:
        with self._link.client() as redis:
            _mark_used(redis, [PREFIX + name])
            return bool(redis.exists(PREFIX + name))

    def delete(self, names: Sequence[str]) -> None:
        keys = [PREFIX + name for name in names]
        with self._link.client() as redis:
            redis.delete(*keys)
            self._resize(redis, keys, 0)

    def drop_expired_records(self) -> None:
        with self._link.client() as redis:
            if keys := redis.zrangebyscore(EXPIRIES, 0, time.time(), start=0, num=1000):
                redis.delete(*keys)
                redis.zrem(EXPIRIES, *keys)

    def protect_old_records(self) -> None:
        """Releases before 2.0.0 gave records an expiry, and so let Redis evict them."""
        with self._link.client() as redis:
            for key in redis.scan_iter(f"{PREFIX}{RECORDS}*", count=1000):
                if (seconds := redis.ttl(key)) > 0:
                    redis.zadd(EXPIRIES, {key: time.time() + seconds})
                    redis.persist(key)

    def _get(self, names: Sequence[str]) -> list[bytes | None]:
        keys = [PREFIX + name for name in names]
        with self._link.client() as redis, redis.pipeline(transaction=False) as pipeline:
            if tables := [PREFIX + name for name in names if not is_record(name)]:
                _mark_used(redis, tables)
            for key in keys:
                pipeline.getrange(key, 0, PIECE_BYTES - 1)
            replies = pipeline.execute(raise_on_error=False)
            return [_download(redis, key, first) for key, first in zip(keys, replies, strict=True)]

    def _put(self, name: str, entry: bytes) -> None:
        key = PREFIX + name
        with self._link.client() as redis:
            if not is_record(name):
                if dropped := self._resize(redis, [key], len(entry) + OVERHEAD_BYTES):
                    redis.delete(*dropped)
                _upload(redis, key, entry)
            elif cure := redis_survey.why_unsafe(redis, self._policy):
                raise StoreUnavailable(f"Redis could evict this simulation at any time: {cure}")
            else:
                redis.zadd(EXPIRIES, {key: time.time() + KEEP_SECONDS})
                redis.set(key, entry)

    def _resize(self, redis: Any, keys: list[str], size: int) -> Any:
        arguments = (self._max_table_bytes, time.time(), size, *keys)
        return redis.eval(_RESIZE, 2, LAST_USES, SIZES, *arguments)


def _mark_used(redis: Any, keys: list[str]) -> None:
    # A full Redis refuses this, and can still be read.
    with suppress(ResponseError):
        redis.zadd(LAST_USES, dict.fromkeys(keys, time.time()), xx=True)


def _download(redis: Any, key: str, first: bytes | Exception) -> bytes | None:
    if isinstance(first, ResponseError) and "WRONGTYPE" in str(first):
        return b""  # Not a string at all: let it fail its check like any other corrupt entry.
    if isinstance(first, Exception):
        raise first
    pieces = [first]
    while len(pieces[-1]) == PIECE_BYTES:
        start = len(pieces) * PIECE_BYTES
        pieces.append(redis.getrange(key, start, start + PIECE_BYTES - 1))
    was_dropped = not first or (not pieces[-1] and not redis.exists(key))
    return None if was_dropped else b"".join(pieces)


def _upload(redis: Any, key: str, entry: bytes) -> None:
    # The braces put the draft on the same cluster node as the key.
    draft = f"{PREFIX}draft:{{{key}}}:{uuid.uuid4().hex}"
    try:
        for start in range(0, len(entry), PIECE_BYTES):
            redis.append(draft, entry[start : start + PIECE_BYTES])
            redis.expire(draft, DRAFT_SECONDS)
        if redis.strlen(draft) != len(entry):
            raise StoreUnavailable(FULL)  # It evicted the draft.
        redis.rename(draft, key)
        redis.expire(key, KEEP_SECONDS)
    finally:
        redis.delete(draft)
