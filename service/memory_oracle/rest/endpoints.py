"""From an HTTP request to a call to the oracle, and from its answer to a reply."""

import asyncio
from collections.abc import Awaitable
from concurrent.futures import CancelledError
from functools import partial
from typing import Any
from urllib.parse import parse_qsl

from pydantic_core import to_json
from starlette.types import Receive, Scope, Send

from memory_oracle.base.errors import ErrorCode, Problem
from memory_oracle.operations.outcomes import CountedRequest
from memory_oracle.operations.runner import Call, Oracle
from memory_oracle.rest.replies import Reply, problem_reply
from memory_oracle.rest.routes import Route
from memory_oracle.schemas.moves import TableAnswer
from memory_oracle.schemas.parsing import one_value_each, read_json
from memory_oracle.schemas.sizes import check_size, is_small_json
from memory_solver.errors import quoted

FORMATS = ("json", "csv")
MAX_AGE_SECONDS = 6 * 3600
"""Short enough that a corrected solver reaches clients within a day."""


class Endpoint:
    """One route, as an ASGI application."""

    def __init__(self, oracle: Oracle, route: Route) -> None:
        self._oracle = oracle
        self._route = route

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await (await self.reply(scope, receive))(scope, receive, send)

    async def reply(self, scope: Scope, receive: Receive) -> Reply:
        oracle, route = self._oracle, self._route
        try:
            with CountedRequest("rest", route.operation.name):
                oracle.access.check(scope["headers"])
                call = await _call(route, scope, receive)
                reply = oracle.answer_now(call)
                if reply is None:
                    reply = await _while_connected(receive, oracle.answer_later(call))
        except Problem as problem:
            return problem_reply(problem)
        if route.cacheable:
            audience = "private" if oracle.access.restricted else "public"
            return reply.tagged(f"{audience}, max-age={MAX_AGE_SECONDS}")
        return reply.header("cache-control", "no-store")


async def _while_connected(receive: Receive, work: Awaitable[Reply]) -> Reply:
    async def hang_up() -> None:
        while (await receive())["type"] != "http.disconnect":
            pass

    answering, watching = asyncio.ensure_future(work), asyncio.ensure_future(hang_up())
    try:
        await asyncio.wait([answering, watching], return_when=asyncio.FIRST_COMPLETED)
        if not answering.done():
            raise CancelledError
        return answering.result()
    finally:
        answering.cancel()
        watching.cancel()


async def _call(route: Route, scope: Scope, receive: Receive) -> Call[Reply]:
    if route.method == "GET":
        parameters = _parameters(scope)
        encode = _csv if route.offers_csv and _format(parameters) == "csv" else _json
        return Call(route.operation, lambda: parameters, encode)
    for name in _parameters(scope) if scope["query_string"] else ():
        message = "this operation takes no parameters; put the field in the JSON body"
        raise Problem(ErrorCode.INVALID_REQUEST, message, quoted(name).strip("'"))
    body = await _body(scope, receive)
    write = partial(_accepted, scope["root_path"] + route.path) if route.creates else _json
    return Call(route.operation, partial(read_json, body), write, is_small_json(body))


def _parameters(scope: Scope) -> dict[str, Any]:
    pairs = parse_qsl(scope["query_string"].decode("latin-1"), keep_blank_values=True)
    # `_` is the cache-buster that jQuery and its kin add.
    asked = (pair for pair in pairs if pair[0] != "_")
    return one_value_each([*asked, *scope.get("path_params", {}).items()])


def _format(parameters: dict[str, Any]) -> str:
    given = str(parameters.pop("format", FORMATS[0]))
    if given.strip().lower() not in FORMATS:
        message = f"{quoted(given)} is not a choice; give {' or '.join(FORMATS)}"
        raise Problem(ErrorCode.INVALID_REQUEST, message, "format")
    return given.strip().lower()


async def _body(scope: Scope, receive: Receive) -> bytes:
    for name, value in scope["headers"]:
        if name == b"content-length":
            check_size(int(value))
    body, more = bytearray(), True
    while more:
        message = await receive()
        if message["type"] == "http.disconnect":
            raise Problem(ErrorCode.MALFORMED_BODY, "it was cut short; send all of it", "body")
        body += message["body"]
        # A chunked body declares no length, so it is measured as it arrives.
        check_size(len(body))
        more = message["more_body"]
    return bytes(body)


def _json(answer: Any) -> Reply:
    return Reply(to_json(answer))


def _accepted(path: str, answer: Any) -> Reply:
    return Reply(_json(answer).body, status=202).header("location", f"{path}/{answer.id}")


def _csv(answer: Any) -> Reply:
    return Reply(TableAnswer.csv(answer).encode(), "text/csv; charset=utf-8")
