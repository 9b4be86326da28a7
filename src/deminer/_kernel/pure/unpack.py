"""Unpacks the two kinds of event list whose records vary in length.

Each function writes the mouse events into `out`, which has room, and stops at the first record
that is unknown or not whole. It returns the number of events and the offset of that record.
"""

from struct import unpack_from

from deminer._kernel.interrupt import poll
from deminer._kernel.mouse import MOVE, Events

# The length of a record, by its code.
_RMV_LENGTHS = dict.fromkeys(range(1, 8), 9) | dict.fromkeys([*range(9, 15), *range(18, 28)], 3)
_EVF_LENGTHS = {
    **dict.fromkeys(range(1, 13), 6),  # the mouse
    **dict.fromkeys((81, 82, 83, 99), 2),  # the game's state
    **dict.fromkeys(range(100, 122), 4),  # what a cell shows
    200: 12,  # a metric's number
    201: 5,  # a metric's text, at its shortest
    255: 3,  # a pause
}


def rmv_events(data: bytes, version: int, out: Events) -> tuple[int, int]:
    lengths = _RMV_LENGTHS | ({0: 5} if version == 1 else {28: 3})
    count = at = time = x = y = 0
    while at < len(data) and at + lengths.get(code := data[at], len(data) + 1) <= len(data):
        poll()
        if 1 <= code <= 7:
            time = int.from_bytes(data[at + 1 : at + 4])
            x, y = unpack_from(">hh", data, at + 5)
            out[count] = time, code, x, y
            count += 1
        elif code == 28:  # A short move, in two signed halves of a byte.
            time += data[at + 1]
            x += (data[at + 2] >> 4 ^ 8) - 8
            y += (data[at + 2] & 15 ^ 8) - 8
            out[count] = time, MOVE, x, y
            count += 1
        at += lengths[code]
    return count, at


def evf_events(data: bytes, out: Events) -> tuple[int, int]:
    """Those of version 4, in which each time and place is a step from the one before."""
    count = at = time = x = y = 0
    while at < len(data) and (code := data[at]) in _EVF_LENGTHS:
        poll()
        end = data.find(0, at + 4) + 1 if code == 201 else at + _EVF_LENGTHS[code]
        if not at < end <= len(data):
            break
        time += int.from_bytes(data[at + 1 : at + 3]) if code == 255 else data[at + 1]
        if code <= 12:
            across, down = unpack_from(">hh", data, at + 2)
            x, y = x + across, y + down
            out[count] = time, code, x, y
            count += 1
        at = end
    return count, at
