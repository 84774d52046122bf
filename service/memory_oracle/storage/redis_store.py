"""The store that front ends and workers share."""

from collections.abc import Sequence

from redis.exceptions import ResponseError

from memory_oracle.storage.redis_link import PREFIX, RedisLink
from memory_oracle.storage.store import KEEP_SECONDS, Store


class RedisStore(Store):
    tier = "redis"
    caveat = ", unless Redis evicts them for lack of memory or loses its data"

    def __init__(self, link: RedisLink) -> None:
        self._link = link

    def has(self, name: str) -> bool:
        with self._link.client() as redis:
            return bool(redis.exists(PREFIX + name))

    def delete(self, names: Sequence[str]) -> None:
        with self._link.client() as redis:
            redis.delete(*(PREFIX + name for name in names))

    def _get(self, names: Sequence[str]) -> list[bytes | None]:
        # A pipeline, since MGET cannot span a cluster's nodes.
        with self._link.client() as redis, redis.pipeline(transaction=False) as pipeline:
            for name in names:
                pipeline.get(PREFIX + name)
            return [_entry(reply) for reply in pipeline.execute(raise_on_error=False)]

    def _put(self, name: str, entry: bytes) -> None:
        with self._link.client() as redis:
            redis.set(PREFIX + name, entry, ex=KEEP_SECONDS)


def _entry(reply: bytes | Exception | None) -> bytes | None:
    if isinstance(reply, ResponseError) and "WRONGTYPE" in str(reply):
        return b""  # Not a string at all: let it fail its check like any other corrupt entry.
    if isinstance(reply, Exception):
        raise reply
    return reply
