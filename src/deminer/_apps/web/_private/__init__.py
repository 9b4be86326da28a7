"""The routes that only the pages use. They may change in any release.

Each is a plain function of a request's keys, or of a file's bytes. It gives JSON's keys, or a file.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, TypeAlias

from starlette.requests import Request
from starlette.responses import Response
from starlette.websockets import WebSocket, WebSocketDisconnect

from deminer._apps.web import _limits
from deminer._apps.web._exchange import Endpoint, Refused, read_body
from deminer._apps.web._private import analyse, odds, reading, records, review
from deminer._apps.web._private.play import Play
from deminer._apps.web._work import Workers
from deminer._services import engine
from deminer._services.engine._request import Request as Keys
from deminer.errors import DeminerError

Answer: TypeAlias = dict[str, Any] | bytes


class Routes:
    def __init__(self, workers: Workers) -> None:
        self._workers, play = workers, Play()
        self._of_keys: dict[str, Callable[[Keys], Answer]] = {
            "analyse/study": analyse.study,
            "analyse/worth": analyse.worth,
            "analyse/why": analyse.why,
            "analyse/picture": analyse.picture,
            "analyse/typed": reading.typed,
            "analyse/example": reading.example,
            "play/open": play.open,
            "play/deal": play.deal,
            "play/moves": play.moves,
            "play/again": play.again,
            "play/take-back": play.take_back,
            "play/hint": play.hint,
            "play/chances": play.chances,
            "play/verdict": play.verdict,
            "play/record": play.record,
            "odds": odds.figures,
            "records": records.tables,
            "records/game": records.game,
        }
        self._of_files: dict[str, Callable[[bytes], Answer]] = {
            "analyse/read": reading.read,
            "review/game": review.game,
            "review/graph": review.graph,
            "review/evf": review.evf,
        }

    def endpoints(self) -> dict[str, Endpoint]:
        names = *self._of_keys, *self._of_files
        return {f"/private/{name}": partial(self._post, name) for name in names}

    async def line(self, socket: WebSocket) -> None:
        """Answers messages of a route's name, a space and its keys, one at a time.

        It hangs up on what it cannot take, and the page then asks by POST.
        """
        await socket.accept()
        # RuntimeError is what Starlette and uvicorn raise for a socket that the page has closed.
        with suppress(WebSocketDisconnect, RuntimeError):
            while text := (await socket.receive()).get("text"):
                if (answer := await self._reply(socket, text)) is None:
                    break
                await socket.send_text(answer)
            await socket.close()

    async def _reply(self, socket: WebSocket, text: str) -> str | None:
        name, _, body = text.partition(" ")
        if name not in self._of_keys:
            return None
        try:
            answer = await self._workers.run(socket.receive, partial(self._answer, name, body))
        except DeminerError as error:
            return engine.encode(engine.refusal(error))
        except (Refused, MemoryError, OSError):
            return None
        return answer if isinstance(answer, str) else None

    async def _post(self, name: str, request: Request) -> Response:
        most = _limits.FILE_BYTES if name in self._of_files else _limits.PAGES.request_bytes
        work = partial(self._answer, name, await read_body(request, most))
        answer = await self._workers.run(request.receive, work)
        kind = "octet-stream" if isinstance(answer, bytes) else "json"
        return Response(answer, media_type=f"application/{kind}")

    def _answer(self, name: str, body: bytes | str) -> str | bytes:
        """JSON's text, or a file."""
        if name in self._of_keys:
            found = self._of_keys[name](Keys(engine.decode(body), _limits.PAGES))
        else:
            assert isinstance(body, bytes)
            found = self._of_files[name](body)
        return found if isinstance(found, bytes) else engine.encode(engine.plain(found))
