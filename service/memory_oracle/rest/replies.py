"""HTTP replies as plain bytes, ready to send and cheap to keep."""

import hashlib
import json
from http import HTTPStatus

from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from memory_oracle.base.errors import ErrorCode, Problem

JSON = "application/json"
PROBLEM_JSON = "application/problem+json"


class Reply(Response):
    """Unlike its base class, it can be sent any number of times."""

    def __init__(self, body: bytes, media_type: str = JSON, status: int = 200) -> None:
        self.status_code = status
        self.body: bytes = body
        self.background = None
        self.etag: bytes | None = None
        self.raw_headers = [
            (b"content-type", media_type.encode()),
            (b"content-length", b"%d" % len(body)),
            (b"x-content-type-options", b"nosniff"),
        ]

    def header(self, name: str, value: str) -> "Reply":
        self.raw_headers.append((name.encode(), value.encode()))
        return self

    def tagged(self, cache_control: str) -> "Reply":
        """The tag comes from the bytes, so it changes exactly when the answer does."""
        etag = f'"{hashlib.blake2b(self.body, digest_size=12).hexdigest()}"'
        self.etag = etag.encode()
        return self.header("etag", etag).header("cache-control", cache_control)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        # Middleware edits the list of headers in place, so it gets a copy.
        status, headers, body = self.status_code, self.raw_headers.copy(), self.body
        if self.etag and _client_has(self.etag, scope):
            status, body = 304, b""
            headers = [header for header in headers if not header[0].startswith(b"content-")]
        await send({"type": "http.response.start", "status": status, "headers": headers})
        await send({"type": "http.response.body", "body": body})


def _client_has(etag: bytes, scope: Scope) -> bool:
    for name, value in scope["headers"]:
        if name == b"if-none-match" and (etag in value or value == b"*"):
            return True
    return False


def problem_reply(problem: Problem) -> Reply:
    status = problem.code.http_status
    document = {
        "type": "about:blank",
        "title": HTTPStatus(status).phrase,
        "status": status,
        "code": problem.code.label,
        "detail": problem.detail,
        "field": problem.field,
    }
    reply = Reply(json.dumps(document).encode(), PROBLEM_JSON, status)
    if problem.retry_after:
        reply.header("retry-after", str(problem.retry_after))
    if problem.code is ErrorCode.UNAUTHORIZED:
        reply.header("www-authenticate", "Bearer")
    return reply.header("cache-control", "no-store")
