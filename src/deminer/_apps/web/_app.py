"""The application: the API, the pages, and the private routes behind them."""

from fastapi import FastAPI
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

from deminer._apps.web import _api, _assets, _private, _schema
from deminer._apps.web._exchange import Refused, as_refusal
from deminer._apps.web._guard import Guard, Hosts
from deminer._apps.web._work import Workers
from deminer.errors import DeminerError

_FAULTS = {404: "there is no such route: /openapi.json lists them", 405: "this route takes {Allow}"}


def create_app(hosts: Hosts, workers: Workers) -> FastAPI:
    # FastAPI's pages of documentation would load scripts from another site.
    app = FastAPI(docs_url=None, redoc_url=None, redirect_slashes=False)
    app.openapi = _schema.document  # type: ignore[method-assign]
    app.add_middleware(Guard, hosts=hosts)
    for kind in (DeminerError, Refused, HTTPException, ClientDisconnect, MemoryError, OSError):
        app.add_exception_handler(kind, _refuse)
    private = _private.Routes(workers)
    for path, endpoint in (_api.endpoints(workers) | private.endpoints()).items():
        app.add_route(path, endpoint, ["POST"])
    app.router.add_websocket_route("/private/line", private.line)
    for path, endpoint in _assets.endpoints().items():
        app.add_route(path, endpoint, ["GET"])
    return app


async def _refuse(request: Request, error: Exception) -> Response:
    if isinstance(error, DeminerError):
        return as_refusal(error)
    if isinstance(error, Refused):
        return error.response()
    if isinstance(error, HTTPException):
        headers = error.headers or {}
        fault = _FAULTS.get(error.status_code, error.detail).format_map(headers)
        response = Refused(error.status_code, fault).response()
        response.headers.update(headers)
        return response
    if isinstance(error, ClientDisconnect):
        return Refused(400, "the request was cut off").response()
    return Refused(500, str(error) if isinstance(error, OSError) else "out of memory").response()
