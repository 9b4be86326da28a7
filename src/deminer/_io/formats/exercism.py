"""Exercism's minesweeper and flower-field: rows of `*` and spaces, as JSON strings or as lines."""

import json
import re
from collections.abc import Callable, Iterator
from typing import Final

import numpy as np

from deminer._io.formats import _json
from deminer._io.formats._record import Record, wrong_number
from deminer._io.formats._source import Source
from deminer._kernel.checks import check_size, show
from deminer._text import rows as text_rows
from deminer._text.lines import Line, Text
from deminer.errors import InvalidInput

_MINE: Final = -1
_VALUES: Final = bytes.maketrans(b"* 12345678", bytes([_MINE % 256, *range(9)]))
_KEYS: Final = ("cases", "input", "minefield", "garden")
_JSON: Final = rf"""["'](?:{"|".join(_KEYS)})["']\s*+:|\[\s*+(?:\]|"[ *1-8]*+"|'[ *1-8]*+')"""


def recognises(source: Source) -> bool:
    return re.search(_JSON, source.head) is not None


def read(source: Source) -> Iterator[Record]:
    text = source.text
    if not recognises(source):
        lines = _bare_rows(text)
        yield _read_rows(text, [line.text for line in lines], lambda index: lines[index].start)
        return
    fields = list(_fields(_json.parse(text)))
    # The task's own cases include two with no cells, which are no boards.
    for rows in [rows for rows in fields if any(rows)] or fields:
        yield _read_strings(text, rows)


def write(record: Record) -> str:
    return json.dumps(text_rows.draw(record.need_mask(), " *").split("\n"), indent=2)


def _bare_rows(text: Text) -> list[Line]:
    """The lines, with every space, less the prose and blank lines above and below."""
    rows = [Line(line.start(), line[0]) for line in re.finditer("(?m)^.*", text.whole)]
    spelled = [row.text for row in rows if re.fullmatch("[ *1-8]++", row.text)]
    if not spelled:
        return [row for row in rows if row.text]
    width = len(next((row for row in spelled if "*" in row), spelled[0]))
    kept = [
        index
        for index, (_, row) in enumerate(rows)
        if "*" in row or (len(row) == width and 2 * len(re.findall("[ 1-8]", row)) >= width)
    ]
    return rows[kept[0] : kept[-1] + 1]


def _fields(value: object) -> Iterator[list[str]]:
    if isinstance(value, dict) and (keys := [key for key in _KEYS if key in value]):
        yield from _fields(value[keys[0]])
    elif isinstance(value, list) and all(isinstance(row, str) for row in value):
        yield value
    elif isinstance(value, list) and all(isinstance(case, dict | list) for case in value):
        for case in value:
            yield from _fields(case)
    else:
        raise InvalidInput(f"expected a list of rows of * and spaces, not {show(value)}")


def _read_strings(text: Text, rows: list[str]) -> Record:
    return _read_rows(text, rows, lambda index: _json.locate(text, rows[index]))


def _read_rows(text: Text, rows: list[str], start_of: Callable[[int], int]) -> Record:
    """`start_of` gives a row's offset. It may search the text, so only errors call it."""
    if not any(rows):
        raise InvalidInput("the grid has no cells")
    width = len(rows[0])
    for index, row in enumerate(rows):
        if stranger := re.search("[^ *1-8]", row):
            raise text.error(
                start_of(index) + stranger.start(),
                f"{show(stranger[0])} is not *, a space or 1 to 8",
            )
        if len(row) != width:
            raise text.error(
                start_of(index) + min(width, len(row)),
                f"the row has {len(row)} cells, not {width}: each space is a cell",
            )
    check_size(len(rows), width)
    cells = np.frombuffer("".join(rows).encode().translate(_VALUES), np.int8).reshape(-1, width)
    mask = cells == _MINE
    if cells.max() > 0 and (fault := wrong_number(cells, mask)):
        (index, col), cause = fault
        raise text.error(start_of(index) + col, cause)
    return Record(mask)
