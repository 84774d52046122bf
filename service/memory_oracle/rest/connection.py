"""What real clients and proxies need of a connection, and uvicorn leaves undone."""

import asyncio
import math
import re
from contextlib import suppress

from starlette.types import ASGIApp, Message, Receive, Scope, Send
from uvicorn.protocols.http.zttp_impl import ZttpProtocol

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


_END_OF_HEAD = re.compile(rb"\n\r?\n")
_BODY_LENGTH = re.compile(rb"\n(?:content-length:[ \t]*0*(\d{1,20})|transfer-encoding:)")


class SkipEmptyLines(ZttpProtocol):
    """Drops empty lines before a request, as RFC 9112 asks. zttp would answer 400.

    It overrides only asyncio's own method, so it finds for itself where a request ends. After a
    chunked body it cannot, and leaves the connection's bytes alone.
    """

    __head = b""
    __body_left: float = 0

    def data_received(self, data: bytes) -> None:
        while data and not self.transport.is_closing():
            if self.__body_left:
                end = int(min(len(data), self.__body_left))
                self.__body_left -= end
            elif self.__head or (data := data.lstrip(b"\r\n")):
                end = self.__read_head(data)
            else:
                return
            super().data_received(data[:end])
            data = data[end:]

    def __read_head(self, data: bytes) -> int:
        """Returns how many of these bytes belong to it."""
        earlier, head = len(self.__head), self.__head + data
        found = _END_OF_HEAD.search(head, max(earlier - 2, 0))
        self.__head = b"" if found else head
        if not found:
            return len(data)
        if length := _BODY_LENGTH.search(head[: found.end()].lower()):
            self.__body_left = int(length[1]) if length[1] else math.inf
        return found.end() - earlier
