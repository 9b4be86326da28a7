"""MVF, from Rodrigo Silveira Camargo's Minesweeper Clone. It samples the mouse's state."""

from dataclasses import replace
from math import cos, sin, sqrt
from typing import Final

import numpy as np
from numpy.typing import NDArray

from deminer._io.replays._cursor import Cursor
from deminer._io.replays._headers import MVF_SIGNATURE, MVF_UNSIGNED
from deminer._io.replays._recording import (
    CHEAT,
    DENSITY,
    KNOWN_BOARD,
    OTHER_MODE,
    STANDARD,
    Name,
    Recording,
    local_time,
)
from deminer._kernel import mouse
from deminer._kernel.mouse import Events
from deminer.errors import InvalidInput

_MODES: Final = {1: STANDARD, 2: DENSITY, 3: KNOWN_BOARD, 4: CHEAT}
_NAME_LENGTH: Final = 100  # in the old layout
_LONGEST_PRESS: Final = 5000  # ms, likewise: from the last sample to the end of the game

# What a sample can give rise to, in order.
_KINDS: Final = np.array(
    [
        mouse.MOVE,
        *(mouse.LEFT_DOWN, mouse.RIGHT_DOWN, mouse.MIDDLE_DOWN),
        *(mouse.LEFT_UP, mouse.RIGHT_UP, mouse.MIDDLE_UP),
    ]
)

Column = NDArray[np.int64]


def read(data: bytes) -> Recording:
    if data.startswith(MVF_UNSIGNED):
        return _read_body(Cursor(data, 7), b"0.97", is_097=True)
    if not data.startswith(MVF_SIGNATURE):
        return _read_old(Cursor(data))
    year = Cursor(data, 27).take(1)  # The last digit of the copyright tells the layouts apart.
    if year not in b"5678":
        raise InvalidInput("it is damaged, or from an unknown version of Minesweeper Clone")
    program = Cursor(data, 53).counted().removeprefix(b"version ")
    is_097 = year in b"58"
    cursor = Cursor(data, 74 if is_097 else 71)
    recording = _read_body(cursor, program, is_097)
    cursor.part = "checksum"
    cursor.take(32)
    # The "Funny Mode" patch of 2008 plays on a board that is known, whatever mode it states.
    return replace(recording, mode=KNOWN_BOARD) if year == b"8" else recording


def _read_body(cursor: Cursor, program: bytes, is_097: bool) -> Recording:
    month, day, year = cursor.number(), cursor.number(), cursor.number(2)
    started = local_time(year, month, day, *cursor.take(3))
    _, mode = cursor.take(2)
    cursor.take(3)  # the time
    bbbv, solved, *_ = [cursor.number(2) for _ in range(5)] if is_097 else (0, 0)
    marks = cursor.number()
    mask = cursor.board(first=1)
    cursor.part = "player's name"
    player = cursor.counted()

    cursor.part = "events"
    key, count = cursor.number(2), cursor.number(3)
    plain = _unshuffle(cursor.table(count, 5 if is_097 else 6), key)

    def bits(first: int, last: int) -> Column:
        return plain >> first & (1 << last - first + 1) - 1

    if is_097:
        time, x, y = 1000 * bits(28, 37) + 10 * bits(21, 27), bits(12, 20), bits(3, 11)
    else:
        time, x, y = bits(25, 46), bits(14, 24) - 32, bits(3, 13) - 32
    return Recording(
        mask=mask,
        events=_events_of(time, x, y, left=bits(2, 2), right=bits(0, 0), middle=bits(1, 1)),
        player=Name(player),
        program=Name(program),
        started=started,
        mode=_MODES.get(mode, OTHER_MODE),
        marks=bool(marks),
        says_won=0 < bbbv == solved and mode == 1,
        says_bbbv=bbbv,
    )


def _read_old(cursor: Cursor) -> Recording:
    """The layout of 0.96 and before, in which only the file's length tells where samples end."""
    data = cursor.data
    mask = cursor.board()
    cursor.part = "events"
    marks = cursor.take(2)[0]
    if not (data[-1:].isdigit() or data[-22:-21].isdigit()):
        end, program = len(data) - 125, b"0.8-0.96"
    elif data[-13:-10] == b"   ":
        end, program = len(data) - 113, b"0.76"
    else:
        end, program = len(data) - 13, b"0.75 or earlier"
    if end < cursor.at + 8:
        raise cursor.cut_off()
    samples = cursor.table((end - cursor.at) // 8, 8).astype(np.int64)
    closing = Cursor(data, end)
    game_time = 1000 * closing.number(2) + 10 * closing.number()
    player = closing.rest()[:_NAME_LENGTH] if end < len(data) - 13 else b""

    time = 1000 * samples[:, 0] + 10 * samples[:, 1]
    is_past_end = (time > game_time) | (np.diff(time, prepend=0) < 0)
    count = int(is_past_end.argmax()) if is_past_end.any() else len(time)
    # In a file that is cut short, samples stand where the time and the name should.
    if not count or game_time > time[count - 1] + _LONGEST_PRESS or b"\0" in player.rstrip(b"\0"):
        raise cursor.cut_off()
    rows = [*range(count), count - 1]  # One more sample, in which every button is up.
    _, _, buttons, x_high, x_low, y_high, y_low, _ = samples[rows].T
    time = np.append(time[:count], game_time)
    buttons[-1] = 0
    x, y = x_high << 8 | x_low, y_high << 8 | y_low
    return Recording(
        mask=mask,
        events=_events_of(time, x, y, left=buttons & 1, right=buttons & 4, middle=buttons & 2),
        player=Name(player.rstrip(b" \0")),
        program=Name(program),
        marks=bool(marks),
        says_over=True,
    )


def _unshuffle(samples: NDArray[np.uint8], key: int) -> Column:
    """Put each sample's bits back in order. The key gives a digit for each, to sort them by."""
    size = samples.shape[1]
    a, b = sqrt(key), sqrt(key + 1000)
    c, d = sqrt(a + 1000), sqrt(b + 1000)
    values = cos(c + 1000), sin(sqrt(b)), cos(c), sin(sqrt(a) + 1000), cos(d), sin(d)
    digits = "".join(f"{round(abs(value) * 10**8):08}" for value in values[:size])
    places = np.argsort(sorted(range(8 * size), key=digits.__getitem__))  # where each bit belongs
    byte_bits = np.unpackbits(np.arange(256, dtype=np.uint8)[:, None], axis=1, bitorder="little")
    plain = np.zeros(len(samples), np.int64)
    for byte in range(size):
        by_value = byte_bits @ (np.int64(1) << places[8 * byte : 8 * byte + 8].astype(np.int64))
        plain |= by_value.take(samples[:, byte])
    return plain


def _events_of(
    time: Column, x: Column, y: Column, *, left: Column, right: Column, middle: Column
) -> Events:
    changes = np.sign(np.diff([left, right, middle], prepend=0))
    moved = np.ones(len(time), np.bool_)
    moved[1:] = (x[1:] != x[:-1]) | (y[1:] != y[:-1])
    samples, what = np.nonzero(np.vstack([moved, changes > 0, changes < 0]).T)
    return np.stack([time[samples], _KINDS[what], x[samples], y[samples]], axis=1)
