"""EVF, from eee555's Metasweeper. Versions 0 to 4 are read, and 4 is written."""

import datetime
import struct
from typing import Final, NamedTuple

import numpy as np

from deminer._io.replays._cursor import Cursor
from deminer._io.replays._plain import plain_events
from deminer._io.replays._recording import (
    ANY_ENCODING,
    EPOCH,
    SQUARE,
    UTF8,
    Name,
    Recording,
    button_events,
    unix_time,
)
from deminer._io.replays._replay import Replay
from deminer._kernel import backend, mouse
from deminer._kernel.mouse import Events
from deminer._kernel.types import Mask
from deminer.errors import InvalidInput

_VERSION: Final = 4
_WON, _NO_FLAGS, _CONVERTED = 0x80, 0x10, 0x08
_NO_MARKS: Final = 0x80
_END, _END_WITHOUT_CHECKSUM = 0, 255
_PAUSE: Final = 255

# Codes whose meaning depends on which buttons are held.
_EITHER_DOWN: Final = 9
_SWITCHES: Final = {10: mouse.LEFT_DOWN, 11: mouse.RIGHT_DOWN, 12: mouse.MIDDLE_DOWN}

_MOST_SIDE: Final = 255
_MOST_PIXELS: Final = 2**15 - 1
_MOST_MILLISECONDS: Final = 2**32 - 1
_FIXED_RECORD: Final = np.dtype([("head", ">u4"), ("x", ">u2"), ("y", ">u2")])


class _Header(NamedTuple):
    version: int
    summary: int
    square: int
    mode: int
    bbbv: int
    program: bytes
    player: bytes
    started: int
    mask: Mask


def matches(data: bytes) -> bool:
    """With no signature to go by, the whole header must be sound."""
    header = _read_header(Cursor(data))
    return header.square > 0 and bool(header.mask.any() or header.bbbv == 1)


def read(data: bytes) -> Recording:
    cursor = Cursor(data)
    header = _read_header(cursor)
    cursor.part = "events"
    events = _read_steps(cursor) if header.version == _VERSION else _read_records(cursor)
    encodings = UTF8 if header.version == _VERSION else ANY_ENCODING
    # The bit for question marks is left unread: Metasweeper has none, yet leaves them enabled.
    return Recording(
        mask=header.mask,
        events=_resolve_buttons(events),
        player=Name(header.player, encodings),
        program=Name(header.program, encodings),
        started=unix_time(header.started),
        mode=header.mode,
        square=header.square,
        says_won=bool(header.summary & _WON),
        says_bbbv=header.bbbv,
    )


