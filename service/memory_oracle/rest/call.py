"""An HTTP request as a call for the runner."""

import asyncio
from typing import Any
from urllib.parse import parse_qsl

from fastapi import Response
from pydantic_core import to_json
from starlette.types import Receive, Scope, Send

from memory_oracle.base.errors import ErrorCode, Problem
from memory_oracle.operations.byte_quota import Reservation
from memory_oracle.operations.catalog import MOVE
from memory_oracle.operations.move_cache import MoveCache
from memory_oracle.operations.operation import Operation
from memory_oracle.operations.runner import Call, Runner
from memory_oracle.rest.responses import JSON, problem_response, response
from memory_oracle.schemas.parsing import one_value_each, read_json
from memory_oracle.schemas.sizes import check_size, steps_to_read_json
from memory_solver.errors import quoted

FORMATS = ("json", "csv")
MAX_AGE_SECONDS = 6 * 3600
"""Short enough that a corrected solver reaches clients within a day."""


class Endpoint:
    def __init__(self, runner: Runner, operation: Operation[Any, Any]) -> None:
        self._runner = runner
        self._operation = operation

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        reply = await self._respond(scope, receive)
        await reply(scope, receive, send)

    async def _respond(self, scope: Scope, receive: Receive) -> Response:
        return await RestCall(self._runner, self._operation, scope, receive).respond()


class MoveEndpoint(Endpoint):
    """Repeats the response to a `move` that has been asked before, by any client."""

    def __init__(self, runner: Runner) -> None:
        super().__init__(runner, MOVE)
        self._cache = MoveCache("rest", runner.access)

    async def _respond(self, scope: Scope, receive: Receive) -> Response:
        if cached := self._cache.get(scope["query_string"], scope["headers"]):
            return response(cached, JSON, 200, _caching(self._runner))
        reply = await super()._respond(scope, receive)
        if reply.status_code == 200:
            self._cache.put(scope["query_string"], bytes(reply.body))
        return reply


class RestCall(Call[Response]):
    transport = "rest"

    def __init__(
        self, runner: Runner, operation: Operation[Any, Any], scope: Scope, receive: Receive
    ) -> None:
        self.operation = operation
        self.headers = scope["headers"]
        self._runner = runner
        self._scope = scope
        self._receive = receive
        self._parameters: dict[str, Any] = {}
        self._body: bytes | None = None
        self._wants_csv = False
        self._watching: asyncio.Task[None] | None = None

    async def respond(self) -> Response:
        answer = await self._runner.answer(self)
        if self._watching:
            self._watching.cancel()
        return problem_response(answer) if isinstance(answer, Problem) else answer

    async def receive(self, reservation: Reservation) -> int:
        if self._scope["query_string"] or "path_params" in self._scope:
            self._parameters = _parameters(self._scope)
        if self.operation.method == "GET":
            self._wants_csv = bool(self.operation.as_csv) and _format(self._parameters) == "csv"
            return 0
        for name in self._parameters:
            message = "this operation takes no parameters; put the field in the JSON body"
            raise Problem(ErrorCode.INVALID_REQUEST, message, quoted(name).strip("'"))
        check_size(int(dict(self.headers).get(b"content-length", 0)))
        self._body = await _body(self._receive, reservation)
        return steps_to_read_json(self._body)

    def decode(self) -> Any:
        return self._parameters if self._body is None else read_json(self._body)

    def encode(self, answer: Any) -> Response:
        operation = self.operation
        if operation.creates:
            accepted = response(to_json(answer), status=202)
            prefix = self._scope["root_path"]
            accepted.headers["location"] = f"{prefix}{operation.path}/{answer.id}"
            return accepted
        caching = _caching(self._runner) if operation.cacheable else None
        if self._wants_csv and operation.as_csv:
            return response(operation.as_csv(answer).encode(), "text/csv", 200, caching)
        return response(to_json(answer), JSON, 200, caching)

    def cancel_on_hang_up(self) -> None:
        if self._watching is None:
            self._watching = asyncio.create_task(_watch(self._receive, asyncio.current_task()))


def _caching(runner: Runner) -> str:
    audience = "private" if runner.access.restricted else "public"
    return f"{audience}, max-age={MAX_AGE_SECONDS}"


async def _watch(receive: Receive, answering: Any) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
    answering.cancel()


def _parameters(scope: Scope) -> dict[str, Any]:
    pairs = parse_qsl(scope["query_string"].decode("latin-1"), keep_blank_values=True)
    # `_` is the cache-buster that jQuery and its kin add.
    asked = [pair for pair in pairs if pair[0] != "_"]
    return one_value_each([*asked, *scope.get("path_params", {}).items()])


def _format(parameters: dict[str, Any]) -> str:
    given = str(parameters.pop("format", FORMATS[0]))
    if given.strip().lower() not in FORMATS:
        message = f"{quoted(given)} is not a choice; give {' or '.join(FORMATS)}"
        raise Problem(ErrorCode.INVALID_REQUEST, message, "format")
    return given.strip().lower()


async def _body(receive: Receive, reservation: Reservation) -> bytes:
    message, body = await receive(), bytearray()
    if message.get("more_body"):  # Most bodies come whole, and need no means of ending them.
        try:
            async with asyncio.timeout(None) as upload:
                while message.get("more_body"):
                    _add(body, message["body"], reservation, upload)
                    message = await receive()
        except TimeoutError:
            raise Problem.queue_full("unfinished uploads") from None
    if message["type"] != "http.request":
        raise Problem(ErrorCode.MALFORMED_BODY, "it was cut short; send all of it", "body")
    _add(body, message["body"], reservation)
    return bytes(body)


def _add(
    body: bytearray, part: bytes, reservation: Reservation, upload: asyncio.Timeout | None = None
) -> None:
    body += part
    # A chunked body declares no length, so it is measured as it arrives.
    check_size(len(body))
    reservation.grow_to(len(body), upload)
