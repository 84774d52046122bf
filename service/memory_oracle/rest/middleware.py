"""What happens to a request between CORS and its endpoint."""

import re

from starlette.datastructures import Headers
from starlette.routing import BaseRoute
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_SCHEME_AND_HOST = re.compile(r"^https?://[^/]*", re.IGNORECASE)


class NormalisePath:
    """Drops a host and a final slash, and adds the prefix if the proxy has stripped it."""

    def __init__(self, app: ASGIApp, prefix: str, routes: list[BaseRoute]) -> None:
        self._app = app
        self._prefix = prefix
        self._first_segments = {vars(route)["path"].split("/")[1] for route in routes}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        path = scope["path"]
        path = path if path.startswith("/") else _SCHEME_AND_HOST.sub("", path)
        path = self._without_prefix(path) if self._prefix else path
        scope["root_path"] = self._prefix
        scope["path"] = self._prefix + (path.removesuffix("/") or "/")
        await self._app(scope, receive, send)

    def _without_prefix(self, path: str) -> str:
        rest = path.removeprefix(self._prefix) or "/"
        # Under the prefix /v1, the path /v1/move has been stripped already.
        return rest if rest[0] == "/" and rest.split("/")[1] in self._first_segments else path


class NotModified:
    """Answers 304 where the client has the response's tag already."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        tags = [value for name, value in scope["headers"] if name == b"if-none-match"]
        if not tags:
            return await self._app(scope, receive, send)
        unchanged = False

        async def send_unless_unchanged(message: Message) -> None:
            nonlocal unchanged
            if message["type"] == "http.response.start":
                etag = Headers(raw=message["headers"]).get("etag", "").encode()
                unchanged = bool(etag) and any(etag in each or each == b"*" for each in tags)
                if unchanged:
                    kept = [h for h in message["headers"] if not h[0].startswith(b"content-")]
                    message = {**message, "status": 304, "headers": kept}
            elif unchanged:
                message = {**message, "body": b""}
            await send(message)

        return await self._app(scope, receive, send_unless_unchanged)
