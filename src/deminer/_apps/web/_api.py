"""The released routes, which are the questions of `deminer engine`."""

from functools import partial

from starlette.requests import Request
from starlette.responses import Response

from deminer._apps.web import _limits
from deminer._apps.web._exchange import Endpoint, as_json, as_refusal, read_body
from deminer._apps.web._work import Workers
from deminer._kernel.checks import as_choice
from deminer._services import engine
from deminer._services.engine._request import as_id
from deminer.errors import DeminerError


def endpoints(workers: Workers) -> dict[str, Endpoint]:
    return {f"/api/{question}": partial(_ask, workers, question) for question in engine.QUESTIONS}


async def _ask(workers: Workers, question: str, request: Request) -> Response:
    name = None
    try:
        keys = engine.decode(await read_body(request, _limits.API.request_bytes))
        name = as_id(keys.get("id"))
        if (kind := keys.get("type")) is not None:
            as_choice("analyse" if kind == "analyze" else kind, "on this route, type", [question])
        return await workers.run(
            request.receive,
            lambda: as_json({"id": name} | engine.answer(question, keys, _limits.API)),
        )
    except DeminerError as error:
        return as_refusal(error, id=name)
