"""Serves the game at /. Its files ship in the package, and use only the public API."""

from pathlib import Path

from fastapi import FastAPI, Request, Response

from memory_oracle.rest.responses import response

WEB = Path(__file__).parents[1] / "web"
MEDIA_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".svg": "image/svg+xml",
}


def add_page(app: FastAPI, prefix: str) -> None:
    for file in WEB.iterdir():
        if file.name == "index.html":
            # Without a base, the page's links would leave the prefix when it has no final slash.
            head = f'<head>\n  <base href="{prefix}/">' if prefix else "<head>"
            _add_file(app, "/", file.read_bytes().replace(b"<head>", head.encode()), ".html")
        elif file.suffix in MEDIA_TYPES:
            _add_file(app, f"/web/{file.name}", file.read_bytes(), file.suffix)
    if not (WEB / "client.js").exists():
        # A wheel has its own copy of the JavaScript client. This is a checkout.
        client = WEB.parents[2] / "clients" / "js" / "index.js"
        _add_file(app, "/web/client.js", client.read_bytes(), ".js")


def _add_file(app: FastAPI, path: str, content: bytes, suffix: str) -> None:
    async def serve(_: Request) -> Response:
        # Always revalidated, so that an upgrade never mixes old scripts with new ones.
        file = response(content, MEDIA_TYPES[suffix], cache_control="no-cache")
        file.headers["content-security-policy"] = "default-src 'self'; base-uri 'self'"
        return file

    app.add_route(path, serve)
