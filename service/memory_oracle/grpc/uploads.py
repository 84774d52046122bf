"""Bounds the bytes of messages that are still arriving.

gRPC tells a message's size only once it has all of it. So only a few are read at a time, and the
rest of each other message stays with its client until its turn comes.
"""

import asyncio
from typing import Any

from memory_oracle.base.errors import ErrorCode, Problem

MOST_AT_A_TIME = 16
MAX_PENDING_CALLS = 10_000
"""Each takes 12 to 35 KiB."""
TENTHS_OF_A_SECOND_TO_STALL = 20


class Uploads:
    def __init__(self) -> None:
        self._turns = asyncio.Semaphore(MOST_AT_A_TIME)
        self._calls = 0
        self._under_way: set[asyncio.Timeout] = set()
        self._watching: asyncio.Task[None] | None = None

    async def read(self, context: Any) -> bytes | Problem:
        if self._calls >= MAX_PENDING_CALLS:
            return Problem.queue_full("calls")
        if self._turns.locked() and not self._watching:
            self._watching = asyncio.create_task(self._end_stalled_uploads())
        self._calls += 1
        try:
            async with self._turns, asyncio.timeout(None) as upload:
                self._under_way.add(upload)
                try:
                    wire = await context.read()
                finally:
                    self._under_way.remove(upload)
        except TimeoutError:
            return Problem.queue_full("unfinished uploads")
        finally:
            self._calls -= 1
        if isinstance(wire, bytes):
            return wire
        return Problem(ErrorCode.MALFORMED_BODY, "the call has no message; send one", "body")

    async def _end_stalled_uploads(self) -> None:
        """A message may take any time, unless those that do so hold up all other calls."""
        while self._turns.locked():
            earlier = set(self._under_way)
            # In steps, so that time in which this process did not run counts for little.
            for _ in range(TENTHS_OF_A_SECOND_TO_STALL):
                await asyncio.sleep(0.1)
            if self._turns.locked():
                for upload in earlier & self._under_way:
                    upload.reschedule(0)
            await asyncio.sleep(0.1)
        self._watching = None
