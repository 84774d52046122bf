"""A cache that is bounded in size and safe to share between threads."""

from collections.abc import Callable, Hashable
from threading import Lock
from typing import Generic, TypeVar

from cachetools import LRUCache

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")


class BoundedCache(Generic[K, V]):
    def __init__(self, max_bytes: int, size_of: Callable[[V], int]) -> None:
        self._items: LRUCache[K, V] = LRUCache(max_bytes, size_of)
        self._size_of = size_of
        self._lock = Lock()

    @property
    def bytes_used(self) -> float:
        return self._items.currsize

    def get(self, key: K) -> V | None:
        with self._lock:
            return self._items.get(key)

    def put(self, key: K, value: V) -> None:
        """Drops the least recently used to make room. A value that cannot fit is not kept."""
        if self._size_of(value) <= self._items.maxsize:
            with self._lock:
                self._items[key] = value

    def discard(self, key: K) -> None:
        with self._lock:
            self._items.pop(key, None)
