"""UVa 10189: fields under `rows cols` lines, or the answer's numbered fields."""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import BinaryIO, Final

from deminer._io.formats._games import Games, refuse_larger
from deminer._io.formats.source import Source
from deminer._text import rows as text_rows
from deminer._text.alphabets import BOARD, UVA
from deminer._text.arrays import GameArrays
from deminer._text.header import Header
from deminer._text.lines import Excerpt, Text
from deminer._text.told import Told

_SIZE: Final = re.compile(r"([0-9]++)[ \t,;]++([0-9]++)")
_FIELD: Final = re.compile(r"field *+# *+[0-9]++ *+:?", re.IGNORECASE)


def recognises(source: Source) -> bool:
    return _first_size(source) is not None or _FIELD.search(source.head) is not None


def read(source: Source) -> Iterator[GameArrays]:
    text = source.text
    if size := _first_size(source):
        yield from _read_input(text, size, source.told)
    elif recognises(source):
        for title in filter(_is_title, text.lines()):
            lines = takewhile(lambda line: not _is_title(line), text.lines(title.end))
            rows = text_rows.without_prose(lines, [UVA])
            yield text_rows.read_rows(text, rows, UVA).as_game(source.told)
    else:
        yield from source.grids(UVA)


def write_all(games: Games, file: BinaryIO) -> None:
    for game in games:
        mask = game.need_mask()
        refuse_larger(game, 100)
        file.write("{} {}\n{}\n".format(*mask.shape, text_rows.draw(mask, BOARD.symbols)).encode())
    file.write(b"0 0\n")


def _is_title(line: Excerpt) -> bool:
    return _FIELD.fullmatch(line.text) is not None


def _first_size(source: Source) -> Excerpt | None:
    """The first line of two numbers that stands above a row, and below none."""
    above = None
    for line in takewhile(lambda line: line.start < len(source.head), source.text.lines()):
        if line.text[0] in ".*" and above and _SIZE.fullmatch(above.text):
            return above
        if BOARD.spells(line.text):
            break
        above = line
    return None


def _read_input(text: Text, size: Excerpt | None, told: Told) -> Iterator[GameArrays]:
    while size:
        match = _SIZE.fullmatch(size.text)
        if match is None:
            if not any(BOARD.spells(line.text) for line in text.lines(size.start)):
                return
            raise text.error(size.start, "expected a field's rows and columns, or 0 0")
        height, width = (text.number(size.start, digits) for digits in match.groups())
        if height == width == 0:
            return
        text.check_size(size.start, height, width)
        header = Header(text, size, width, height)
        grid, end = text_rows.read_under(header, [BOARD])
        text_rows.check_last_row(header, BOARD, end)
        yield GameArrays(grid.as_game(told).mask)
        size = text.next_line(end)
