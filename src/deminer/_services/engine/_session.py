"""A conversation in lines: the questions, and the bot's side of the arena's protocol."""

from typing import Any, Final, get_args

from deminer._io.json_text import decode, encode
from deminer._kernel.checks import as_choice, as_int
from deminer._kernel.types import Start
from deminer._services.arena.external import PROTOCOL
from deminer._services.engine._questions import QUESTIONS, answer, refusal
from deminer._services.engine.keys import Keys, Limits, as_id
from deminer._solver.analysis import analyse_quietly, check_alive
from deminer._solver.strategy import as_strategy, move_from
from deminer.errors import DeminerError, InvalidInput
from deminer.level import Level
from deminer.position import Position

_TYPES: Final = (*QUESTIONS, "hello", "move")


class Session:
    """Gives a line for a line. All that it remembers is the rules of the last `hello`."""

    def __init__(self, strategy: str | None = None, limits: Limits | None = None) -> None:
        self._strategy = None if strategy is None else as_strategy(strategy)
        self.limits = limits or Limits()
        self._rules: tuple[Level, Start] | None = None

    def reply(self, line: bytes) -> str:
        """The answer, or the error, with the request's `id` if one could be read."""
        name = None
        try:
            if len(line) > self.limits.request_bytes:
                raise InvalidInput(f"a request may hold {self.limits.request_bytes:,} bytes")
            request = decode(line)
            name = as_id(request.get("id"))
            found = self._answer(request)
        except DeminerError as error:
            found = refusal(error)
        except MemoryError:
            found = {"error": "out of memory", "error_type": "MemoryError"}
        return encode({"id": name} | found)

    def _answer(self, request: dict[str, Any]) -> dict[str, Any]:
        kind = request.get("type")
        kind = "analyse" if kind == "analyze" else as_choice(kind, "type", _TYPES)
        if kind == "hello":
            return self._greet(Keys(request, self.limits))
        if kind == "move":
            return self._move(Keys(request, self.limits))
        return answer(kind, request, self.limits, self._strategy)

    def _greet(self, request: Keys) -> dict[str, Any]:
        self._rules = None
        # A newer arena speaks our protocol too.
        as_int(request.get("protocol", PROTOCOL), "protocol", PROTOCOL)
        level = Level(*map(request.get, ("width", "height", "mines")))
        request.check_size(level.cells)
        self._rules = level, as_choice(request.get("start", "safe"), "start", get_args(Start))
        return {"protocol": PROTOCOL}

    def _move(self, request: Keys) -> dict[str, Any]:
        if self._rules is None:
            raise InvalidInput("a move needs the rules first: send hello")
        (level, start), cells = self._rules, request.cells()
        if cells.shape != level.shape:
            raise InvalidInput(f"the cells are not those of {level}, which hello named")
        position = Position(cells, level.mines)
        check_alive(position.cells)
        analysis = analyse_quietly(position)
        return {"open": analysis.safe or [move_from(analysis, self._strategy, start).cell]}
