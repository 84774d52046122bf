"""uvicorn's HTTP on zttp, with only asyncio's own protocol methods overridden."""

import math
import re
from typing import Any

from uvicorn.protocols.http.zttp_impl import ZttpProtocol

_BODY_LENGTH = re.compile(rb"\n(?:content-length:[ \t]*0*(\d{1,20})|transfer-encoding:)")


class HttpProtocol(ZttpProtocol):
    """Drops empty lines before a request, as RFC 9112 asks. zttp would answer 400.

    zttp does not tell where a request ends, so this counts its bytes. After a chunked body it
    cannot, and passes on all the rest as it comes.
    """

    def connection_made(self, transport: Any) -> None:
        self._head_so_far = b""
        self._body_left: float = 0
        self._is_closing = transport.is_closing
        super().connection_made(transport)

    def data_received(self, data: bytes) -> None:
        while data and not self._is_closing():
            if self._body_left:
                end = int(min(len(data), self._body_left))
                self._body_left -= end
            elif self._head_so_far or (data := data.lstrip(b"\r\n")):
                end = self._measure_head(data)
            else:
                return
            super().data_received(data[:end])
            data = data[end:]

    def _measure_head(self, data: bytes) -> int:
        """Returns how many of these bytes belong to it. zttp takes no line end but CRLF."""
        head, ended, rest = (self._head_so_far + data).partition(b"\r\n\r\n")
        self._head_so_far = b"" if ended else head
        if ended and (length := _BODY_LENGTH.search(head.lower())):
            self._body_left = int(length[1]) if length[1] else math.inf
        return len(data) - len(rest)
