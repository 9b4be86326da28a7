"""Exercism's minesweeper and flower-field: rows of `*` and spaces, as JSON strings or as lines."""

import json
import re
from collections.abc import Iterator
from typing import Final

import numpy as np

from deminer._io.formats import _json
from deminer._io.formats.source import Source
from deminer._kernel.checks import check_size, show
from deminer._kernel.types import Cell
from deminer._text import lists
from deminer._text import rows as text_rows
from deminer._text.alphabets import EXERCISM
from deminer._text.arrays import GameArrays
from deminer._text.grid import TextGrid
from deminer._text.lines import Text
from deminer.errors import InvalidInput

_KEYS: Final = ("cases", "input", "minefield", "garden")
_JSON: Final = rf"""["'](?:{"|".join(_KEYS)})["']\s*+:|\[\s*+(?:\]|"[ *1-8]*+"|'[ *1-8]*+')"""


def recognises(source: Source) -> bool:
    """Its JSON. A list of lists of cells has strings such as "*" too."""
    found, nested = re.search(_JSON, source.head), re.search(lists.OPENING, source.head)
    return found is not None and (nested is None or found.start() < nested.start())


def read(source: Source) -> Iterator[GameArrays]:
    text = source.text
    if not re.search(_JSON, source.head):
        yield _read_strings(text, _bare_rows(text)).as_game(source.told)
        return
    fields = list(_fields(_json.parse(text)))
    # The task's own cases include two with no cells, which are no boards.
    for rows in [rows for rows in fields if any(rows)] or fields:
        yield _read_strings(text, rows).as_game(source.told)


def write(game: GameArrays) -> str:
    return json.dumps(text_rows.draw(game.need_mask(), " *").split("\n"), indent=2)


def _bare_rows(text: Text) -> list[str]:
    """The lines, with every space, less the prose and blank lines above and below."""
    lines = text.whole.split("\n")
    spelled = [line for line in lines if re.fullmatch("[ *1-8]++", line)]
    if not spelled:
        return list(filter(None, lines))
    width = len(next((line for line in spelled if "*" in line), spelled[0]))
    kept = [
        index
        for index, line in enumerate(lines)
        if "*" in line or (len(line) == width and 2 * len(re.findall("[ 1-8]", line)) >= width)
    ]
    return lines[kept[0] : kept[-1] + 1]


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


def _read_strings(text: Text, rows: list[str]) -> TextGrid:
    def place(cell: Cell) -> str:
        found = re.search(
            f"""(?m)(?<![^"'\\n]){re.escape(rows[cell[0]])}(?![^"'\\n])""", text.whole
        )
        return text.place((found.start() if found else 0) + cell[1])

    if not any(rows):
        raise InvalidInput("the grid has no cells")
    width, cells = len(rows[0]), "".join(rows).encode(errors="replace")
    is_spelled = not cells.translate(None, EXERCISM.characters)
    for index, row in enumerate(rows):
        if not is_spelled and (unknown := re.search("[^ *1-8]", row)):
            cause = f"{show(unknown[0])} is not *, a space or 1 to 8"
            raise InvalidInput(f"{place((index, unknown.start()))}: {cause}")
        if len(row) != width:
            cause = f"the row has {len(row)} cells, not {width}: each space is a cell"
            raise InvalidInput(f"{place((index, min(width, len(row))))}: {cause}")
    check_size(len(rows), width)
    values = np.frombuffer(cells.translate(EXERCISM.table), np.int8)
    return TextGrid(values.reshape(-1, width), EXERCISM, place)
