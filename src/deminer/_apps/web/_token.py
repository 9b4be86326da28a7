"""Lets in only those who have the server's token."""

import re
from secrets import compare_digest
from typing import Final

from starlette.requests import HTTPConnection
from starlette.responses import RedirectResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from deminer._apps.web._exchange import turn_away

_LACK: Final = (
    "this server needs its token: open the address that it printed, "
    "or send the header 'Authorization: Bearer TOKEN'"
)
_COOKIE_SECONDS: Final = 400 * 24 * 3600  # the longest that browsers allow


class TokenCheck:
    """ASGI middleware. A script sends the token in a header, and a browser in a cookie.

    The cookie is set by a visit to an address with `?token=`, which then redirects to one without.
    """

    def __init__(self, app: ASGIApp, token: str) -> None:
        self._app, self._token = app, token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request, app = HTTPConnection(scope), self._app
        # A host's ports all share its cookies, so each server needs a name of its own.
        cookie = "deminer-" + re.sub(r"\W", "-", request.headers["host"])
        scheme, _, credentials = request.headers.get("authorization", "").partition(" ")
        in_header = credentials.strip() if scheme.lower() == "bearer" else None
        in_address = request.query_params.get("token") if scope.get("method") == "GET" else None
        if not any(map(self._is_right, (in_header, in_address, request.cookies.get(cookie)))):
            app = turn_away(scope, receive, 401, _LACK, {"www-authenticate": "Bearer"})
        elif in_address is not None:
            # A browser keeps the part after "#". Two slashes would begin another site's address.
            app = RedirectResponse("/" + scope["path"].lstrip("/"), 303)
            app.set_cookie(cookie, self._token, _COOKIE_SECONDS, httponly=True, samesite="lax")
        await app(scope, receive, send)

    def _is_right(self, offer: str | None) -> bool:
        return offer is not None and compare_digest(offer.encode(), self._token.encode())
