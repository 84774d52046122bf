"""A FastAPI route for each operation."""

from collections.abc import Callable
from inspect import Parameter, Signature
from typing import Annotated, Any

from fastapi import Body, FastAPI, Path, Query, Request, Response
from fastapi.routing import APIRoute

from memory_oracle.operations.catalog import OPERATIONS
from memory_oracle.operations.operation import Operation
from memory_oracle.rest.call import FORMATS, RestCall
from memory_oracle.rest.responses import PROBLEM_JSON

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


class OperationRoute(APIRoute):
    """Hands its endpoint the request unread. FastAPI would parse 4 MiB on the event loop."""

    def get_route_handler(self) -> Callable[[Request], Any]:
        return self.endpoint


def add_operations(app: FastAPI) -> None:
    for operation in OPERATIONS:
        endpoint = _endpoint(operation)
        app.router.add_api_route(
            operation.path,
            endpoint,
            methods=[operation.method],
            operation_id=operation.name,
            summary=operation.summary,
            status_code=202 if operation.creates else 200,
            response_model=operation.answer,
            response_description="The answer.",
            responses=_other_responses(operation),
            openapi_extra={"parameters": [_FORMAT]} if operation.as_csv else None,
            route_class_override=OperationRoute,
        )
        if operation.method == "GET":
            app.add_route(operation.path, endpoint, ["HEAD"], include_in_schema=False)


def _endpoint(operation: Operation[Any, Any]) -> Callable[..., Any]:
    async def endpoint(request: Request) -> Response:
        return await RestCall(request.app.state.runner, operation, request).respond()

    # FastAPI documents a route from its endpoint's signature.
    name, annotation = _parameter(operation)
    parameter = Parameter(name, Parameter.KEYWORD_ONLY, annotation=annotation)
    endpoint.__signature__ = Signature([parameter])  # type: ignore[attr-defined]
    return endpoint


def _parameter(operation: Operation[Any, Any]) -> tuple[str, Any]:
    if "{id}" in operation.path:
        about = operation.request.model_fields["id"].description
        return "id", Annotated[str, Path(description=about)]
    if operation.method == "GET":
        return "query", Annotated[operation.request, Query()]
    examples: Any = {name: {"value": body} for name, body in operation.examples.items()}
    return "body", Annotated[operation.request, Body(openapi_examples=examples)]


def _other_responses(operation: Operation[Any, Any]) -> dict[int | str, dict[str, Any]]:
    responses: dict[int | str, dict[str, Any]] = {}
    if operation.as_csv:
        responses[200] = {"content": {"text/csv": {"schema": {"type": "string"}}}}
    if operation.cacheable:
        responses[304] = {"description": "The answer still has the tag in `If-None-Match`."}
    for status, description in _REFUSALS.items():
        responses[status] = {"description": description, "content": _PROBLEM}
    return responses
