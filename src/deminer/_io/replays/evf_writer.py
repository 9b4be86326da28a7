"""Writes EVF, in version 4."""

import datetime
import struct
from typing import Final

import numpy as np

from deminer._io.replays._headers import EVF_VERSION, EVF_WON
from deminer._io.replays._recording import EPOCH, SQUARE, button_events, with_inserted
from deminer._io.replays._replay import Replay
from deminer._kernel import mouse
from deminer._kernel.mouse import Events
from deminer.errors import InvalidInput

_NO_FLAGS = 0x10  # in the summary
_NO_MARKS: Final = 0x80  # in the settings
_PAUSE: Final = 255
_CHORDS: Final = (mouse.CHORDED, mouse.CHORDED_IN_VAIN)

_MOST_SIDE: Final = 255
_MOST_PIXELS: Final = 2**15 - 1
_MOST_MILLISECONDS: Final = 2**32 - 1


def write(replay: Replay) -> bytes:
    mask, recording, statistics = replay.board.mask, replay._recording, replay.statistics
    height, width = mask.shape
    if max(height, width) > _MOST_SIDE:
        raise InvalidInput(
            f"EVF holds boards of up to {_MOST_SIDE} cells a side, not {width}x{height}: "
            "write RAWVF instead"
        )
    events, square = _plain_events(replay), recording.square
    if not 5 <= square <= min(255, _MOST_PIXELS // max(height, width)):
        events[:, mouse.X :] = events[:, mouse.X :] * SQUARE // square
        square = SQUARE
    events = _without_middle_clicks_off_board(events, width * square, height * square)
    if len(events) and np.ptp(events[:, mouse.TIME]) > _MOST_MILLISECONDS:
        raise InvalidInput("EVF holds games of up to 49 days: write RAWVF instead")
    start = _microseconds(replay.started)
    header = struct.pack(
        ">BBBBBHBHHI2sQQ",
        EVF_VERSION,
        EVF_WON * replay.won | _NO_FLAGS * statistics.no_flags,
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
            bytes(3),  # the end of the events, and no checksum
        ]
    )


def _plain_events(replay: Replay) -> Events:
    """The same moves, times and click counts without Shift or question marks, which EVF lacks."""
    events, effects = replay._events.copy(), replay._effects
    extras, unmarkings, right_held = [], [], False
    for index, kind in button_events(events):
        if kind in (mouse.RIGHT_DOWN, mouse.RIGHT_UP):
            right_held = kind == mouse.RIGHT_DOWN
        if kind == mouse.SHIFT_LEFT_DOWN:
            events[index, mouse.KIND] = mouse.LEFT_DOWN
        elif kind == mouse.LEFT_UP and effects[index] in _CHORDS and not right_held:
            extras += [(index, index, mouse.RIGHT_DOWN), (index + 1, index, mouse.RIGHT_UP)]
        elif effects[index] == mouse.UNMARKED:
            extras.append((index + 1, index, mouse.MOVE))
            unmarkings.append(index + len(extras) - 1)
    events = with_inserted(events, extras)
    # The click that takes a question mark away would now set a flag, so it goes off the board.
    events[unmarkings, mouse.X :] = -1
    return events.compress(events[:, mouse.KIND] != mouse.SWITCH_MARKS, axis=0)


def _without_middle_clicks_off_board(events: Events, right: int, bottom: int) -> Events:
    """A middle click that ends off the board does nothing, but aborts ms-toollib."""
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
