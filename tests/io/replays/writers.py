"""Writes small files in each format, as the programs that own them do."""

import math
import struct

import numpy as np

from deminer import Board

BOARD = Board.parse("*....\n.....\n...*.\n*....")
CODES = {"mv": 1, "lc": 2, "lr": 3, "rc": 4, "rr": 5, "mc": 6, "mr": 7, "pf": 8, "cc": 9}
CODES |= {"l": 10, "r": 11, "m": 12}


def script(text, step=100):
    """Events from words such as "lc01 lr": a kind, and the row and column if the pointer moves."""
    events, x, y = [], 8, 8
    for index, word in enumerate(text.split()):
        kind = word.rstrip("0123456789")
        if kind != word:
            y, x = (16 * int(digit) + 8 for digit in word[-2:])
        events.append((step * index, kind, x, y))
    return events


# An opening, a 1.5 click, a middle click and four plain clicks.
WIN = script("lc04 lr mv00 rc mv01 lc lr rr mv11 mc mr mv31 lc lr mv32 lc lr mv24 lc lr mc12 mr")
WIN += [(3000 + time, *rest) for time, *rest in script("mv33 lc lr mv34 lc lr")]


def u(size, *values):
    return b"".join(value.to_bytes(size) for value in values)


def counted(text):
    return u(1, len(text)) + text


def mines(board, first, by_row=False):
    cells = board.coordinates if by_row else board.coordinates[:, ::-1]
    return u(1, *(cells + first).ravel().tolist())


def size(board):
    return u(1, board.level.width, board.level.height) + u(2, board.level.mines)


def rawvf(events=WIN, board=BOARD, name=b"Ann", **header):
    level = board.level
    header = {"Width": level.width, "Height": level.height, "Mines": level.mines} | header
    lines = [f"{key}: {value}" for key, value in header.items()]
    lines += ["Board:", *("".join("0*"[mine] for mine in row) for row in board.mask.tolist())]
    lines += ["Events:", *(f"{time / 1000:.3f} {kind} ({x} {y})" for time, kind, x, y in events)]
    return b"Player: " + name + "\n".join(["", *lines, ""]).encode()


def avf(events=WIN, board=BOARD, name=b"Ann", version=52, marks=False, lucky=False):
    codes = {"mv": 1, "lc": 3, "lr": 5, "rc": 9, "rr": 145, "mc": 33, "mr": 65, "sc": 11}
    level = board.level
    data = u(1, version, 9, lucky, 9, 9)
    if str(level) == "8x8/10":
        data += u(1, 3)
    else:
        data += u(1, 6, level.width - 1, level.height - 1) + u(2, level.mines)
    text = b"[3|W5H4M3|9.3.2031.17:00:08:6660|9.17:00:14:081|B%dT6,42]" % board.metrics().bbbv
    data += mines(board, 1, by_row=True) + b"\7[\3" + u(1, 17 if marks else 127, len(text))
    data += text + b"\x0c\n\x0c\7\6"
    for time, kind, x, y in events:
        s = time // 1000 + 1
        data += u(
            1, codes[kind], x >> 8, s & 255, x & 255, time // 10 % 100, y >> 8, s >> 8, y & 255
        )
    data += bytes(8) + b"123\rcs="
    if version == 0:
        data += u(1, *(0xA0 + time % 10 for time, *_ in events)) + b"\r" * 17 + b"xx\r"
        return data + name + b"\rFreeSweeper 10"
    data += b"\r" * 17 + b"RealTime: 5.42\rSkin: 3.1\r" * (version >= 47) + name
    return data + b"\rMinesweeper Arbiter 0.%d.3. Copyright \xa9 2005" % version


def rmv(events=WIN, board=BOARD, name=b"Ann", version=2, utf8=False, flags=(), ending=16, mode=0):
    left, top = (12, 56) if version == 1 else (0, 0)
    packed, last = b"", None
    for time, kind, x, y in events[1:]:  # The first press is left out.
        steps = last and (time - last[0], x - last[1], y - last[2])
        is_short = steps and steps[0] < 256 and all(-8 <= step < 8 for step in steps[1:])
        if version == 2 and kind == "mv" and is_short:
            packed += u(1, 28, steps[0], (steps[1] & 15) << 4 | steps[2] & 15)
        else:
            packed += u(1, CODES[kind]) + u(3, time) + struct.pack(">Bhh", 0, x + left, y + top)
        packed += u(1, 18, 1, 1) + u(1, 0, 9, 9, 9, 9) * (version == 1)
        last = time, x, y
    bbbv = board.metrics().bbbv
    sections = [
        b"Vienna Minesweeper - Release 5 Copyright (C) 2008.",
        u(2, 2) + counted(name) + counted(b"nick"),
        u(4, 1_930_842_008) + size(board) + mines(board, 0),
        u(2, len(flags)) + b"".join(u(1, col, row) for row, col in flags) if flags else b"",
        u(1, 0, 0, mode, 3) + (u(1, utf8) if version == 1 else u(1, bbbv, 0, 16)),
    ]
    sections = [b"\n#3BV:%d#" % bbbv, *sections] if version == 1 else [*sections, u(2, 0)]
    packed += u(1, ending) + bytes(8)
    head = b"*rmv" + u(2, version) + u(1, 1, 5) * (version == 2) + u(4, 0)
    head += u(2, *map(len, sections)) + u(4, len(packed)) + u(2, 18)
    return head + b"".join(sections) + packed + b"c" * 18


