"""The `.mine` files of David Hill's programs, and Ed Logg's `.txt` files."""

from collections.abc import Iterator
from typing import Final

import numpy as np

from deminer._io.formats._record import Record, fits, refuse_explosion
from deminer._io.formats._source import Source
from deminer._kernel.types import FLAG, HIDDEN
from deminer._text import rows as text_rows

_COVERED_MINE: Final = -3
ALPHABET: Final = text_rows.Alphabet(
    "HFhmM?012345678", (HIDDEN, FLAG, HIDDEN, _COVERED_MINE, FLAG, _COVERED_MINE, *range(9))
)


def read(source: Source) -> Iterator[Record]:
    text = source.text
    header = text_rows.first_header(text)
    # Whatever follows the announced rows is a program's own note.
    grid = (
        text_rows.read_under(text, header, ALPHABET)
        if header
        else text_rows.read_bare(text, ALPHABET)
    )
    marked = grid.values < HIDDEN
    cells = np.where(grid.values == _COVERED_MINE, np.int8(HIDDEN), grid.values)
    mines = source.mines if grid.mines is None else grid.mines
    is_board = mines is not None and fits(cells, mines, marked)
    yield Record(marked if is_board else None, cells=cells, mines=mines, cut=grid.cut)


def write(record: Record) -> str:
    height, width = record.shape
    cells = np.full((height, width), HIDDEN, np.int8) if record.cells is None else record.cells
    refuse_explosion(cells)
    if record.mask is None or (cells[~record.mask] == FLAG).any():  # M is always on a mine.
        rows = text_rows.draw(cells - FLAG, "FH012345678")
        return f"{width}x{height}x{record.need_position()[1]}\n{rows}"
    letters = np.where(record.mask & (cells == HIDDEN), np.int8(_COVERED_MINE), cells)
    rows = text_rows.draw(letters - _COVERED_MINE, "mMh012345678")
    return f"{width}x{height}x{np.count_nonzero(record.mask)}\n{rows}"
