"""The FastAPI application: operations, health, metrics, the reference and the game."""

from collections.abc import Sequence
from importlib.metadata import version
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.middleware.cors import CORSMiddleware
from fastapi_offline import FastAPIOffline
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from starlette.types import ASGIApp

from memory_oracle.base.errors import ErrorCode, Problem
from memory_oracle.operations.catalog import OPERATIONS
from memory_oracle.operations.runner import Runner
from memory_oracle.rest.connection import FinishRequest
from memory_oracle.rest.middleware import NormalisePath, NotModified
from memory_oracle.rest.openapi import complete_openapi
from memory_oracle.rest.page import add_page
from memory_oracle.rest.responses import problem_response, response
from memory_oracle.rest.routes import Operations


def documented_app(
    prefix: str = "", *, needs_key: bool = False, every_spelling: bool = False
) -> FastAPI:
    """The reference of the operations. It can describe them, but not yet answer."""
    # The offline flavour serves Swagger UI's files itself, so /docs loads nothing from outside.
    app: FastAPI = FastAPIOffline(
        title="Memory Oracle",
        version=version("memory-oracle"),
        description="A tablebase for the card game Memory. It keeps no games: "
        f"every request carries all that it needs. [Play the game]({prefix}/).",
        servers=[{"url": prefix or "/"}],
        root_path_in_servers=False,
        redoc_url=None,
        # A redirect would name the host that the proxy called, which the client cannot reach.
        redirect_slashes=False,
        # The metrics are Prometheus's. Looking for another provider costs a whole game 7%.
        telemetry={"tracing": False, "metrics": False, "logs": False},
        exception_handlers={404: _not_found, 405: _wrong_method},
    )
    complete_openapi(app, needs_key=needs_key, every_spelling=every_spelling)
    return app


def create_app(runner: Runner, cors_origins: Sequence[str], prefix: str) -> ASGIApp:
    site = documented_app(prefix, needs_key=runner.access.restricted)
    # Each layer sees a request before those above it here.
    app: ASGIApp = Operations(site, prefix, runner)
    _add_monitoring(site, runner)
    add_page(site, prefix)
    app = NotModified(app)
    app = NormalisePath(app, prefix, site.routes)
    app = CORSMiddleware(
        app,
        allow_origins=[origin.rstrip("/") for origin in cors_origins],
        allow_methods=["GET", "HEAD", "POST"],
        allow_headers=["*"],
        expose_headers=["ETag", "Retry-After", "Location"],
        max_age=7200,
    )
    return FinishRequest(app)


def _add_monitoring(app: FastAPI, runner: Runner) -> None:
    async def alive(_: Request) -> Response:
        return response(b'{"status":"ok"}')

    async def ready(request: Request) -> Response:
        if runner.ready:
            return await alive(request)
        return problem_response(
            Problem(ErrorCode.SHUTTING_DOWN, "this front end is stopping; use another")
        )

    async def metrics(_: Request) -> Response:
        return response(generate_latest(), CONTENT_TYPE_PLAIN_0_0_4)

    app.add_route("/healthz", alive)
    app.add_route("/readyz", ready)
    app.add_route("/metrics", metrics)


async def _not_found(request: Request, _: Any) -> Response:
    if request.method == "CONNECT":
        problem = Problem(ErrorCode.METHOD_NOT_ALLOWED, "this is not a proxy", "method")
    else:
        paths = ", ".join(request.scope["root_path"] + each.path for each in OPERATIONS)
        problem = Problem(ErrorCode.NOT_FOUND, f"there is nothing here; use {paths}", "path")
    return problem_response(problem)


async def _wrong_method(_: Request, error: Any) -> Response:
    allowed = "POST" if "POST" in (error.headers or {}).get("Allow", "") else "GET, HEAD"
    message = f"this path does not take it; use {allowed}"
    refusal = problem_response(Problem(ErrorCode.METHOD_NOT_ALLOWED, message, "method"))
    refusal.headers["allow"] = allowed
    return refusal