def evf(events=WIN, board=BOARD, name=b"Ann", version=4, summary=0x80, mode=0, checksum=True):
    level = board.level
    data = u(1, version, summary) + u(1, 0) * (version >= 3) + u(1, level.height, level.width)
    data += u(2, level.mines) + u(1, 16) + u(2, mode, board.metrics().bbbv)
    bits = np.packbits(board.mask).tobytes()
    if version < 4:
        texts = [b"Meta", name, b"", b"", b"1930842008000000", b"", b"Peru", b"device"]
        data += u(3, 0) + b"\0".join(texts[: 7 + (version >= 2)]) + b"\0" + bits
        data += b"".join(u(1, CODES[kind]) + u(3, time) + u(2, x, y) for time, kind, x, y in events)
        return data + (b"\0" + b"c" * 32 if checksum else b"\xff")
    data += u(4, 0) + b"XX" + u(8, 1_930_842_008_000_000, 0) + b"Meta\0"
    data += b"converter\0gbk\0" * bool(summary & 8) + name + b"\0\0\0" + u(2, 2) + b"id" + bits
    data += u(2, 2) + b"pluck\0note\0"
    last = 0, 0, 0
    for time, kind, x, y in events:
        wait = time - last[0]
        while wait > 60_000:
            data, wait = data + u(1, 255) + u(2, 60_000), wait - 60_000
        if wait > 255:  # The events that are not the mouse's take time too.
            data += u(1, 255) + u(2, wait - 10) + u(1, 100, 1, 0, 0) + u(1, 81, 2)
            data += u(1, 200, 3) + u(2, 10000) + bytes(8) + u(1, 201, 4) + u(2, 10001) + b"hm\0"
            wait = 0
        data += struct.pack(">BBhh", CODES[kind], wait, x - last[1], y - last[2])
        last = time, x, y
    return data + u(1, 82, 0, 0) + u(2, 4) + b"cccc"


def evfs(*games, checksum=32):
    units = ("游戏\0".encode() + u(4, len(game)) + game + b"c" * checksum for game in games)
    return u(1, 0) + u(2, checksum) + b"".join(units)


def _states(events):
    held = set()
    for time, kind, x, y in events:
        if kind != "mv":
            (held.add if kind[1] == "c" else held.discard)(kind[0])
        yield time, x, y, *(button in held for button in "lmr")


def mvf(events=WIN, board=BOARD, name=b"Ann", layout="0.97", key=12345, mode=1):
    if layout == "2007":
        head, n = b"2007\x18" + b"a" * 24 + counted(b"2007 release 2"), 6
    else:
        head, n = b"2005\x18" + b"a" * 24 + counted(b"version 0.97 beta"), 5
    data = bytes(7) if layout == "bare" else b"\x11Minesweeper Clone\t2004-" + head + b"xyz"
    data += u(1, 3, 9) + u(2, 2031) + u(1, 17, 0, 8, 4, mode, 0, 0, 0)
    data += u(2, board.metrics().bbbv, board.metrics().bbbv, 0, 0, 0) * (n == 5)
    data += u(1, 0) + size(board) + mines(board, 1) + counted(name) + u(2, key) + u(3, len(events))
    a, b = math.sqrt(key), math.sqrt(key + 1000)
    c, d = math.sqrt(a + 1000), math.sqrt(b + 1000)
    angles = [c + 1000, math.sqrt(b), c, math.sqrt(a) + 1000, d, d]
    values = [(math.cos, math.sin)[k % 2](angle) for k, angle in enumerate(angles[:n])]
    digits = "".join(str(round(abs(value) * 1e8)).zfill(8) for value in values)
    order = [place for digit in "0123456789" for place in range(8 * n) if digits[place] == digit]
    for time, x, y, left, middle, right in _states(events):
        plain = right | middle << 1 | left << 2
        if n == 5:
            plain |= y << 3 | x << 12 | time // 10 % 100 << 21 | time // 1000 << 28
        else:
            plain |= y + 32 << 3 | x + 32 << 14 | time << 25
        data += sum((plain >> k & 1) << place for k, place in enumerate(order)).to_bytes(
            n, "little"
        )
    return data + b"c" * 32 * (layout != "bare")


def old_mvf(events=WIN, board=BOARD, name=b"Ann", tail=125):
    data = size(board) + mines(board, 0) + bytes(2)
    for time, x, y, left, middle, right in _states(events):
        data += u(1, time // 1000, time // 10 % 100, left | middle << 1 | right << 2)
        data += u(2, x, y) + bytes(1)
    data += u(2, time // 1000) + u(1, time // 10 % 100)
    return (
        data
        + {125: name.ljust(100) + b"c" * 22, 113: name.ljust(100), 13: b""}[tail]
        + (b"0123456789" * (tail != 125))
    )


def _with(write, **options):
    return lambda *arguments, **more: write(*arguments, **options, **more)


# Each name starts with its format.
WRITERS = {
    "avf": avf,
    "avf 0.45": _with(avf, version=45),
    "avf FreeSweeper": _with(avf, version=0),
    "rmv 1": _with(rmv, version=1),
    "rmv 2": rmv,
    **{f"evf {version}": _with(evf, version=version) for version in range(5)},
    "evf 3 unsigned": _with(evf, version=3, checksum=False),
    "evf 4 converted": _with(evf, summary=0x88),
    "evfs": lambda *arguments, **options: evfs(evf(*arguments, **options)),
    **{f"mvf {layout}": _with(mvf, layout=layout) for layout in ("0.97", "2007", "bare")},
    "mvf old": old_mvf,
    "mvf older": _with(old_mvf, tail=113),
    "rawvf": rawvf,
}
