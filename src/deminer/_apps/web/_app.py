"""The application: every address that it answers, and what it says when it cannot."""

import mimetypes
from pathlib import Path
from string import Template
from typing import Final

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from deminer._apps.web import _schema
from deminer._apps.web._endpoints import Endpoints
from deminer._apps.web._exchange import Refusal
from deminer._apps.web._jobs import Jobs

PAGES: Final = ("analyse", "play", "review", "odds", "records")
STATIC: Final = Path(__file__).with_name("static")

_TYPES: Final = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_FAULTS: Final = {
    404: "there is no such route: /openapi.json lists them",
    405: "this route takes {Allow}",
}


def create_app(jobs: Jobs) -> Starlette:
    for suffix, kind in _TYPES.items():
        mimetypes.add_type(kind, suffix)  # Windows' registry may call a script plain text.
    app = Starlette(
        routes=[
            *Endpoints(jobs).routes(),
            *(Route(f"/{name}", _page(name), methods=["GET"]) for name in PAGES),
            Route("/", _page("analyse"), methods=["GET"]),
            Route("/openapi.json", JSONResponse(_schema.document()), methods=["GET"]),
            Mount("/static", StaticFiles(directory=STATIC)),
        ],
        exception_handlers=dict.fromkeys(
            (HTTPException, ClientDisconnect, MemoryError, OSError), _refuse
        ),
    )
    app.router.redirect_slashes = False
    return app


def _page(name: str) -> Response:
    frame, main = ((STATIC / f"html/{part}.html").read_text("utf-8") for part in ("frame", name))
    current = {page: "page" if page == name else "false" for page in PAGES}
    text = Template(frame).substitute(current, name=name, title=name.title(), main=main)
    return HTMLResponse(text)


async def _refuse(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        fault = _FAULTS.get(error.status_code, error.detail).format_map(error.headers or {})
        return Refusal(request, error.status_code, fault, error.headers)
    if isinstance(error, ClientDisconnect):
        return Response(status_code=400)  # Nobody is there to read it.
    return Refusal(request, 500, str(error) if isinstance(error, OSError) else "out of memory")
