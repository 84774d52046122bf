"""Leaves a connection fit for the next request, or says that it closes."""

import asyncio
from contextlib import suppress

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from memory_oracle.schemas.limits import MAX_BODY_BYTES

MOST_DROPPED_BYTES = 8 * MAX_BODY_BYTES
LONGEST_PAUSE_SECONDS = 1


class FinishRequest:
    """Holds back an early response until the rest of the body has been read and dropped.

    A proxy that is still writing when we close reports a 502, and bytes that come after the
    response stop uvicorn's keep-alive timer. If the body does not end, the connection is closed.
    """

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = dict(scope["headers"])
        unread = b"content-length" in headers or b"transfer-encoding" in headers
        # Such a client waits for the end of the connection, unless it is told that it stays open.
        old_client = scope["http_version"] == "1.0"
        if not unread and not old_client:
            return await self._app(scope, receive, send)
        coming = old_client or b"expect" not in headers

        async def read() -> Message:
            nonlocal unread, coming
            message = await receive()
            unread, coming = message.get("more_body", False), True
            return message

        async def send_after_body(message: Message) -> None:
            if message["type"] == "http.response.start":
                if unread and coming:
                    await _drop_body(read)
                if unread or old_client:
                    message["headers"] = [*message["headers"], (b"connection", b"close")]
            await send(message)

        return await self._app(scope, read, send_after_body)


async def _drop_body(receive: Receive) -> None:
    dropped = 0
    with suppress(TimeoutError):
        while dropped <= MOST_DROPPED_BYTES:
            async with asyncio.timeout(LONGEST_PAUSE_SECONDS):
                message = await receive()
            if not message.get("more_body"):
                return
            dropped += len(message["body"])
