"""A thread pool with a limited queue, so that one kind of work cannot crowd out another."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from memory_oracle.base.errors import Problem

T = TypeVar("T")


class ThreadPool:
    def __init__(self, name: str, *, threads: int, places: int) -> None:
        self._name = name
        self._threads = ThreadPoolExecutor(threads, thread_name_prefix=name)
        self._places = places

    async def run(self, work: Callable[[], T]) -> T:
        """If it is cancelled while it waits, the work never starts."""
        if not self._places:
            raise Problem.queue_full(self._name)
        self._places -= 1
        try:
            return await asyncio.wrap_future(self._threads.submit(work))
        finally:
            self._places += 1

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
