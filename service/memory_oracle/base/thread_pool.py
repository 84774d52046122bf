"""A thread pool with a limited queue, so that one kind of work cannot crowd out another."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from threading import BoundedSemaphore
from typing import TypeVar

from memory_oracle.base.errors import ErrorCode, Problem

T = TypeVar("T")


class ThreadPool:
    def __init__(self, name: str, *, threads: int, places: int) -> None:
        self._name = name
        self._threads = ThreadPoolExecutor(threads, thread_name_prefix=name)
        self._places = BoundedSemaphore(places)

    async def run(self, work: Callable[[], T]) -> T:
        """If it is cancelled while it waits, the work never starts."""
        if not self._places.acquire(blocking=False):
            raise Problem(
                ErrorCode.QUEUE_FULL, f"too many {self._name} are waiting; try again shortly"
            )
        # Cancelled work stays in the executor's queue for a while. Its request must not.
        held = [work]
        future = self._threads.submit(lambda: held[0]())
        future.add_done_callback(lambda _: held.clear())
        future.add_done_callback(lambda _: self._places.release())
        return await asyncio.wrap_future(future)

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
