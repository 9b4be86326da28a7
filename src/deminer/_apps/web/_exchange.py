"""A request's body on its way in, and answers and refusals on their way out."""

from collections.abc import Awaitable, Callable, Mapping
from http import HTTPStatus
from typing import Any, TypeAlias

from starlette.requests import Request
from starlette.responses import Response

from deminer._services import engine
from deminer.errors import DeminerError

Endpoint: TypeAlias = Callable[[Request], Awaitable[Response]]


class Refused(Exception):
    """A request that the server will not take, whatever it asks."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status

    def response(self) -> Response:
        kind = HTTPStatus(self.status).phrase.replace(" ", "")
        kind = "TooLarge" if self.status == 413 else kind  # Python has renamed that one.
        return as_json({"error": str(self), "error_type": kind}, self.status)


def as_json(answer: Mapping[str, Any], status: int = 200) -> Response:
    return Response(engine.encode(answer), status, media_type="application/json")


def as_refusal(error: DeminerError, **more: object) -> Response:
    return as_json(more | engine.refusal(error), 400)


async def read_body(request: Request, most: int) -> bytes:
    """One that says that it is too long is refused unread."""
    body, claimed = bytearray(), request.headers.get("content-length", "")
    if not claimed.isdecimal() or int(claimed) <= most:
        async for piece in request.stream():
            body += piece
            if len(body) > most:
                break
        else:
            return bytes(body)
    raise Refused(413, f"the request is past the limit of {most >> 20} MiB")
