"""The input of Drew Roos's minesweepr: a bare grid, or the JSON that adds the mine count."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Final

from deminer._io.formats import _json
from deminer._io.formats._record import Record, refuse_explosion
from deminer._io.formats._source import Source
from deminer._kernel.checks import as_int
from deminer._kernel.types import FLAG, HIDDEN
from deminer._text import rows as text_rows
from deminer._text.lines import Line, Text
from deminer.errors import InvalidInput

ALPHABET: Final = text_rows.Alphabet("x*.012345678", (HIDDEN, FLAG, 0, *range(9)))


def recognises(source: Source) -> bool:
    pattern = r"""["']board["']\s*+:\s*+["']|["']total_mines["']"""
    return re.search(pattern, source.head, re.IGNORECASE) is not None


def read(source: Source) -> Iterator[Record]:
    text = source.text
    if recognises(source):
        yield _read_request(text)
    elif text_rows.first_header(text):
        grid = text_rows.read_only_grid(text, ALPHABET)
        yield Record(cells=grid.values, mines=grid.mines, cut=grid.cut)
    else:
        yield Record(
            cells=text_rows.read_bare(text, ALPHABET, list(_split_rows(text.lines()))).values
        )


def write(record: Record) -> str:
    """The JSON form, as the bare grid would lose the mine count."""
    cells, mines = record.need_position()
    refuse_explosion(cells)
    return json.dumps({"board": text_rows.draw(cells - FLAG, "*x.12345678"), "total_mines": mines})


def _read_request(text: Text) -> Record:
    value = _json.parse(text)
    request = {key.lower(): item for key, item in value.items()} if isinstance(value, dict) else {}
    board, mines = request.get("board"), request.get("total_mines")
    if not isinstance(board, str):
        raise InvalidInput('minesweepr\'s JSON is {"board": "...", "total_mines": M}')
    if isinstance(mines, str) and re.fullmatch(r"\s*[0-9]{1,18}\s*", mines):
        mines = int(mines)
    if isinstance(mines, float) and mines.is_integer():
        mines = int(mines)
    try:
        rows = Text(board)
        grid = text_rows.read_bare(rows, ALPHABET, list(_split_rows(rows.lines())))
    except InvalidInput as error:
        raise InvalidInput(f'in "board": {error}') from None
    return Record(cells=grid.values, mines=None if mines is None else as_int(mines, "total_mines"))


def _split_rows(lines: Iterable[Line]) -> Iterator[Line]:
    """Any white space ends a row, unless it stands between single cells."""
    for line in lines:
        if ALPHABET.spells(line) and re.match(r"[^\s,;|\"']{2}", line.text):
            words = re.finditer(r"\S+", line.text)
            yield from (Line(line.start + word.start(), word[0]) for word in words)
        else:
            yield line
