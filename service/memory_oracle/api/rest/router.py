"""Answers GET /v1/move ahead of FastAPI, whose layers cost far more than a kept answer does."""

from starlette.requests import Request
from starlette.types import ASGIApp, Receive, Scope, Send

from memory_oracle.api.answer_cache import AnswerCache
from memory_oracle.api.oracle import Oracle
from memory_oracle.api.rest.endpoints import endpoint
from memory_oracle.api.rest.replies import Reply
from memory_oracle.api.rest.routes import MOVE_ROUTE


class MoveShortcut:
    def __init__(self, app: ASGIApp, oracle: Oracle, prefix: str) -> None:
        self._app = app
        self._prefix = prefix
        self._endpoint = endpoint(oracle, MOVE_ROUTE)
        self._kept: AnswerCache[Reply] = AnswerCache(
            "rest", oracle.access, lambda reply: len(reply.body)
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        path = scope["path"].removeprefix(self._prefix).rstrip("/") or "/"
        if path != MOVE_ROUTE.path or scope["method"] != "GET":
            scope["path"] = self._prefix + path
            return await self._app(scope, receive, send)
        query = scope["query_string"]
        reply = self._kept.get(query, scope["headers"])
        if reply is None:
            reply = await self._endpoint(Request(scope, receive))
            if reply.status_code == 200:
                self._kept.put(query, reply)
        return await reply(scope, receive, send)
