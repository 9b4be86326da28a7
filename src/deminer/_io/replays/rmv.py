"""RMV, versions 1 and 2, from Viennasweeper, by Christoph Marx and Thomas Kolar."""

import re
from typing import Final

import numpy as np

from deminer._io.replays._cursor import Cursor
from deminer._io.replays._headers import RMV_SIGNATURE
from deminer._io.replays._recording import CODE_PAGES, SQUARE, UTF8, Name, Recording, unix_time
from deminer._kernel import backend, mouse
from deminer._kernel.mouse import Events
from deminer.errors import InvalidInput

_SECTIONS: Final = {
    1: ("result", "program", "player", "board", "flags", "properties", "events", "checksum"),
    2: ("program", "player", "board", "flags", "properties", "extensions", "events", "checksum"),
}
_LOST, _WON, _STOPPED = 15, 16, 17
_BOARD_CORNER: Final = (12, 56)  # Version 1 measures from the corner of the window.
_BBBV: Final = re.compile(rb"#3BV:(\d{1,5})#")


def read(data: bytes) -> Recording:
    cursor = Cursor(data)
    if cursor.take(4) != RMV_SIGNATURE:
        raise InvalidInput(f"it does not start with {RMV_SIGNATURE.decode()}")
    version = cursor.number(2)
    if version not in _SECTIONS:
        raise InvalidInput(f"it is in version {version}, and only 1 and 2 are known")
    cursor.take(4 if version == 1 else 6)  # The file's size is here, but is often wrong.
    sections = _split(cursor, version)

    started, mask = sections["board"].number(4), sections["board"].board()
    properties = sections["properties"]
    marks, _, mode, _ = properties.take(4)
    if version == 1:
        is_utf8, square = any(properties.rest()[:1]), SQUARE
        stated = _BBBV.search(sections["result"].rest())
        bbbv = int(stated[1]) if stated else 0
    else:
        is_utf8, bbbv = True, int.from_bytes(properties.take(2), "little")
        square = properties.number()

    events, ending = _read_events(sections["events"], version)
    names = sections["player"]
    return Recording(
        mask=mask,
        events=np.concatenate([_read_flags(sections["flags"], square), events]),
        player=Name(names.counted() if names.number(2) else b"", UTF8 if is_utf8 else CODE_PAGES),
        program=Name(sections["program"].rest().partition(b" Copyright")[0].rstrip(b". ")),
        started=unix_time(started * 10**6),
        mode=mode,
        square=square,
        marks=bool(marks),
        says_won=ending == _WON,
        says_over=ending != _STOPPED,
        says_bbbv=bbbv,
    )


def _split(cursor: Cursor, version: int) -> dict[str, Cursor]:
    """A cursor for each section, which cannot read past it."""
    lengths = {name: cursor.number(4 if name == "events" else 2) for name in _SECTIONS[version]}
    sections = {}
    for name, length in lengths.items():
        start, cursor.part = cursor.at, f"{name} section"
        cursor.take(length)
        sections[name] = Cursor(cursor.data[: cursor.at], start, cursor.part)
    return sections


def _read_flags(cursor: Cursor, square: int) -> Events:
    cells = cursor.pairs(cursor.number(2) if cursor.rest() else 0).T
    events = np.zeros((len(cells), 4), np.int64)
    events[:, mouse.KIND] = mouse.EARLY_FLAG
    events[:, mouse.X :] = cells * square + square // 2
    return events


def _read_events(cursor: Cursor, version: int) -> tuple[Events, int]:
    """The events, and the code that ends them."""
    packed = cursor.rest()
    room = np.empty((len(packed) // 3, 4), np.int64)
    count, length = backend.unpack.rmv_events(packed, version, room)
    cursor.at += length
    ending = cursor.number()
    if ending not in (_LOST, _WON, _STOPPED):
        raise cursor.unknown_event(cursor.at - 1)
    events = room[:count]
    if version == 1:
        events[:, mouse.X] -= _BOARD_CORNER[0]
        events[:, mouse.Y] -= _BOARD_CORNER[1]
    if count and events[0, mouse.KIND] == mouse.LEFT_UP:  # Its press is not recorded.
        events = np.concatenate([events[:1], events])
        events[0, mouse.KIND] = mouse.LEFT_DOWN
    return events, ending
