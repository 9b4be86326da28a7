"""The one table of formats. A format's module is imported when it is first used."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from importlib import import_module
from types import ModuleType
from typing import BinaryIO, Final, NamedTuple

from deminer._io.formats._games import Games
from deminer._io.formats.source import Source
from deminer._kernel.checks import show
from deminer._text.arrays import GameArrays
from deminer.errors import InvalidInput


class Format(NamedTuple):
    """Its module has `read(source)`, and `write(game)` or else `write_all(games, file)`.

    A module that serves several formats is `shared`, and its functions take the name first.
    """

    name: str
    suffixes: tuple[str, ...] = ()
    several: bool = False
    binary: bool = False
    first_click: bool = False
    shared: str = ""

    @property
    @cache  # noqa: B019  The table lives for ever anyway.
    def module(self) -> ModuleType:
        return import_module(f"{__package__}.{self.shared or self.name.replace('-', '_')}")

    def read(self, source: Source) -> Iterator[GameArrays]:
        read: Callable[..., Iterator[GameArrays]] = self.module.read
        return read(self.name, source) if self.shared else read(source)

    def write(self, games: Games, file: BinaryIO) -> None:
        module = self.module
        if hasattr(module, "write_all"):
            module.write_all(games, file)
            return
        for game in games:
            piece = module.write(self.name, game) if self.shared else module.write(game)
            file.write(piece if isinstance(piece, bytes) else f"{piece}\n".encode())


def _replay(name: str) -> Format:
    return Format(name, (f".{name}",), binary=name != "rawvf", first_click=True, shared="replay")


# Each of these both reads and writes a plain board or position.
_PLAIN: Final = (
    Format("text", (".txt", ""), several=True, first_click=True),
    Format("mbf", (".mbf",), binary=True),
    Format("mbf-hex", (".hex",)),
    Format("mine", (".mine",)),
    Format("jsminesweeper", several=True),
    Format("pttacg", several=True),
    Format("tatham", several=True, first_click=True),
    Format("minesweepr"),
    Format("uva", several=True),
    Format("kattis"),
    Format("exercism"),
    Format("leetcode", (".json",), several=True),
    Format("discord", first_click=True),
    Format("npy", (".npy",), several=True, binary=True),
    Format("npz", (".npz",), several=True, binary=True, first_click=True),
)
_ONLY_READ: Final = (Format("metasweeper", (".board",)), Format("screenshot", binary=True))
_ONLY_WRITTEN: Final = (
    Format("png", (".png",), binary=True, shared="picture"),
    Format("svg", (".svg",), shared="picture"),
)
_REPLAYS: Final = tuple(map(_replay, ("rmv", "avf", "evf", "evfs", "mvf", "rawvf")))
_TABLE: Final = {entry.name: entry for entry in (*_PLAIN, *_ONLY_READ, *_REPLAYS, *_ONLY_WRITTEN)}
FORMATS: Final = tuple(entry.name for entry in _PLAIN)
READ: Final = tuple(name for name, entry in _TABLE.items() if entry not in _ONLY_WRITTEN)
WRITTEN: Final = (*FORMATS, "evf", "rawvf", "png", "svg")


def for_reading(name: object) -> Format:
    if (plain := _plain(name)) not in READ:
        raise InvalidInput(f"format must be one of {', '.join(READ)}, not {show(name)}")
    return _TABLE[plain]


def for_writing(name: object, suffix: str = "") -> Format:
    """The format of that name, or with no name that of the suffix."""
    choices = ", ".join(WRITTEN)
    if name is None:
        name = next((key for key in _TABLE if suffix.lower() in _TABLE[key].suffixes), None)
    if name is None:
        raise InvalidInput(
            f"the suffix {show(suffix)} names no format: "
            f"choose one of {choices} with --format (format= in Python)"
        )
    if (plain := _plain(name)) in WRITTEN:
        return _TABLE[plain]
    if plain in READ:
        raise InvalidInput(f"{plain} is only read: what can be written is {choices}")
    raise InvalidInput(f"format must be one of {choices}, not {show(name)}")


def _plain(name: object) -> str:
    return re.sub("[ _]", "-", name.strip().lower()) if isinstance(name, str) else ""
