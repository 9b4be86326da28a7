"""The one table of formats."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import BinaryIO, Final, NoReturn, TypeAlias

from deminer._io import replays
from deminer._io.formats import (
    discord,
    exercism,
    jsminesweeper,
    kattis,
    leetcode,
    mbf,
    mbf_hex,
    mine,
    minesweepr,
    npy,
    npz,
    pttacg,
    replay,
    screenshot,
    tatham,
    text,
    uva,
)
from deminer._io.formats._record import Record, Records
from deminer._io.formats._source import Source
from deminer._kernel.checks import show
from deminer.errors import InvalidInput

Writer: TypeAlias = Callable[[Records, BinaryIO], None]


@dataclass(frozen=True)
class Format:
    name: str
    read: Callable[[Source], Iterator[Record]]
    write: Writer
    suffixes: tuple[str, ...] = ()
    several: bool = False
    binary: bool = False
    first_click: bool = False


def _each(write: Callable[[Record], str | bytes], between: str = "", end: str = "") -> Writer:
    """A writer of files, from a writer of one record."""

    def write_all(records: Records, file: BinaryIO) -> None:
        lead = ""
        for piece in map(write, records):
            file.write(piece if isinstance(piece, bytes) else f"{lead}{piece}\n".encode())
            lead = between
        file.write(end.encode())

    return write_all


def _unwritten(records: Records, file: BinaryIO) -> NoReturn:
    raise InvalidInput("it is only read")


def _recorded(name: str) -> Format:
    write = _each(partial(replay.write, name)) if name in replays.WRITTEN_FORMATS else _unwritten
    read = partial(replay.read, name)
    return Format(name, read, write, (f".{name}",), binary=name != "rawvf", first_click=True)


# Each of these both reads and writes a plain board or position.
_PLAIN: Final = (
    Format(
        "text", text.read, _each(text.write, "\n"), (".txt", ""), several=True, first_click=True
    ),
    Format("mbf", mbf.read, _each(mbf.write), (".mbf",), binary=True),
    Format("mbf-hex", mbf_hex.read, _each(mbf_hex.write), (".hex",)),
    Format("mine", mine.read, _each(mine.write), (".mine",)),
    Format("jsminesweeper", jsminesweeper.read, _each(jsminesweeper.write), several=True),
    Format("pttacg", pttacg.read, _each(pttacg.write), several=True),
    Format("tatham", tatham.read, _each(tatham.write), several=True, first_click=True),
    Format("minesweepr", minesweepr.read, _each(minesweepr.write)),
    Format("uva", uva.read, _each(uva.write, end=uva.END), several=True),
    Format("kattis", kattis.read, _each(kattis.write)),
    Format("exercism", exercism.read, _each(exercism.write)),
    Format("leetcode", leetcode.read, _each(leetcode.write), (".json",)),
    Format("discord", discord.read, _each(discord.write), first_click=True),
    Format("npy", npy.read, npy.write, (".npy",), several=True, binary=True),
    Format("npz", npz.read, npz.write, (".npz",), several=True, binary=True, first_click=True),
)
_TABLE: Final = (
    *_PLAIN,
    Format("screenshot", screenshot.read, _unwritten, binary=True),
    *map(_recorded, replays.FORMATS),
)
FORMATS: Final = tuple(entry.name for entry in _PLAIN)
READ: Final = tuple(entry.name for entry in _TABLE)
WRITTEN: Final = tuple(entry.name for entry in _TABLE if entry.write is not _unwritten)


def by_name(name: object) -> Format:
    wanted = re.sub("[ _]", "-", name.strip().lower()) if isinstance(name, str) else None
    for entry in _TABLE:
        if entry.name == wanted:
            return entry
    raise InvalidInput(f"format must be one of {', '.join(READ)}, not {show(name)}")


def by_suffix(suffix: str) -> Format:
    for entry in _TABLE:
        if suffix.lower() in entry.suffixes:
            return entry
    raise InvalidInput(
        f"the suffix {show(suffix)} names no format: "
        f"choose one of {', '.join(WRITTEN)} with --format (format= in Python)"
    )
