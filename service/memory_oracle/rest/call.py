"""An HTTP request as a call for the runner."""

import asyncio
from typing import Any

from fastapi import Request, Response
from pydantic_core import to_json
from starlette.requests import ClientDisconnect

from memory_oracle.base.errors import ErrorCode, Problem
from memory_oracle.operations.operation import Operation
from memory_oracle.operations.runner import Call, Runner
from memory_oracle.rest.responses import JSON, problem_response, response
from memory_oracle.schemas.parsing import one_value_each, read_json
from memory_oracle.schemas.sizes import check_size, steps_to_read_json
from memory_solver.errors import quoted

FORMATS = ("json", "csv")
MAX_AGE_SECONDS = 6 * 3600
"""Short enough that a corrected solver reaches clients within a day."""


class RestCall(Call[Response]):
    transport = "rest"

    def __init__(self, runner: Runner, operation: Operation[Any, Any], request: Request) -> None:
        self.operation = operation
        self.headers = request.scope["headers"]
        self._runner = runner
        self._request = request
        self._parameters: dict[str, Any] = {}
        self._body: bytes | None = None
        self._wants_csv = False
        self._watching: asyncio.Task[None] | None = None

    async def respond(self) -> Response:
        answer = await self._runner.answer(self)
        if self._watching:
            self._watching.cancel()
        return problem_response(answer) if isinstance(answer, Problem) else answer

    async def receive(self) -> int:
        self._parameters = _parameters(self._request)
        if self.operation.method == "GET":
            self._wants_csv = bool(self.operation.as_csv) and _format(self._parameters) == "csv"
            return 0
        for name in self._parameters:
            message = "this operation takes no parameters; put the field in the JSON body"
            raise Problem(ErrorCode.INVALID_REQUEST, message, quoted(name).strip("'"))
        self._body = await _body(self._request)
        return steps_to_read_json(self._body)

    def decode(self) -> Any:
        return self._parameters if self._body is None else read_json(self._body)

    def encode(self, answer: Any) -> Response:
        operation = self.operation
        if operation.creates:
            accepted = response(to_json(answer), status=202)
            prefix = self._request.scope["root_path"]
            accepted.headers["location"] = f"{prefix}{operation.path}/{answer.id}"
            return accepted
        audience = "private" if self._runner.access.restricted else "public"
        caching = f"{audience}, max-age={MAX_AGE_SECONDS}" if operation.cacheable else None
        if self._wants_csv and operation.as_csv:
            return response(operation.as_csv(answer).encode(), "text/csv", 200, caching)
        return response(to_json(answer), JSON, 200, caching)

    def cancel_on_hang_up(self) -> None:
        if self._watching is None:
            self._watching = asyncio.create_task(_watch(self._request, asyncio.current_task()))


async def _watch(request: Request, answering: Any) -> None:
    while (await request.receive())["type"] != "http.disconnect":
        pass
    answering.cancel()


def _parameters(request: Request) -> dict[str, Any]:
    pairs = request.query_params.multi_items() if request.scope["query_string"] else []
    # `_` is the cache-buster that jQuery and its kin add.
    asked = (pair for pair in pairs if pair[0] != "_")
    return one_value_each([*asked, *request.path_params.items()])


def _format(parameters: dict[str, Any]) -> str:
    given = str(parameters.pop("format", FORMATS[0]))
    if given.strip().lower() not in FORMATS:
        message = f"{quoted(given)} is not a choice; give {' or '.join(FORMATS)}"
        raise Problem(ErrorCode.INVALID_REQUEST, message, "format")
    return given.strip().lower()


async def _body(request: Request) -> bytes:
    check_size(int(request.headers.get("content-length", 0)))
    body = bytearray()
    try:
        async for chunk in request.stream():
            body += chunk
            # A chunked body declares no length, so it is measured as it arrives.
            check_size(len(body))
    except ClientDisconnect:
        message = "it was cut short; send all of it"
        raise Problem(ErrorCode.MALFORMED_BODY, message, "body") from None
    return bytes(body)
