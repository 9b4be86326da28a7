"""Reads EVF, from eee555's Metasweeper, in versions 0 to 4, and its sets of games."""

from collections.abc import Iterator
from typing import Final

import numpy as np

from deminer._io.replays._cursor import Cursor
from deminer._io.replays._headers import EVF_VERSION, read_evf_header
from deminer._io.replays._recording import (
    ANY_ENCODING,
    UTF8,
    Name,
    Recording,
    button_events,
    unix_time,
    with_inserted,
)
from deminer._kernel import backend, mouse
from deminer._kernel.mouse import Events
from deminer.errors import InvalidInput

_END, _END_WITHOUT_CHECKSUM = 0, 255

# Codes whose meaning depends on which buttons are held.
_BOTH_DOWN: Final = 9  # left and right, of which one or neither was down before
_SWITCHES: Final = {10: mouse.LEFT_DOWN, 11: mouse.RIGHT_DOWN, 12: mouse.MIDDLE_DOWN}

_FIXED_RECORD: Final = np.dtype([("head", ">u4"), ("x", ">u2"), ("y", ">u2")])


def read(data: bytes) -> Recording:
    cursor = Cursor(data)
    header = read_evf_header(cursor)
    cursor.part = "events"
    events = _read_steps(cursor) if header.version == EVF_VERSION else _read_records(cursor)
    encodings = UTF8 if header.version == EVF_VERSION else ANY_ENCODING
    # The bit for question marks is left unread: Metasweeper has none, yet leaves them enabled.
    return Recording(
        mask=header.mask,
        events=_resolve_buttons(events),
        player=Name(header.player, encodings),
        program=Name(header.program, encodings),
        started=unix_time(header.started),
        mode=header.mode,
        square=header.square,
        says_won=header.won,
        says_bbbv=header.bbbv,
    )


def split_set(data: bytes) -> Iterator[bytes]:
    """The EVF files in an EVFS, which holds the games of one sitting."""
    cursor = Cursor(data)
    version, checksum = cursor.number(), cursor.number(2)
    if version:
        raise InvalidInput(f"it is in version {version}, and only 0 is known")
    cursor.part = "games"
    while cursor.at < len(data):
        cursor.until()  # the game's file name
        yield cursor.counted(4)
        cursor.take(checksum)


def _read_records(cursor: Cursor) -> Events:
    """Before version 4, each event is eight bytes."""
    start = cursor.at
    codes = np.frombuffer(cursor.rest()[::8], np.uint8)
    others = np.flatnonzero((codes < mouse.MOVE) | (codes > max(_SWITCHES)))
    if not len(others):
        raise cursor.cut_off()
    records = np.frombuffer(cursor.take(8 * int(others[0])), _FIXED_RECORD)
    ending = cursor.number()
    if ending not in (_END, _END_WITHOUT_CHECKSUM):
        raise cursor.unknown_event(start + records.nbytes)
    _check_closing(cursor, 32 if ending == _END else 0)
    events = np.empty((len(records), 4), np.int64)
    events[:, mouse.TIME], events[:, mouse.KIND] = records["head"] & 0xFFFFFF, codes[: len(records)]
    events[:, mouse.X], events[:, mouse.Y] = records["x"], records["y"]
    return events


def _read_steps(cursor: Cursor) -> Events:
    """In version 4, each time and place is a step from the one before."""
    for _ in range(cursor.number(2)):
        cursor.until()  # a metric's name
    packed = cursor.rest()
    room = np.empty((len(packed) // 6, 4), np.int64)
    count, length = backend.unpack.evf_events(packed, room)
    cursor.at += length
    if cursor.number() != _END:
        raise cursor.unknown_event(cursor.at - 1)
    _check_closing(cursor, cursor.number(2))
    return room[:count]


def _check_closing(cursor: Cursor, checksum: int) -> None:
    """A byte that is damaged into an end mark leaves events behind it."""
    cursor.part = "checksum"
    cursor.take(checksum)
    if len(cursor.rest().rstrip(b"\0")) > 64:
        raise InvalidInput(f"it is damaged: it goes on after its end, at byte {cursor.at:,}")


def _resolve_buttons(events: Events) -> Events:
    """Turn the codes that depend on the buttons held into plain presses and releases."""
    kinds = events[:, mouse.KIND]
    if kinds.max(initial=0) < _BOTH_DOWN:
        return events
    held: set[int] = set()  # Each button goes by its press, and its release is the next kind.
    extras = []
    for index, kind in button_events(events):
        if kind == _BOTH_DOWN:
            if not held & {mouse.LEFT_DOWN, mouse.RIGHT_DOWN}:  # Left first, so nothing is flagged.
                extras.append((index, index, mouse.LEFT_DOWN))
                held.add(mouse.LEFT_DOWN)
            kinds[index] = kind = mouse.RIGHT_DOWN if mouse.LEFT_DOWN in held else mouse.LEFT_DOWN
        elif kind in _SWITCHES:
            kinds[index] = kind = _SWITCHES[kind] + (_SWITCHES[kind] in held)
        if kind % 2:
            held.discard(kind - 1)
        else:
            held.add(kind)
    return with_inserted(events, extras)
