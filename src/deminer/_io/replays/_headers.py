"""Tells a replay's format by its header, without loading the readers.

AVF, EVF and early MVF have no signature, so their headers are parsed here, for the readers too.
"""

import re
import struct
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Final, NamedTuple

import numpy as np

from deminer._io.replays._cursor import Cursor
from deminer._kernel.types import Mask
from deminer.errors import InvalidInput

HEAD_BYTES: Final = 2**18  # `replay_format` needs no more of a file.

AVF_SUMMARY: Final = re.compile(rb"\[[0-3]\|[ -Z^-~]{8,255}\]")
EVF_VERSION: Final = 4
MVF_SIGNATURE: Final = b"\x11M"
MVF_UNSIGNED: Final = b"\0\0"  # starts the layout of 0.97 without its credits
RMV_SIGNATURE: Final = b"*rmv"

_AVF_LEVELS: Final = {3: (8, 8, 10), 4: (16, 16, 40), 5: (30, 16, 99)}
_AVF_CUSTOM: Final = 6
EVF_WON, _EVF_CONVERTED = 0x80, 0x08


class EvfHeader(NamedTuple):
    version: int
    won: bool
    square: int
    mode: int
    bbbv: int
    program: bytes
    player: bytes
    started: int  # in microseconds since 1970, or 0
    mask: Mask


def replay_format(head: bytes) -> str | None:
    """The format of a file with these first HEAD_BYTES bytes, or None if it is no replay."""
    return next(likely_formats(head), None)


def likely_formats(data: bytes) -> Iterator[str]:
    head = data[:HEAD_BYTES]
    for format, matches in _TESTS.items():
        with suppress(InvalidInput):
            if matches(head):
                yield format


def read_avf_level(cursor: Cursor) -> tuple[int, int, int]:
    """The width, height and mines."""
    level = cursor.number()
    if level == _AVF_CUSTOM:
        return cursor.number() + 1, cursor.number() + 1, cursor.number(2)
    if level not in _AVF_LEVELS:
        raise InvalidInput(f"it is damaged: there is no level {level}")
    return _AVF_LEVELS[level]


def read_evf_header(cursor: Cursor) -> EvfHeader:
    version, summary = cursor.take(2)
    if version > EVF_VERSION:
        raise InvalidInput(f"it is in version {version}, and only 0 to {EVF_VERSION} are known")
    cursor.take(version >= 3)  # the settings
    height, width, mines, square, mode, bbbv = struct.unpack(">BBHBHH", cursor.take(9))
    if version == EVF_VERSION:
        cursor.take(4 + 2)  # the time and the country
        started, _, program = cursor.number(8), cursor.number(8), cursor.until()
        texts = [cursor.until() for _ in range(5 if summary & _EVF_CONVERTED else 3)]
        player = texts[-3]
        cursor.counted(2)  # the device
    else:
        cursor.take(3)  # the time
        program, player, _, _, start, *_ = [cursor.until() for _ in range(7 + (version >= 2))]
        started = int(start) if start.isdigit() and len(start) == 16 else 0
    cursor.part = "board"
    bits = np.unpackbits(cursor.table(1, (height * width + 7) // 8), count=height * width)
    if (found := np.count_nonzero(bits)) != mines or not bits.size:
        raise InvalidInput(
            f"it is damaged: it gives {width}x{height}/{mines}, but lays {found:,} mines"
        )
    mask, won = bits.view(np.bool_).reshape(height, width), bool(summary & EVF_WON)
    return EvfHeader(version, won, square, mode, bbbv, program, player, started, mask)


def _is_avf(head: bytes) -> bool:
    cursor = Cursor(head, 5)
    cursor.take(2 * read_avf_level(cursor)[2])
    return bool(cursor.search(AVF_SUMMARY))


def _is_evf(head: bytes) -> bool:
    header = read_evf_header(Cursor(head))
    return header.square > 0 and bool(header.mask.any() or header.bbbv == 1)


def _is_evfs(head: bytes) -> bool:
    start = re.match(
        rb"(?s)\0..[^\0]*+\0....", head
    )  # up to the first game, past its name and size
    return start is not None and _is_evf(head[start.end() :])


def _is_mvf(head: bytes) -> bool:
    if head.startswith(MVF_SIGNATURE + b"inesweeper Clone"):
        return True
    if head.startswith(MVF_UNSIGNED):
        month = Cursor(head, 7).number()
        return 1 <= month <= 12 and bool(Cursor(head, 30).board(first=1).any())
    # The old layout starts as an MBF board does, but goes on: with a sample at the very start.
    cursor = Cursor(head)
    has_mines = bool(cursor.board().any())
    marks, _, seconds, hundredths, buttons = cursor.take(2 + 8 + 13)[:5]
    return has_mines and marks <= 1 and seconds <= 1 and hundredths < 100 and buttons < 8


def _is_rawvf(head: bytes) -> bool:
    # Less its zeros, ASCII in UTF-16 or UTF-32 is plain. A byte order mark is no part of a word.
    lines = head[:8192].replace(b"\0", b"").lower().splitlines()
    keys = {key[1] for line in lines if (key := re.match(rb"\W*+(\w++)[ \t]*+:", line))}
    has_size = {b"width", b"height"} <= keys
    return b"rawvf_version" in keys or (b"board" in keys and (has_size or b"events" in keys))


# A test may raise InvalidInput to say no. The surest come first.
_TESTS: Final[dict[str, Callable[[bytes], bool]]] = {
    "rmv": lambda head: head.startswith(RMV_SIGNATURE + b"\0"),
    "avf": _is_avf,
    "evfs": _is_evfs,
    "evf": _is_evf,
    "mvf": _is_mvf,
    "rawvf": _is_rawvf,
}
FORMATS: Final = tuple(_TESTS)
WRITTEN_FORMATS: Final = ("evf", "rawvf")
