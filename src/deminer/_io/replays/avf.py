"""AVF, from Dmitriy Sukhomlynov's Minesweeper Arbiter and from FreeSweeper."""

import re
from typing import Final

import numpy as np

from deminer._io.replays._cursor import Cursor, lay_mines
from deminer._io.replays._headers import AVF_SUMMARY, read_avf_level
from deminer._io.replays._recording import (
    LUCKY,
    STANDARD,
    Name,
    Recording,
    arbiter_time,
    button_events,
    with_inserted,
)
from deminer._kernel import mouse
from deminer._kernel.mouse import Events

_FREESWEEPER: Final = 0  # in place of Arbiter's version
_LAST_WITH_CLICK_AFTER_CHORD: Final = 44
_FIRST_WITH_FULL_CREDITS: Final = 47
_MARKS_ON: Final = 17

_BBBV: Final = re.compile(rb"B(\d{1,5})T")
_FIRST_EVENT: Final = re.compile(rb"(?s).[\x00\x01]\x01")

_KINDS: Final = np.zeros(256, np.uint8)  # by code
_KINDS[1] = mouse.MOVE
_KINDS[3] = mouse.LEFT_DOWN
_KINDS[[5, 21]] = mouse.LEFT_UP
_KINDS[9] = mouse.RIGHT_DOWN
_KINDS[[17, 145]] = mouse.RIGHT_UP
_KINDS[33] = mouse.MIDDLE_DOWN
_KINDS[[65, 193]] = mouse.MIDDLE_UP
_KINDS[11] = mouse.SHIFT_LEFT_DOWN


def read(data: bytes) -> Recording:
    cursor = Cursor(data)
    version, _, options = cursor.take(5)[:3]
    width, height, mines = read_avf_level(cursor)
    cursor.part = "list of mines"
    mask = lay_mines(height, width, *cursor.pairs(mines, first=1))

    cursor.part = "summary"
    summary = cursor.search(AVF_SUMMARY)
    cursor.at, cursor.part = summary.end(), "events"
    events = _read_events(cursor)

    cursor.part = "checksum"
    cursor.until(b"cs=")
    if version == _FREESWEEPER:
        events[:, mouse.TIME] += cursor.table(len(events), 1)[:, 0] & 15
    elif version <= _LAST_WITH_CLICK_AFTER_CHORD:
        events = _with_clicks_after_chords(events)
    cursor.take(17)
    if version == _FREESWEEPER:
        cursor.until(b"\r")
    player, program = _read_credits(cursor, version)
    bbbv = _BBBV.search(summary[0])
    return Recording(
        mask=mask,
        events=events,
        player=Name(player),
        program=Name(program),
        started=arbiter_time(summary[0].decode()),
        mode=LUCKY if version == _FREESWEEPER and options & 1 else STANDARD,
        marks=data[summary.start() - 2] == _MARKS_ON,
        says_bbbv=int(bbbv[1]) if bbbv else 0,
        says_won=b"|HS" in summary[0],
    )


def _read_events(cursor: Cursor) -> Events:
    start = cursor.search(_FIRST_EVENT).start()
    records = np.frombuffer(cursor.data, np.uint8, (len(cursor.data) - start) // 8 * 8, start)
    fields = np.ascontiguousarray(records.reshape(-1, 8).T)
    ends = np.flatnonzero((fields[2] | fields[6]) == 0)  # Seconds count from 1.
    if not len(ends):
        raise cursor.cut_off()
    count = int(ends[0])
    cursor.at = start + 8 * count

    code, x_high, s_low, x_low, hundredths, y_high, s_high, y_low = fields[:, :count]
    kinds = _KINDS.take(code)
    if not kinds.all():
        raise cursor.unknown_event(start + 8 * int(kinds.argmin()))
    events = np.empty((count, 4), np.int64)
    events[:, mouse.TIME] = (((s_high.astype(np.int32) << 8 | s_low) - 1) * 100 + hundredths) * 10
    events[:, mouse.KIND] = kinds
    events[:, mouse.X] = x_high.astype(np.uint16) << 8 | x_low
    events[:, mouse.Y] = y_high.astype(np.uint16) << 8 | y_low
    return events


def _with_clicks_after_chords(events: Events) -> Events:
    """In early versions, letting go of the left button after a chord is a click as well."""
    extras, left, right, spent = [], False, False, False
    for index, kind in button_events(events):
        if kind == mouse.LEFT_UP and spent and not right:
            extras += [(index, index, mouse.LEFT_UP), (index, index, mouse.LEFT_DOWN)]
        if kind in (mouse.LEFT_DOWN, mouse.LEFT_UP):
            left, spent = kind == mouse.LEFT_DOWN, False
        elif kind in (mouse.RIGHT_DOWN, mouse.RIGHT_UP):
            spent |= left and right and kind == mouse.RIGHT_UP
            right = kind == mouse.RIGHT_DOWN
    return with_inserted(events, extras)


def _read_credits(cursor: Cursor, version: int) -> tuple[bytes, bytes]:
    """The player and the program."""
    lines = cursor.rest().split(b"\r", 4)
    for label in (b"RealTime:", b"Skin:"):
        if lines and lines[0].startswith(label):
            del lines[0]
    player, program, *_ = *lines, b"", b""
    if version >= _FIRST_WITH_FULL_CREDITS and b"Minesweeper Arbiter 0.".startswith(program):
        cursor.part = "closing lines"
        raise cursor.cut_off()
    program = program.partition(b" Copyright")[0].removeprefix(b"Minesweeper ").strip(b". \r\n")
    usual = b"FreeSweeper" if version == _FREESWEEPER else b"Arbiter 0.%d" % version
    return player, program or usual