def write(replay: Replay) -> bytes:
    mask, recording, statistics = replay.board.mask, replay._recording, replay.statistics
    height, width = mask.shape
    if max(height, width) > _MOST_SIDE:
        raise InvalidInput(
            f"EVF holds boards of up to {_MOST_SIDE} cells a side, not {width}x{height}: "
            "write RAWVF instead"
        )
    events, square = plain_events(replay), recording.square
    if not 5 <= square <= min(255, _MOST_PIXELS // max(height, width)):
        events[:, mouse.X :] = events[:, mouse.X :] * SQUARE // square
        square = SQUARE
    events = _without_lost_middle_clicks(events, width * square, height * square)
    if len(events) and np.ptp(events[:, mouse.TIME]) > _MOST_MILLISECONDS:
        raise InvalidInput("EVF holds games of up to 49 days: write RAWVF instead")
    start = _microseconds(replay.started)
    header = struct.pack(
        ">BBBBBHBHHI2sQQ",
        _VERSION,
        _WON * replay.won | _NO_FLAGS * statistics.no_flags,
        _NO_MARKS,
        *(height, width, replay.board.level.mines, square, recording.mode),
        *(statistics.bbbv, replay.milliseconds, b"XX"),
        *(start, start and start + 1000 * replay.milliseconds),
    )
    names = [replay.program, replay.player, "", ""]  # and the two tags
    return b"".join(
        [
            header,
            *(name.replace("\0", "").encode(errors="replace") + b"\0" for name in names),
            bytes(2),  # no device
            np.packbits(mask).tobytes(),
            bytes(2),  # no metrics
            _write_steps(events, width * square, height * square),
            bytes([_END, 0, 0]),  # no checksum
        ]
    )


def _read_header(cursor: Cursor) -> _Header:
    version, summary = cursor.take(2)
    if version > _VERSION:
        raise InvalidInput(f"it is in version {version}, and only 0 to {_VERSION} are known")
    cursor.take(version >= 3)  # the settings
    height, width, mines, square, mode, bbbv = struct.unpack(">BBHBHH", cursor.take(9))
    if version == _VERSION:
        cursor.take(4 + 2)  # the time and the country
        started, _, program = cursor.number(8), cursor.number(8), cursor.until()
        texts = [cursor.until() for _ in range(5 if summary & _CONVERTED else 3)]
        player = texts[-3]
        cursor.counted(2)  # the device
    else:
        cursor.take(3)
        program, player, _, _, start, *_ = [cursor.until() for _ in range(7 + (version >= 2))]
        started = int(start) if start.isdigit() and len(start) == 16 else 0
    cursor.part = "board"
    bits = np.unpackbits(cursor.table(1, (height * width + 7) // 8), count=height * width)
    if (found := np.count_nonzero(bits)) != mines or not bits.size:
        raise InvalidInput(
            f"it is damaged: it gives {width}x{height}/{mines}, but lays {found:,} mines"
        )
    mask = bits.view(np.bool_).reshape(height, width)
    return _Header(version, summary, square, mode, bbbv, program, player, started, mask)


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
    if kinds.max(initial=0) < _EITHER_DOWN:
        return events
    held: set[int] = set()  # Each button goes by its press, and its release is the next kind.
    for index, kind in button_events(events):
        if kind == _EITHER_DOWN:
            kinds[index] = kind = mouse.RIGHT_DOWN if mouse.LEFT_DOWN in held else mouse.LEFT_DOWN
        elif kind in _SWITCHES:
            kinds[index] = kind = _SWITCHES[kind] + (_SWITCHES[kind] in held)
        if kind % 2:
            held.discard(kind - 1)
        else:
            held.add(kind)
    return events


def _without_lost_middle_clicks(events: Events, right: int, bottom: int) -> Events:
    """One that ends off the board does nothing, but aborts ms-toollib. It becomes two moves."""
    presses = []
    for index, kind in button_events(events):
        if kind == mouse.MIDDLE_DOWN:
            presses.append(index)
        elif kind == mouse.MIDDLE_UP:
            x, y = events[index, mouse.X :]
            if not (0 <= x < right and 0 <= y < bottom):
                events[[*presses, index], mouse.KIND] = mouse.MOVE
            presses.clear()
    return events


def _write_steps(events: Events, right: int, bottom: int) -> bytes:
    steps = bytearray()
    last_time, last_x, last_y = int(events[0, mouse.TIME]) if len(events) else 0, 0, 0
    for time, kind, x, y in events.tolist():
        if not (0 <= x < right and 0 <= y < bottom):
            x, y = right, bottom
        if not steps and kind not in (mouse.LEFT_DOWN, mouse.RIGHT_DOWN, mouse.EARLY_FLAG):
            # Other readers want to start with one of those, or with a move.
            steps += struct.pack(">BBhh", mouse.MOVE, 0, x, y)
            last_x, last_y = x, y
        while time - last_time > 255:
            pause = min(time - last_time, 0xFFFF)
            steps += struct.pack(">BH", _PAUSE, pause)
            last_time += pause
        steps += struct.pack(">BBhh", kind, time - last_time, x - last_x, y - last_y)
        last_time, last_x, last_y = time, x, y
    return bytes(steps)


def _microseconds(moment: datetime.datetime | None) -> int:
    """Since 1970, or 0 if unknown. A clock with no time zone is taken for UTC."""
    if moment is None:
        return 0
    since = moment.replace(tzinfo=moment.tzinfo or datetime.UTC) - EPOCH
    return max(since // datetime.timedelta(microseconds=1), 0)
