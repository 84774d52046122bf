"""Starlette's CORS rules, with less work for requests that do not come from another origin."""

from collections.abc import Awaitable, Sequence

from starlette.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp, Message, Receive, Scope, Send

VARY_BY_ORIGIN = (b"vary", b"Origin")
"""Or a shared cache could give a reply that allows no origin to a browser."""


class Cors(CORSMiddleware):
    def __init__(self, app: ASGIApp, origins: Sequence[str]) -> None:
        super().__init__(
            app,
            allow_origins=[origin.rstrip("/") for origin in origins],
            allow_methods=["GET", "HEAD", "POST"],
            allow_headers=["*"],
            expose_headers=["ETag", "Retry-After", "Location"],
            max_age=7200,
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        for name, _ in scope["headers"]:
            if name == b"origin":
                return await super().__call__(scope, receive, send)

        def send_with_vary(message: Message) -> Awaitable[None]:
            if "headers" in message:
                message["headers"] = [*message["headers"], VARY_BY_ORIGIN]
            return send(message)

        return await self.app(scope, receive, send_with_vary)
