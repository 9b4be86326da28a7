"""The input of Drew Roos's minesweepr: a bare grid, or the JSON that adds the mine count."""

import json
import re
from collections.abc import Iterator

from deminer._io.formats import _json
from deminer._io.formats._games import refuse_explosion
from deminer._io.formats.source import Source
from deminer._kernel.checks import as_int
from deminer._kernel.types import FLAG
from deminer._text import reader
from deminer._text import rows as text_rows
from deminer._text.alphabets import MINESWEEPR
from deminer._text.arrays import GameArrays
from deminer._text.lines import Text
from deminer.errors import InvalidInput


def recognises(source: Source) -> bool:
    pattern = r"""["']board["']\s*+:\s*+["']|["']total_mines["']"""
    return re.search(pattern, source.head, re.IGNORECASE) is not None


def read(source: Source) -> Iterator[GameArrays]:
    if recognises(source):
        return iter([_read_request(source.text)])
    return reader.read(
        _one_row_a_line(source.text.whole), source.told._replace(alphabets=(MINESWEEPR,))
    )


def write(game: GameArrays) -> str:
    """The JSON form, as the bare grid would lose the mine count."""
    cells, mines = game.need_position()
    refuse_explosion(cells)
    return json.dumps({"board": text_rows.draw(cells - FLAG, "*x.12345678"), "total_mines": mines})


def _read_request(text: Text) -> GameArrays:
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
        rows = _one_row_a_line(board if "\n" in board else "\n".join(board.split()))
        cells = text_rows.read_rows(rows, list(rows.lines()), MINESWEEPR).values
    except InvalidInput as error:
        raise InvalidInput(f'in "board": {error}') from None
    return GameArrays(cells=cells, mines=None if mines is None else as_int(mines, "total_mines"))


def _one_row_a_line(grid: str) -> Text:
    """Any white space ends a row, unless it stands between single cells."""
    rows = r"(?im)^[ \t>]*+[x*.0-8]{2}[x*.0-8 \t]*+$"
    return Text(re.sub(rows, lambda line: "\n".join(line[0].lstrip(" \t>").split()), grid))
