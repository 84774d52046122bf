"""uvicorn's HTTP/1.1 protocol, with two gaps closed: upgrade offers, and endless headers."""

import httptools
from uvicorn.protocols.http.httptools_impl import STATUS_LINE, HttpToolsProtocol

from memory_oracle.api.errors import ErrorCode, Problem
from memory_oracle.api.limits import MAX_HEADER_BYTES
from memory_oracle.api.rest.replies import problem_reply


class HttpProtocol(HttpToolsProtocol):
    """Java's client and `curl --http2` offer an upgrade to HTTP/2, which a server may ignore.

    The parser stops at such an offer and skips the body. So the request is parsed a second time,
    without its `Upgrade` header. Other requests do no extra work.
    """

    _unfinished_headers: object = None
    _header_bytes = 0

    def data_received(self, data: bytes) -> None:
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
        reply = problem_reply(Problem(code, message, field)).header("connection", "close")
        headers = b"".join(b"%b: %b\r\n" % header for header in reply.raw_headers)
        self.transport.write(STATUS_LINE[reply.status_code] + headers + b"\r\n" + reply.body)
        self.transport.close()
