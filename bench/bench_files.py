"""Reading takes time and memory in proportion to the file, and refusing takes next to none."""

import io
import tracemalloc
from contextlib import suppress
from functools import partial

import numpy as np

from bench.races import Race, Work, timed
from bench.table import Row, duration
from bench.timing import seconds
from deminer import HIDDEN, Board, InvalidInput, Position
from deminer._io.formats import FORMATS, dumps, load_all, loads

SIDE = 500
# The largest side that each format's writer takes, where that is under `SIDE`.
LARGEST = {"mbf": 255, "mbf-hex": 255, "pttacg": 100, "uva": 100, "discord": 99}
POSITIONS = ("mine", "jsminesweeper", "minesweepr")
MOST_GROWTH = 2  # of the cost of a byte, from a file to one ten times as large


def game(format, width, height):
    rng = np.random.default_rng(1)
    board = Board(rng.random((height, width)) < 0.2)
    if format not in POSITIONS:
        return board
    is_open = ~board.mask & (rng.random((height, width)) < 0.5)
    return Position(np.where(is_open, board.numbers.astype(np.int8), HIDDEN), board.level.mines)


def cost(data):
    """Seconds and peak bytes."""
    time = seconds(partial(loads, data), rounds=3, least=0.02)
    tracemalloc.start()
    loads(data)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return time, peak


def bench_files_reading(rows):
    for format in FORMATS:
        side = LARGEST.get(format, SIDE)
        small, large = (dumps(game(format, side, height), format) for height in (side // 10, side))
        (time, peak), before = cost(large), cost(small)
        scale = len(large) / len(small)
        growth = time / before[0] / scale, peak / before[1] / scale
        rows.append(
            Row(
                f"Read {format}, {side}x{side} ({len(large) / 1e6:.2f} MB)",
                f"{duration(time)}, {peak / 1e6:.2g} MB",
                result="a byte takes {:.1f}x the time, {:.1f}x the memory".format(*growth),
                target=f"under {MOST_GROWTH}x those of a tenth of the rows",
                met=max(growth) < MOST_GROWTH,
            )
        )


def many_masks():
    return np.random.default_rng(1).random((5000, 16, 30)) < 0.2


def writing(format):
    masks = many_masks()
    return Work(partial(dumps, masks, format), len(masks))


def reading(format):
    masks = many_masks()
    data = dumps(masks, format)
    data = data.encode() if isinstance(data, str) else data
    return Work(lambda: load_all(io.BytesIO(data)), len(masks))


bench_files_many = timed(
    *(
        Race(f"{verb} an expert board among many, as {format}", core=partial(work, format))
        for format in ("text", "npz")
        for verb, work in (("Write", writing), ("Read", reading))
    )
)


def bench_files_refusing(rows):
    np.savez_compressed(bomb := io.BytesIO(), masks=np.zeros((2_000_000, 1, 1), bool))

    def refuse_all():
        for data in ("20000x20000/1\n*", "[" * 100_000, '{"input":' * 100_000, bomb.getvalue()):
            with suppress(InvalidInput):
                loads(data)
                raise AssertionError("not refused")

    time = seconds(refuse_all)
    job = "Refuse a huge header, two deep nestings and a zip bomb"
    rows.append(Row(job, duration(time), target="under 0.1 s", met=time < 0.1))
