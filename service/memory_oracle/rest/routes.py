"""A route for each operation, and its description for the OpenAPI document.

They are two things, since FastAPI would read a typed route's 4 MiB on the event loop, and before
the key is checked.
"""

from collections.abc import Callable
from typing import Annotated, Any

from fastapi import Body, FastAPI, Path, Query
from fastapi.routing import APIRoute
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from memory_oracle.operations.catalog import MOVE, OPERATIONS
from memory_oracle.operations.operation import Operation
from memory_oracle.operations.runner import Runner
from memory_oracle.rest.call import FORMATS, Endpoint, MoveEndpoint
from memory_oracle.rest.responses import PROBLEM_JSON
from memory_oracle.schemas.answers import described

_PROBLEM = {PROBLEM_JSON: {"schema": {"$ref": "#/components/schemas/Problem"}}}
_REFUSALS = {
    401: "The API key is missing or wrong.",
    404: "There is no such thing.",
    409: "A newer release wrote this simulation, and this one cannot read it.",
    413: "The request is past a limit on size or work.",
    422: "The request cannot be answered as it stands.",
    503: "Not yet: ask again after `Retry-After` seconds.",
}
_FORMAT = {
    "name": "format",
    "in": "query",
    "required": False,
    "schema": {"type": "string", "enum": list(FORMATS), "default": FORMATS[0]},
}


class Operations:
    """Adds the operations to a site, and takes their requests past its layers and its router.

    The router is left with paths that hold an id, HEAD, and wrong methods.
    """

    def __init__(self, site: FastAPI, prefix: str, runner: Runner) -> None:
        self._site = site
        self._direct: dict[tuple[str, str], ASGIApp] = {}
        for operation in OPERATIONS:
            endpoint = MoveEndpoint(runner) if operation is MOVE else Endpoint(runner, operation)
            site.router.routes.append(Route(operation.path, endpoint, methods=[operation.method]))
            if "{" not in operation.path:
                self._direct[operation.method, prefix + operation.path] = endpoint

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await self._direct.get((scope["method"], scope["path"]), self._site)(scope, receive, send)


def route_of(operation: Operation[Any, Any]) -> APIRoute:
    return APIRoute(
        operation.path,
        _typed(operation),
        methods=[operation.method],
        operation_id=operation.name,
        summary=operation.summary,
        status_code=202 if operation.creates else 200,
        response_model=described(operation.answer),
        response_description="The answer.",
        responses=_other_responses(operation),
        openapi_extra={"parameters": [_FORMAT]} if operation.as_csv else None,
    )


def _typed(operation: Operation[Any, Any]) -> Callable[..., None]:
    """A function that takes what the operation takes, for FastAPI to describe."""
    model = operation.request
    examples: Any = {name: {"value": body} for name, body in operation.examples.items()}
    id_field = model.model_fields.get("id")

    def by_id(id: Annotated[str, Path(description=id_field and id_field.description)]) -> None: ...
    def by_query(query: Annotated[model, Query()]) -> None: ...  # type: ignore[valid-type]
    def by_body(body: Annotated[model, Body(openapi_examples=examples)]) -> None: ...  # type: ignore[valid-type]

    if "{id}" in operation.path:
        return by_id
    return by_query if operation.method == "GET" else by_body


def _other_responses(operation: Operation[Any, Any]) -> dict[int | str, dict[str, Any]]:
    responses: dict[int | str, dict[str, Any]] = {}
    if operation.as_csv:
        responses[200] = {"content": {"text/csv": {"schema": {"type": "string"}}}}
    if operation.cacheable:
        responses[304] = {"description": "The answer still has the tag in `If-None-Match`."}
    for status, description in _REFUSALS.items():
        responses[status] = {"description": description, "content": _PROBLEM}
    return responses
