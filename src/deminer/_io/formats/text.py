"""The project's own text form. A file may hold several boards and positions, each with a header."""

import re
from collections.abc import Iterator
from typing import Final

import numpy as np

from deminer._io.formats import _lists
from deminer._io.formats._record import Record, first_cell
from deminer._io.formats._source import Source
from deminer._text import form
from deminer._text import rows as text_rows
from deminer._text.lines import Line, Text
from deminer._text.rows import Alphabet, Grid

_EITHER: Final = Alphabet(form.BOARD.symbols + form.POSITION.symbols, bytes(14))


def read(source: Source) -> Iterator[Record]:
    text = source.text
    header = text_rows.first_header(text)
    if header is None:
        yield from _read_bare(source)
    end = 0
    while header is not None:
        text_rows.check_prose(text, end, header.line.start, _EITHER)
        alphabet = _alphabet_of(next(text_rows.rows_under(text, header), None))
        grid = text_rows.read_under(text, header, alphabet)
        text_rows.check_last_row(grid, alphabet)
        yield _as_record(grid, alphabet, source)
        end = grid.end
        following = next(filter(text_rows.is_header, text.lines(end)), None)
        header = None if following is None else text_rows.read_header(text, following)
        if header is None:
            text_rows.check_prose(text, end, len(text.whole), _EITHER)


def write(record: Record) -> str:
    if record.cells is None or record.board_first:
        return form.write_board(record.need_mask(), record.first_click)
    if record.cut is not None:
        return form.write_position(record.cells, None, record.cut)
    return form.write_position(*record.need_position())


def _alphabet_of(row: Line | None) -> Alphabet:
    """The alphabet that spells most of a row."""
    cells = text_rows.without_separators(row.text) if row else ""
    return form.BOARD if 2 * (cells.count(".") + cells.count("*")) > len(cells) else form.POSITION


def _read_bare(source: Source) -> Iterator[Record]:
    text = source.text
    if re.search(_lists.OPENING, source.head):
        for rows in _lists.grids(text):
            alphabet = _alphabet_of(rows[0])
            yield _as_record(text_rows.read_listed(text, alphabet, rows), alphabet, source)
    else:
        alphabet = form.BOARD if _is_bare_board(text) else form.POSITION
        yield _as_record(text_rows.read_bare(text, alphabet), alphabet, source)


def _is_bare_board(text: Text) -> bool:
    votes = 0
    for line in filter(_EITHER.spells, text.lines()):
        votes += len(line.text) if _alphabet_of(line) is form.BOARD else -len(line.text)
    return votes > 0 if votes else _alphabet_of(text.next_line(0)) is form.BOARD


def _as_record(grid: Grid, alphabet: Alphabet, source: Source) -> Record:
    if alphabet is form.BOARD:
        return Record(*form.as_board(grid))
    only_digits = bool(grid.values.min() >= 0)
    if only_digits and source.kind == "board":
        if cell := first_cell(grid.values > 1):
            raise grid.error(
                cell,
                f"a mask holds 1 for a mine and 0 for none, not {grid.values[cell]}: "
                "this is a grid of numbers, which does not mark the mines",
            )
        return Record(*form.as_board(grid, grid.values.astype(np.bool_)))
    if only_digits and source.kind is None and grid.header is None:
        if cell := first_cell(grid.values > 1):
            raise grid.error(
                cell, "a grid of numbers with no mine and no covered cell is no board or position"
            )
        raise grid.error(
            (0, 0),
            "a grid of 0s and 1s may be a mask or a position: "
            "choose with --kind board or --kind position (kind= in Python)",
        )
    return Record(cells=grid.values, mines=grid.mines, cut=grid.cut)
