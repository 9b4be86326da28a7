"""Bots that are programs, and the arena's side of the protocol that they speak."""

import json
import os
import shutil
import sys
from codecs import BOM_UTF8
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Final

import numpy as np

from deminer._boards.generation import Recipe
from deminer._kernel.checks import show
from deminer._kernel.types import Cells
from deminer._services.arena import _command_line
from deminer._services.arena._child import Child
from deminer._solver.bots.referee import Foul
from deminer.errors import InvalidInput

PROTOCOL: Final = 1

_MOVE: Final = b'{"type":"move","id":%d,"game":%d,"cells":%b}\n'
_AS_DIGITS: Final = bytes.maketrans(bytes(range(9)), b"012345678")
_read_value: Final = json.JSONDecoder().raw_decode
_REPLY_BYTES: Final = 1 << 16
_REPLY_BYTES_PER_CELL: Final = 64


@dataclass(frozen=True, slots=True, init=False)
class ExternalBot:
    """A program that speaks the arena's protocol on its standard input and output.

    `command` is a list of words, or a string that is split as a shell would; no shell runs it.
    `startup` is the seconds that the program may take to answer the greeting.
    """

    command: tuple[str, ...]
    startup: float

    def __init__(
        self,
        command: str | os.PathLike[str] | Sequence[str | os.PathLike[str]],
        *,
        startup: float = 30.0,
    ) -> None:
        object.__setattr__(self, "command", _as_words(command))
        object.__setattr__(self, "startup", as_seconds(startup, "startup"))

    def __str__(self) -> str:
        return _command_line.join(self.command)


class Declined(Foul):
    """A program answered the greeting, and will not play."""


class _GridWriter:
    """Writes cells of -1 to 8 as JSON, by copying their bytes into the text of an empty grid."""

    def __init__(self, height: int, width: int) -> None:
        self._text = bytearray(_compact([[0] * width] * height))
        self._places = np.ndarray((height, width), np.int8, self._text, 2, (2 * width + 2, 2))

    def write(self, cells: Cells) -> bytearray:
        self._places[...] = cells
        return self._text.translate(_AS_DIGITS).replace(b"\xff", b"-1")


class Connection:
    """One program, which is started when it is needed and stopped if it breaks the protocol."""

    def __init__(self, bot: ExternalBot, recipe: Recipe, timeout: float) -> None:
        if shutil.which(bot.command[0]) is None:
            raise InvalidInput(f"there is no program {bot.command[0]!r} that can be run")
        self._bot, self._recipe, self._timeout = bot, recipe, timeout
        self._child: Child | None = None
        self._requests = 0
        self._grid = _GridWriter(*recipe.level.shape)

    def open(self) -> Child:
        if self._child is None:
            most_bytes = _REPLY_BYTES + _REPLY_BYTES_PER_CELL * self._recipe.level.cells
            self._child = Child(self._bot.command, most_bytes)
            try:
                self._greet(self._child)
            except BaseException:
                self.close()
                raise
        return self._child

    def close(self, grace: float = 0.0) -> None:
        if self._child is not None:
            self._child.stop(grace)
            self._child = None

    def move(self, game: int, cells: Cells) -> object:
        child = self.open()
        self._requests += 1
        request = _MOVE % (self._requests, game, self._grid.write(cells))
        try:
            reply = _ask(child, request, self._timeout)
            if reply.get("id") != self._requests or not ("open" in reply or "error" in reply):
                raise Foul(f"the bot answered move {self._requests} with {show(reply)}")
        except BaseException:  # After Ctrl-C too, its next line could be the answer to anything.
            self.close()
            raise
        if "error" in reply:
            raise Foul(str(reply["error"]), "raised")
        return reply["open"]

    def _greet(self, child: Child) -> None:
        level = self._recipe.level
        greeting = {
            "type": "hello",
            "protocol": PROTOCOL,
            "width": level.width,
            "height": level.height,
            "mines": level.mines,
            "start": self._recipe.start,
            "no_guess": self._recipe.no_guess,
            "timeout": self._timeout,
        }
        reply = _ask(child, _compact(greeting) + b"\n", self._bot.startup)
        if "error" in reply:
            raise Declined(str(reply["error"]), "raised")
        if "protocol" not in reply:
            raise Foul(f"the bot answered the greeting with {show(reply)}")
        if reply["protocol"] != PROTOCOL:
            raise Declined(f"it speaks protocol {show(reply['protocol'])}, not {PROTOCOL}")


def hosted(address: str) -> ExternalBot:
    """A program that plays `module:function`, which it looks for where this one would."""
    folders = map(str, sys.path)
    return ExternalBot([sys.executable, "-P", "-m", f"{__package__}._host", address, *folders])


def as_seconds(value: object, name: str) -> float:
    if isinstance(value, int | float) and not isinstance(value, bool) and value > 0:
        return float(min(value, 1e6))  # Clocks overflow on much more.
    raise InvalidInput(f"{name} must be a number of seconds above 0, not {show(value)}")


def _compact(value: object) -> bytes:
    return json.dumps(value, separators=(",", ":")).encode()


def _ask(child: Child, request: bytes, seconds: float) -> dict[str, Any]:
    line = child.ask(request, seconds)
    try:
        # `json.loads` would take twice as long, to guess the encoding and to look for spaces.
        text = line.removeprefix(BOM_UTF8).strip().decode()
        reply, end = _read_value(text)
        reply = reply if end == len(text) else None
    except (ValueError, RecursionError):
        reply = None
    if not isinstance(reply, dict):
        text = line.decode(errors="replace").strip()
        raise Foul(f"the bot wrote {show(text)}, which is no JSON object")
    return reply


def _as_words(command: Any) -> tuple[str, ...]:
    try:
        if isinstance(command, str):
            command = _command_line.split(command)
        elif isinstance(command, os.PathLike):
            command = [command]
        words = tuple(map(os.fsdecode, command))
    except (TypeError, ValueError) as error:
        raise InvalidInput(f"cannot read the command {show(command)}: {error}") from None
    if not words or any("\0" in word for word in words):
        raise InvalidInput(f"{show(command)} is not a command")
    return words
