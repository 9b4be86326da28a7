"""Kattis's "minesweeper": `rows cols mines`, then each mine's row and column, counted from 1."""

import re
from collections.abc import Iterator
from itertools import dropwhile, islice
from typing import Final

import numpy as np

from deminer._io.formats.source import Source
from deminer._kernel.checks import show
from deminer._text.alphabets import BOARD
from deminer._text.arrays import GameArrays
from deminer._text.lines import Excerpt, Text

_GAP: Final = "[ \t,;|\"']++"
_HEADER: Final = re.compile(_GAP.join(["([0-9]++)"] * 3))
_MINE: Final = re.compile(_GAP.join(["([0-9]++)"] * 2))


def recognises(source: Source) -> bool:
    lines = list(islice(_from_header(source.text), 2))
    match = _HEADER.fullmatch(lines[0].text) if lines else None
    if match is None or int(match[1][:18]) * int(match[2][:18]) == 0:
        return False
    # A row of three clues looks the same, but then more rows follow, and no mines.
    return not (lines[1:] and re.fullmatch(_GAP.join([r"\S"] * 3), lines[1].text)) and (
        match[3] != "0" or not re.search(r"(?m)^(?!.*[a-z]{3}).*[^\s0-9,;|\"'\x1a]", source.head)
    )


def read(source: Source) -> Iterator[GameArrays]:
    text = source.text
    lines = _from_header(text)
    header = next(lines, None)
    match = _HEADER.fullmatch(header.text) if header else None
    if header is None or match is None:  # The task's answer is a bare grid.
        yield from source.grids(BOARD)
        return
    height, width, count = (text.number(header.start, n) for n in match.groups())
    text.check_size(header.start, height, width)
    cells, found = bytearray(height * width), 0
    for line in lines:
        mine = _MINE.fullmatch(line.text)
        if mine is None and found == count:
            continue
        if mine is None:
            raise text.error(line.start, f"expected a row and a column, not {show(line.text)}")
        row = text.number(line.start, mine[1])
        col = text.number(line.start, mine[2])
        if not (1 <= row <= height and 1 <= col <= width):
            raise text.error(
                line.start,
                f"mine {row} {col} is outside rows 1 to {height} and columns 1 to {width}",
            )
        if cells[index := (row - 1) * width + col - 1]:
            raise text.error(line.start, f"mine {row} {col} is listed twice")
        cells[index], found = 1, found + 1
    if found != count:
        raise text.error(header.start, f"the header says {count} mines, but {found} are listed")
    yield GameArrays(np.frombuffer(cells, np.bool_).reshape(height, width))


def write(game: GameArrays) -> str:
    mask = game.need_mask()
    mines = (np.argwhere(mask) + 1).tolist()
    header = "{} {} {}".format(*mask.shape, len(mines))
    return "\n".join([header, *(f"{row} {col}" for row, col in mines)])


def _from_header(text: Text) -> Iterator[Excerpt]:
    """The lines from the first that is numbers or cells, and not prose."""
    cells = re.compile(r"[0-9 \t,;|\"'.*?befhmx]++", re.IGNORECASE)
    return dropwhile(lambda line: not cells.fullmatch(line.text), text.lines())
