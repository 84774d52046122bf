"""Bounds the messages that are still arriving. gRPC tells a message's size only once it has all."""

import asyncio
from typing import Any

from memory_oracle.base.errors import ErrorCode, Problem

MOST_UPLOADS = 8
SECONDS_FOR_A_SMALL_MESSAGE = 0.02
"""A small message comes with its call. One that takes longer counts as an upload."""


class Uploads:
    def __init__(self) -> None:
        self._under_way: set[asyncio.Timeout] = set()

    async def read(self, context: Any) -> bytes | Problem:
        limit = asyncio.timeout(None)
        timer = asyncio.get_running_loop().call_later(
            SECONDS_FOR_A_SMALL_MESSAGE, self._admit, limit
        )
        try:
            async with limit:
                wire = await context.read()
        except TimeoutError:
            return Problem.queue_full("large requests")
        finally:
            timer.cancel()
            self._under_way.discard(limit)
        if isinstance(wire, bytes):
            return wire
        return Problem(ErrorCode.MALFORMED_BODY, "the call has no message; send one", "body")

    def _admit(self, limit: asyncio.Timeout) -> None:
        if len(self._under_way) < MOST_UPLOADS:
            self._under_way.add(limit)
        else:
            limit.reschedule(0)
