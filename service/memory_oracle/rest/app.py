"""The FastAPI application: operations, health, metrics, the reference and the game."""

from collections.abc import Sequence
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi_offline import FastAPIOffline
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from starlette.routing import Mount, Route
from starlette.types import ASGIApp

from memory_oracle.base.errors import ErrorCode, Problem
from memory_oracle.operations.runner import Oracle
from memory_oracle.rest.cors import Cors
from memory_oracle.rest.endpoints import Endpoint
from memory_oracle.rest.openapi import openapi_document
from memory_oracle.rest.page import add_page
from memory_oracle.rest.prefix import UnderPrefix
from memory_oracle.rest.protocol import KeptReply
from memory_oracle.rest.replies import Reply, problem_reply
from memory_oracle.rest.router import Router
from memory_oracle.rest.routes import ROUTES


def create_app(
    oracle: Oracle, cors_origins: Sequence[str], prefix: str
) -> tuple[ASGIApp, KeptReply]:
    """The application, and the replies that may be sent without it."""
    # The offline flavour serves Swagger UI's files itself, so /docs loads nothing from outside.
    # A redirect would name the host that the proxy called, which the client cannot reach.
    app: FastAPI = FastAPIOffline(title="Memory Oracle", redoc_url=None, redirect_slashes=False)
    document = openapi_document(needs_key=oracle.access.restricted, prefix=prefix)
    app.openapi = lambda: document  # type: ignore[method-assign]
    # Plain routes: the application layer reads the requests, the same way for every transport.
    for route in ROUTES:
        app.routes.append(Route(route.path, Endpoint(oracle, route), methods=[route.method]))
    _add_monitoring(app, oracle)
    add_page(app, prefix)
    app.add_exception_handler(404, _not_found)
    app.add_exception_handler(405, _wrong_method)
    router = Router(app, oracle, prefix)
    served = Cors(router, cors_origins)
    paths = [route.path for route in app.routes if isinstance(route, Route | Mount)]
    return UnderPrefix(served, prefix, paths) if prefix else served, router.kept_reply


def _add_monitoring(app: FastAPI, oracle: Oracle) -> None:
    async def alive(_: Request) -> Response:
        return Reply(b'{"status":"ok"}').header("cache-control", "no-store")

    async def ready(request: Request) -> Response:
        if oracle.ready:
            return await alive(request)
        return problem_reply(
            Problem(ErrorCode.SHUTTING_DOWN, "this front end is stopping; use another")
        )

    async def metrics(_: Request) -> Response:
        return Reply(generate_latest(), CONTENT_TYPE_PLAIN_0_0_4)

    app.add_route("/healthz", alive)
    app.add_route("/readyz", ready)
    app.add_route("/metrics", metrics)


async def _not_found(request: Request, _: Any) -> Response:
    paths = ", ".join(request.scope["root_path"] + route.path for route in ROUTES)
    return problem_reply(
        Problem(ErrorCode.NOT_FOUND, f"there is nothing here; use {paths}", "path")
    )


async def _wrong_method(_: Request, error: Any) -> Response:
    allowed = (error.headers or {}).get("Allow", "GET")
    problem = Problem(
        ErrorCode.METHOD_NOT_ALLOWED, f"this path does not take it; use {allowed}", "method"
    )
    return problem_reply(problem).header("allow", allowed)
