"""Serves the game at /. Its files ship in the package, and use only the public API."""

from pathlib import Path

from fastapi import FastAPI, Request, Response

from memory_oracle.rest.replies import Reply

WEB = Path(__file__).parents[1] / "web"
MEDIA_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".svg": "image/svg+xml",
}


def add_page(app: FastAPI) -> None:
    for file in WEB.iterdir():
        if file.suffix in MEDIA_TYPES:
            _add_file(app, "/" if file.name == "index.html" else f"/web/{file.name}", file)


def _add_file(app: FastAPI, path: str, file: Path) -> None:
    # Always revalidated, so that an upgrade never mixes old scripts with new ones.
    reply = Reply(file.read_bytes(), MEDIA_TYPES[file.suffix]).tagged("no-cache")
    reply.header("content-security-policy", "default-src 'self'; base-uri 'none'")

    async def serve(_: Request) -> Response:
        return reply

    app.add_route(path, serve)
