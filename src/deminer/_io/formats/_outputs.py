"""What can be written: each format of the table, and pictures."""

from collections.abc import Callable
from dataclasses import replace
from typing import BinaryIO, Final, NoReturn

from deminer._io import render
from deminer._io.formats import leetcode, table
from deminer._io.formats._record import Record, Records
from deminer._io.formats.table import Format
from deminer.board import Board
from deminer.errors import InvalidInput
from deminer.position import Position


def _picture(name: str, draw: Callable[[Board | Position], bytes], *, binary: bool) -> Format:
    def read(source: object) -> NoReturn:
        raise InvalidInput(f"{name} is only written")

    def write(records: Records, file: BinaryIO) -> None:
        file.write(draw(_drawable(next(iter(records)))))

    return Format(name, read, write, (f".{name}",), binary=binary)


def _drawable(record: Record) -> Board | Position:
    if record.cells is None:
        return Board(record.need_mask(), record.first_click)
    return Position(record.cells, record.mines, record.cut)


def _write_leetcode(records: Records, file: BinaryIO) -> None:
    """Several boards make one JSON list, each under the name that LeetCode gives its argument."""
    if len(records) == 1:
        table.by_name("leetcode").write(records, file)
        return
    for number, record in enumerate(records):
        file.write(f'{"," if number else "["}\n{{"board":\n{leetcode.write(record)}}}'.encode())
    file.write(b"\n]\n")


_PICTURES: Final = {
    "png": _picture("png", render.png, binary=True),
    "svg": _picture("svg", lambda thing: f"{render.svg(thing).rstrip()}\n".encode(), binary=False),
}
NAMES: Final = (*table.WRITTEN, *_PICTURES)


def choose(name: str | None, suffix: str = "") -> Format:
    """The format of that name, or with no name that of the suffix."""
    word = suffix.removeprefix(".") if name is None else name
    if isinstance(word, str) and (picture := _PICTURES.get(word.strip().lower())):
        return picture
    entry = table.by_suffix(suffix) if name is None else table.by_name(name)
    if entry.name not in table.WRITTEN:
        raise InvalidInput(f"{entry.name} is only read: what can be written is {', '.join(NAMES)}")
    if entry.name == "leetcode":
        return replace(entry, write=_write_leetcode, several=True)
    return entry
