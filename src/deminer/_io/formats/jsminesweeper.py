"""Links to David Hill's JSMinesweeper, whose `analysis` is a run-length coded position."""

import re
import string
from collections.abc import Iterator
from typing import Final

import numpy as np

from deminer._io.formats import pttacg
from deminer._io.formats._games import refuse_explosion, refuse_larger
from deminer._io.formats._links import links
from deminer._io.formats.source import Source
from deminer._kernel.checks import show
from deminer._kernel.types import FLAG, HIDDEN, Cells
from deminer._text.arrays import GameArrays
from deminer._text.lines import Excerpt, Text
from deminer._text.rules import around, first_cell, is_layout
from deminer.errors import InvalidInput

_SITE: Final = "https://davidnhill.github.io/JSMinesweeper/index.html"
_BASE_62: Final = string.ascii_lowercase + string.ascii_uppercase + string.digits

# A number is stored less its neighbours of these two kinds.
_COUNTED_HIDDEN: Final = 9
_COUNTED_FLAG: Final = 10
# Each value owns the digits in which its runs' lengths are written.
_DIGITS: Final = {
    **dict(enumerate(["abcdefghij", "klmnopq", "rstuv", "wxyzA", "BCDE", "FGH", "IJK", "L", "M"])),
    _COUNTED_HIDDEN: "NOPQ",
    HIDDEN: "RSTUVWXYZ0",
    _COUNTED_FLAG: "12345678",
    FLAG: "9",
}
_OWNERS: Final = {digit: value for value, digits in _DIGITS.items() for digit in digits}
_RUN: Final = "|".join(f"[{digits}]++" for digits in _DIGITS.values())


def recognises(source: Source) -> bool:
    return re.search(r"\banalysis=|[?&;]board=[0-9]", source.head, re.IGNORECASE) is not None


def read(source: Source) -> Iterator[GameArrays]:
    text = source.text
    for parameters in links(text, "analysis", "b", "board"):
        mask = pttacg.read_parameters(text, parameters) if "b" in parameters else None
        if "analysis" in parameters:
            cells, mines = _read_position(text, parameters["analysis"])
            is_board = mask is not None and is_layout(cells, mines, mask)
            yield GameArrays(mask if is_board else None, cells=cells, mines=mines)
        elif mask is not None:
            yield GameArrays(mask)
        else:
            raise text.error(
                parameters["board"].start,
                "the link only starts a new game: it has no analysis= and no b=",
            )


def write(game: GameArrays) -> str:
    if game.cells is None or game.board_first:
        return f"{_SITE}?{pttacg.write_parameters(game.need_mask())}"
    cells, mines = game.need_position()
    refuse_larger(game, 62**2 - 1)
    refuse_explosion(cells)
    height, width = cells.shape
    size = "".join(
        _spell(number, _BASE_62).rjust(places, "a")
        for number, places in ((width, 2), (height, 2), (mines, 4))
    )
    return f"{_SITE}?board={width}x{height}x{mines}&analysis={size}{_write_runs(cells)}"


def _read_position(text: Text, code: Excerpt) -> tuple[Cells, int]:
    if stranger := re.search("[^a-zA-Z0-9]", code.text):
        raise text.error(
            code.start + stranger.start(), f"{show(stranger[0])} is not a letter or a digit"
        )
    if len(code.text) < 8:
        raise text.error(code.end, "the link is cut short")
    width, height, mines = (_number(code.text[a:b], _BASE_62) for a, b in ((0, 2), (2, 4), (4, 8)))
    text.check_size(code.start, height, width)
    stored = bytearray()
    for run in re.compile(_RUN).finditer(code.text, 8):
        value = _OWNERS[run[0][0]]
        digits = _DIGITS[value]
        # Twenty significant digits are already more cells than any link has.
        length = len(run[0]) if len(digits) == 1 else _number(run[0].lstrip(digits[0])[:20], digits)
        if len(stored) + length > width * height:
            raise text.error(
                code.start + run.start(), f"the link has more cells than {width}x{height}"
            )
        stored += bytes([value % 256]) * length
    if len(stored) < width * height:
        raise text.error(
            code.end, f"the link is cut short: it has {len(stored)} of {width}x{height} cells"
        )
    values = np.frombuffer(stored, np.int8).reshape(height, width)
    counted = values >= _COUNTED_HIDDEN
    cells = np.where(values < 0, values, values + around(counted))
    cells[values == _COUNTED_HIDDEN] = HIDDEN
    cells[values == _COUNTED_FLAG] = FLAG
    if cell := first_cell(cells > 8):
        raise text.error(code.start, f"the link gives cell {cell} the number {cells[cell]}")
    return cells, mines


def _write_runs(cells: Cells) -> str:
    values = cells.copy()
    if values[0, 0] == FLAG:
        # The site misreads a code that begins with an uncounted flag.
        corner = values[:2, :2]
        if (corner == 0).any():
            raise InvalidInput("it cannot hold a flag on (0, 0) that is next to a 0")
        corner[corner > 0] -= 1
        values[0, 0] = _COUNTED_FLAG
    flat = values.reshape(-1)
    starts = np.flatnonzero(np.diff(flat, prepend=flat[0] - 1))
    lengths = np.diff(starts, append=flat.size)
    return "".join(
        _spell(length, _DIGITS[value])
        for value, length in zip(flat[starts].tolist(), lengths.tolist(), strict=True)
    )


def _number(spelling: str, digits: str) -> int:
    number = 0
    for digit in spelling:
        number = number * len(digits) + digits.index(digit)
    return number


def _spell(number: int, digits: str) -> str:
    if len(digits) == 1:
        return digits * number
    spelling = ""
    while number:
        number, digit = divmod(number, len(digits))
        spelling = digits[digit] + spelling
    return spelling
