"""The pages and their files. All are read at the start, so no request ever names a path."""

import hashlib
from functools import partial
from pathlib import Path
from string import Template
from typing import Final

from starlette.requests import Request
from starlette.responses import Response

from deminer._apps.web._exchange import Endpoint

PAGES: Final = ("analyse", "play", "review", "odds", "records")

_FOLDER: Final = Path(__file__).with_name("static")
# Windows' own table of types may call a script plain text.
_TYPES: Final = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


def endpoints() -> dict[str, Endpoint]:
    pages = {f"/{name}": _endpoint(_page(name), "text/html") for name in PAGES}
    files = {
        f"/static/{path.relative_to(_FOLDER).as_posix()}": _endpoint(path.read_bytes(), kind)
        for path in sorted(_FOLDER.rglob("*"))
        if (kind := _TYPES.get(path.suffix))
    }
    return {"/": pages["/analyse"]} | pages | files


def _page(name: str) -> bytes:
    frame, main = ((_FOLDER / f"html/{part}.html").read_text("utf-8") for part in ("frame", name))
    current = {page: "page" if page == name else "false" for page in PAGES}
    return Template(frame).substitute(current, name=name, title=name.title(), main=main).encode()


def _endpoint(content: bytes, kind: str) -> Endpoint:
    return partial(_send, content, kind, f'"{hashlib.blake2b(content, digest_size=8).hexdigest()}"')


async def _send(content: bytes, kind: str, tag: str, request: Request) -> Response:
    headers = {"etag": tag, "cache-control": "no-cache"}
    if request.headers.get("if-none-match") == tag:
        return Response(status_code=304, headers=headers)
    return Response(content, headers=headers, media_type=kind)
