"""Serves under a path prefix, whether or not the proxy in front strips it."""

from collections.abc import Iterable

from starlette.types import ASGIApp, Receive, Scope, Send


class UnderPrefix:
    """Passes every request on with its full path, and with the prefix as `root_path`."""

    def __init__(self, app: ASGIApp, prefix: str, paths: Iterable[str]) -> None:
        self._app = app
        self._prefix = prefix
        self._first_segments = {path.split("/")[1] for path in paths}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        scope["root_path"] = self._prefix
        scope["path"] = self._prefix + self._without_prefix(scope["path"])
        await self._app(scope, receive, send)

    def _without_prefix(self, path: str) -> str:
        rest = path.removeprefix(self._prefix) or "/"
        # Under the prefix /v1, the path /v1/move has been stripped already.
        return rest if rest[0] == "/" and rest.split("/")[1] in self._first_segments else path
