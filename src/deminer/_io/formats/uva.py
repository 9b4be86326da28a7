"""UVa 10189: fields under `rows cols` lines, or the answer's numbered fields."""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import Final

from deminer._io.formats._record import Record, refuse_larger, wrong_number
from deminer._io.formats._source import Source
from deminer._text import form
from deminer._text import rows as text_rows
from deminer._text.lines import Line, Text

END: Final = "0 0\n"
_MINE: Final = -1
ALPHABET: Final = text_rows.Alphabet("*.012345678", (_MINE, 0, *range(9)))

_SIZE: Final = re.compile(r"([0-9]++)[ \t,;]++([0-9]++)")
_FIELD: Final = re.compile(r"field *+# *+[0-9]++ *+:?", re.IGNORECASE)


def recognises(source: Source) -> bool:
    return _first_size(source) is not None or _FIELD.search(source.head) is not None


def read(source: Source) -> Iterator[Record]:
    text = source.text
    if size := _first_size(source):
        yield from _read_input(text, size)
    elif recognises(source):
        for title in filter(_is_title, text.lines()):
            rows = takewhile(lambda line: not _is_title(line), text.lines(title.end))
            yield _read_answer(text, list(rows))
    else:
        yield _checked(text_rows.read_only_grid(text, ALPHABET))


def write(record: Record) -> str:
    mask = record.need_mask()
    refuse_larger(record, 100)
    return "{} {}\n{}".format(*mask.shape, text_rows.draw(mask, form.BOARD.symbols))


def _is_title(line: Line) -> bool:
    return _FIELD.fullmatch(line.text) is not None


def _first_size(source: Source) -> Line | None:
    """The first line of two numbers that stands above a row, and below none."""
    above = None
    for line in takewhile(lambda line: line.start < len(source.head), source.text.lines()):
        if line.text[0] in ".*" and above and _SIZE.fullmatch(above.text):
            return above
        if form.BOARD.spells(line):
            break
        above = line
    return None


def _read_input(text: Text, size: Line | None) -> Iterator[Record]:
    while size:
        match = _SIZE.fullmatch(size.text)
        if match is None:
            if not any(map(form.BOARD.spells, text.lines(size.start))):
                return
            raise text.error(size.start, "expected a field's rows and columns, or 0 0")
        height, width = (
            text_rows.read_number(text, size.start, digits) for digits in match.groups()
        )
        if height == width == 0:
            return
        text_rows.check_size_at(text, size.start, height, width)
        grid = text_rows.read_under(text, text_rows.Header(size, width, height), form.BOARD)
        text_rows.check_last_row(grid, form.BOARD)
        yield Record(*form.as_board(grid))
        size = text.next_line(grid.end)


def _read_answer(text: Text, rows: list[Line]) -> Record:
    # A title over a grid of dots and stars alone is no answer, and has no numbers to check.
    grid = text_rows.read_bare(text, ALPHABET, rows)
    if re.compile("[0-8]").search(text.whole, grid.start, grid.end) is None:
        return Record(grid.values == _MINE)
    return _checked(grid)


def _checked(grid: text_rows.Grid) -> Record:
    """The board of a grid that shows every mine and number."""
    mask = grid.values == _MINE
    if fault := wrong_number(grid.values, mask):
        cell, cause = fault
        raise grid.error(cell, f"{cause}; if this is a position, write ? for each covered cell")
    return Record(*form.as_board(grid, mask))
