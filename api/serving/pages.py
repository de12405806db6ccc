"""The pages: one shell and its ES modules, under a strict Content-Security-Policy."""

from os import PathLike
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Response
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles
from starlette.datastructures import Headers
from starlette.types import Receive, Scope, Send

STATIC = Path(__file__).parents[1] / "static"
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data: blob:; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
)
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}
# The system's table of media types is not used. A Windows registry may call a script plain text, and browsers then
# refuse to run it.
_MEDIA_TYPES = {
    ".css": "text/css; charset=utf-8",
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".svg": "image/svg+xml",
}


class _Assets(StaticFiles):
    def file_response(self, full_path: str | PathLike[str], *args: Any, **kwargs: Any) -> Response:
        response = super().file_response(full_path, *args, **kwargs)
        response.headers.update(_HEADERS)
        if media_type := _MEDIA_TYPES.get(Path(full_path).suffix):
            response.headers["Content-Type"] = media_type
        return response


def _shell(status: int = 200) -> Response:
    return FileResponse(STATIC / "index.html", status, _HEADERS, _MEDIA_TYPES[".html"])


def serve_pages(app: FastAPI) -> None:
    @app.get("/", include_in_schema=False)
    @app.get("/play", include_in_schema=False)
    @app.get("/screen", include_in_schema=False)
    async def shell() -> Response:
        return _shell()

    async def no_such_address(scope: Scope, receive: Receive, send: Send) -> None:
        """A person who mistyped gets a page, and a program gets a problem."""
        browsing = scope.get("method") == "GET" and "text/html" in Headers(scope=scope).get("accept", "")
        respond = _shell(404) if browsing and not scope["path"].startswith("/v1/") else app.router.not_found
        await respond(scope, receive, send)

    app.router.default = no_such_address
    app.mount("/static", _Assets(directory=STATIC))
