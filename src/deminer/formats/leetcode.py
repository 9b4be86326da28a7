"""LeetCode 529: rows of M, E, B, 1-8 and X, which hold a position and its board."""

import re
from collections.abc import Iterator
from typing import Final

import numpy as np
from numpy.typing import NDArray

from deminer import _rows
from deminer._lines import Line, Text
from deminer._types import EXPLODED, HIDDEN
from deminer.formats._record import Record
from deminer.formats._source import Source

_COVERED_MINE: Final = -2
_SYMBOLS: Final = "XMEB12345678"  # in the order of their values
ALPHABET: Final = _rows.Alphabet(_SYMBOLS, range(EXPLODED, 9))

# These lists are not handed to a JSON parser: they come in any quotes or none, and a parser would
# neither say where a wrong cell stands nor stay within a few bytes a cell.
_OPENING: Final = re.compile(r"\[(?=\s*+\[)")
_ROW: Final = re.compile(r"""[\s,]*+\[[\s"']*+([^\[\]]*+)\]""")
_CLOSING: Final = re.compile(r"[\s,]*+\]")


def recognises(source: Source) -> bool:
    return _OPENING.search(source.head) is not None


def read(source: Source) -> Iterator[Record]:
    text = source.text
    if not recognises(source):
        yield _as_record(_rows.read_only_grid(text, ALPHABET).values)
    end = 0
    while opening := _OPENING.search(text.whole, end):
        values, end = _read_lists(text, opening.end())
        yield _as_record(values)


def write(record: Record) -> str:
    mask = record.need_mask()
    values = np.where(mask, np.int8(_COVERED_MINE), np.int8(HIDDEN))
    if record.cells is not None:
        values = np.where((record.cells >= 0) | (record.cells == EXPLODED), record.cells, values)
    rows = _rows.draw(values - EXPLODED, _SYMBOLS).split("\n")
    return "[" + ",\n ".join('["' + '","'.join(row) + '"]' for row in rows) + "]"


def _read_lists(text: Text, start: int) -> tuple[NDArray[np.int8], int]:
    """The grid whose outer bracket ends at `start`, and the offset of its own end."""
    values, width, end = bytearray(), None, start
    while row := _ROW.match(text.whole, end):
        line = Line(row.start(1), row[1].rstrip(" \t\n,\"'"))
        cells = _rows.read_row(text, line, ALPHABET, width)
        values += cells
        width, end = len(cells), row.end()
        _rows.check_size_at(text, line.start, len(values) // width, width)
    closing = _CLOSING.match(text.whole, end)
    if closing is None or width is None:
        too_deep = re.compile(r"[\s,]*+\[\s*+\[").match(text.whole, end)
        cause = "lists are nested too deeply" if too_deep else "expected a whole row or a closing ]"
        raise text.error(end, cause)
    return np.frombuffer(values, np.int8).reshape(-1, width), closing.end()


def _as_record(values: NDArray[np.int8]) -> Record:
    # The numbers are not checked against the mines: a click never reads them.
    mask = values <= _COVERED_MINE
    cells = np.where(values == _COVERED_MINE, np.int8(HIDDEN), values)
    return Record(mask, cells=cells, mines=int(np.count_nonzero(mask)))
