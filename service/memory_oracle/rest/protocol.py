"""uvicorn's HTTP/1.1 protocol, with upgrade offers, a limit on headers, and a fast path."""

from collections.abc import Callable
from typing import Any

import httptools
from uvicorn.protocols.http.httptools_impl import STATUS_LINE, HttpToolsProtocol

from memory_oracle.base.errors import ErrorCode, Problem
from memory_oracle.rest.cors import VARY_BY_ORIGIN
from memory_oracle.rest.replies import Reply, problem_reply
from memory_oracle.schemas.limits import MAX_HEADER_BYTES

Headers = list[tuple[bytes, bytes]]
KeptReply = Callable[[bytes, Headers], Reply | None]
"""Gives the reply to a GET of this URL, if it has been sent before and can be sent unchanged."""


class HttpProtocol(HttpToolsProtocol):
    """It builds on uvicorn's internals, so the tests with bare sockets guard every upgrade."""

    def __init__(self, kept_reply: KeptReply, **uvicorn_arguments: Any) -> None:
        super().__init__(**uvicorn_arguments)
        self._kept_reply = kept_reply
        self._unfinished_headers: Headers | None = None
        self._header_bytes = 0

    def data_received(self, data: bytes) -> None:
        """Java's client and `curl --http2` offer an upgrade to HTTP/2, which a server may ignore.

        The parser stops at such an offer and skips the body. So the request is parsed a second
        time, without its `Upgrade` header. Other requests do no extra work.
        """
        self._unset_keepalive_if_required()
        while data:
            try:
                self.parser.feed_data(data)
                break
            except httptools.HttpParserUpgrade as offer:
                if self.scope["method"] == "CONNECT":
                    return self._refuse(
                        ErrorCode.METHOD_NOT_ALLOWED, "this is not a proxy", "method"
                    )
                data = self._without_upgrade() + data[offer.args[0] :]
                self.parser = httptools.HttpRequestParser(self)
                self.parser.set_dangerous_leniencies(lenient_data_after_close=True)
            except httptools.HttpParserError:
                return self.send_400_response("Invalid HTTP request received.")
        if self.scope is not None and "path" not in self.scope:
            self._measure_headers(len(data))
        return None

    def on_headers_complete(self) -> None:
        """Writes a kept reply at once. Starting an ASGI task would take twice as long as that."""
        reply = self._kept_reply(self.url, self.headers) if self._is_plain_get() else None
        if reply is None:
            return super().on_headers_complete()
        self.scope["path"] = ""  # Its presence says that the headers have ended.
        self._write(reply, [*self.server_state.default_headers, VARY_BY_ORIGIN])
        return self.on_response_complete()

    def _is_plain_get(self) -> bool:
        """On a connection that has answered every earlier request, and stays open."""
        parser = self.parser
        return (
            parser.get_method() == b"GET"
            and self.cycle is not None
            and self.cycle.response_complete
            and not self.flow.write_paused
            and parser.should_keep_alive()
            and parser.get_http_version() == "1.1"
            and not parser.should_upgrade()
        )

    def _should_upgrade(self) -> bool:
        """uvicorn asks this only about an offer. True keeps it from starting the request."""
        return True

    def _without_upgrade(self) -> bytes:
        method, version = self.scope["method"].encode(), self.scope["http_version"].encode()
        lines = [b"%b %b HTTP/%b" % (method, self.url, version)]
        lines += [b"%b: %b" % header for header in self.headers if header[0] != b"upgrade"]
        return b"\r\n".join([*lines, b"", b""])

    def _measure_headers(self, received: int) -> None:
        if self._unfinished_headers is not self.headers:
            # The first read is not counted, since it may also hold earlier requests.
            self._unfinished_headers, self._header_bytes = self.headers, 0
            return
        self._header_bytes += received
        if self._header_bytes > MAX_HEADER_BYTES:
            message = f"they are over {MAX_HEADER_BYTES} bytes; send fewer, or shorter ones"
            self._refuse(ErrorCode.TOO_LARGE, message, "headers")

    def _refuse(self, code: ErrorCode, message: str, field: str) -> None:
        self._write(problem_reply(Problem(code, message, field)), [(b"connection", b"close")])
        self.transport.close()

    def _write(self, reply: Reply, more_headers: Headers) -> None:
        lines = [b"%b: %b\r\n" % header for header in (*more_headers, *reply.raw_headers)]
        self.transport.write(
            b"".join([STATUS_LINE[reply.status_code], *lines, b"\r\n", reply.body])
        )
