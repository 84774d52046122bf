"""Sends a request straight to its operation, since FastAPI's layers cost more than most answers."""

from starlette.types import ASGIApp, Receive, Scope, Send

from memory_oracle.operations.answer_cache import AnswerCache
from memory_oracle.operations.runner import Oracle
from memory_oracle.rest.endpoints import Endpoint
from memory_oracle.rest.replies import Reply
from memory_oracle.rest.routes import MOVE_ROUTE, ROUTES

_NOT_PLAIN = {b"origin", b"if-none-match"}


class Router:
    """`app` gets the rest: pages, HEAD, paths with a parameter, and what is not found."""

    def __init__(self, app: ASGIApp, oracle: Oracle, prefix: str) -> None:
        self._app = app
        self._endpoints = {
            (route.method, prefix + route.path): Endpoint(oracle, route)
            for route in ROUTES
            if "{" not in route.path
        }
        self._home = f"{prefix}/"
        self._move = self._endpoints[MOVE_ROUTE.method, prefix + MOVE_ROUTE.path]
        self._move_paths = {MOVE_ROUTE.path.encode(), (prefix + MOVE_ROUTE.path).encode()}
        self._moves: AnswerCache[Reply] = AnswerCache("rest", oracle.access, lambda r: len(r.body))

    def kept_reply(self, url: bytes, headers: list[tuple[bytes, bytes]]) -> Reply | None:
        """For the protocol's fast path, which knows nothing of CORS or of conditional requests."""
        path, _, query = url.partition(b"?")
        if path not in self._move_paths or not _NOT_PLAIN.isdisjoint(dict(headers)):
            return None
        return self._moves.get(query, headers)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["path"] != self._home:
            scope["path"] = scope["path"].removesuffix("/")
        endpoint = self._endpoints.get((scope["method"], scope["path"]))
        if endpoint is None:
            return await self._app(scope, receive, send)
        if endpoint is not self._move:
            reply = await endpoint.reply(scope, receive)
        elif kept := self._moves.get(scope["query_string"], scope["headers"]):
            reply = kept
        else:
            reply = await endpoint.reply(scope, receive)
            if reply.status_code == 200:
                self._moves.put(scope["query_string"], reply)
        return await reply(scope, receive, send)
