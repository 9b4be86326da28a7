"""LeetCode 529: rows of M, E, B, 1-8 and X, which hold a position and its board."""

import re
from collections.abc import Iterator
from typing import Final

import numpy as np

from deminer._io.formats import _lists
from deminer._io.formats._record import Record
from deminer._io.formats._source import Source
from deminer._kernel.types import EXPLODED, HIDDEN
from deminer._text import rows as text_rows

_COVERED_MINE: Final = -2
_SYMBOLS: Final = "XMEB12345678"  # in the order of their values
ALPHABET: Final = text_rows.Alphabet(_SYMBOLS, range(EXPLODED, 9))


def recognises(source: Source) -> bool:
    """Lists of lists, unless they begin with what LeetCode's never hold."""
    opening = re.search(_lists.OPENING, source.head)
    if opening is None:
        return False
    first = re.compile(r"[^\s\[\],\"'1-8]").search(source.head, opening.end())
    return first is not None and first[0].isalpha() and first[0] not in "Ff"


def read(source: Source) -> Iterator[Record]:
    text = source.text
    if not re.search(_lists.OPENING, source.head):
        yield _as_record(text_rows.read_only_grid(text, ALPHABET))
    for rows in _lists.grids(text):
        yield _as_record(text_rows.read_listed(text, ALPHABET, rows))


def write(record: Record) -> str:
    mask = record.need_mask()
    values = np.where(mask, np.int8(_COVERED_MINE), np.int8(HIDDEN))
    if record.cells is not None:
        values = np.where((record.cells >= 0) | (record.cells == EXPLODED), record.cells, values)
    rows = text_rows.draw(values - EXPLODED, _SYMBOLS).split("\n")
    return "[" + ",\n ".join('["' + '","'.join(row) + '"]' for row in rows) + "]"


def _as_record(grid: text_rows.Grid) -> Record:
    if grid.values.min() > 0:
        raise grid.error((0, 0), "this is a grid of numbers, with none of M, E, B and X")
    # The numbers are not checked against the mines: a click never reads them.
    mask = grid.values <= _COVERED_MINE
    cells = np.where(grid.values == _COVERED_MINE, np.int8(HIDDEN), grid.values)
    return Record(mask, cells=cells, mines=int(np.count_nonzero(mask)))
