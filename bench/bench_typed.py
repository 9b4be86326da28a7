"""Working out a typed grid takes time in proportion to its text, and costs a clean file nothing."""

from functools import partial

import numpy as np

from bench.races import Race, Work, timed
from bench.table import Row, duration
from bench.timing import seconds
from deminer import HIDDEN, Board, Position, render
from deminer._io.formats import loads

MOST_GROWTH = 2  # of the cost of a byte, from a text to one ten times as large


def half_open(width, height):
    """A position whose upper rows are cleared."""
    board = Board(np.random.default_rng(1).random((height, width)) < 0.2)
    is_open = ~board.mask & (np.arange(height)[:, None] < height // 2)
    return Position(np.where(is_open, board.numbers.astype(np.int8), HIDDEN), board.level.mines)


def rows_of(position):
    return str(position).split("\n")[1:]


def spreadsheet(position):
    rows = [[str(index), *row] for index, row in enumerate(rows_of(position), 1)]
    ruler = ["", *map(str, range(1, len(rows[0])))]
    return "\n".join(map(",".join, [ruler, *rows])).replace("?", "")


TYPINGS = {
    "under its header": str,
    "as bare rows": lambda position: "\n".join(rows_of(position)),
    "in # and .": lambda position: "\n".join(rows_of(position)).replace("?", "#").replace("0", "."),
    "from a spreadsheet": spreadsheet,
    "as nested lists": lambda position: str(position.cells.tolist()),
    "as deminer draws it": render.text,
}


def reader(typing, width, height):
    position = half_open(width, height)
    read = partial(loads, TYPINGS[typing](position), kind="position", mines=position.mines)
    assert read() == position
    return read


def read_expert(typing):
    return Work(reader(typing, 30, 16))


bench_typed = timed(
    *(Race(f"Read an expert position {name}", core=partial(read_expert, name)) for name in TYPINGS)
)


def bench_typed_growth(rows):
    for typing in list(TYPINGS)[2:]:
        small, large = (seconds(reader(typing, 300, height), rounds=3) for height in (30, 300))
        rows.append(
            Row(
                f"Read a 300x300 position {typing}",
                duration(large),
                result=f"a cell takes {large / small / 10:.1f}x the time",
                target=f"under {MOST_GROWTH}x that of a tenth of the rows",
                met=large / small / 10 < MOST_GROWTH,
            )
        )
