"""The `.mine` files of David Hill's programs, and Ed Logg's `.txt` files."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from deminer._io.formats._games import refuse_explosion
from deminer._io.formats.source import Source
from deminer._kernel.types import FLAG, HIDDEN
from deminer._text import rows as text_rows
from deminer._text.alphabets import DOT_MINE, MINE
from deminer._text.arrays import GameArrays
from deminer._text.header import first_header
from deminer.errors import InvalidInput


def recognises(source: Source) -> bool:
    """A `WxHxM` line, above rows that have an H or are the rest of the text."""
    try:
        header = first_header(source.text)
    except InvalidInput:  # `read` will say what is wrong with it.
        return True
    if header is None or header.mines is None:
        return False
    lines = islice(source.text.lines(header.line.end), header.height + 1)
    count = 0
    for line in lines:
        if DOT_MINE.spells(line.text):
            if "h" in line.text.lower():
                return True
            count += 1
    return count == header.height


def read(source: Source) -> Iterator[GameArrays]:
    if header := first_header(source.text):
        # Whatever follows the announced rows is a program's own note.
        grid, _ = text_rows.read_under(header, [DOT_MINE])
        yield grid.as_game(source.told)
    else:
        yield from source.grids(DOT_MINE)


def write(game: GameArrays) -> str:
    height, width = game.shape
    cells = np.full((height, width), HIDDEN, np.int8) if game.cells is None else game.cells
    refuse_explosion(cells)
    if game.mask is None or (cells[~game.mask] == FLAG).any():  # M is always on a mine.
        rows = text_rows.draw(cells - FLAG, "FH012345678")
        return f"{width}x{height}x{game.need_position()[1]}\n{rows}"
    letters = np.where(game.mask & (cells == HIDDEN), np.int8(MINE), cells)
    rows = text_rows.draw(letters - MINE, "m Mh012345678")
    return f"{width}x{height}x{np.count_nonzero(game.mask)}\n{rows}"
