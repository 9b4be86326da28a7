"""The grids that `render.text` draws, alone or in what the games and the commands print."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import Final

import numpy as np

from deminer._kernel.sides import SIDES, Cut, as_cut
from deminer._kernel.types import EXPLODED, FLAG, HIDDEN, Cells
from deminer._text import rules
from deminer._text.arrays import GameArrays
from deminer._text.told import Told
from deminer._text.typed.blocks import count_in
from deminer._text.typed.parts import TextLine

_RULER: Final = re.compile(r"\s*+0(?: ++[1-9][0-9]*+)*+\s*+")
_ROW: Final = re.compile(r"\s*+([0-9]++)\|((?: *+>?(?:F?[0-9]{2}%?|[0-9]%|[.1-8?FX*S!a-f]))++)\s*+")
_CELL: Final = re.compile(r"F?[0-9]{2}%?|[0-9]%|[^ >]")
_FRAGMENT: Final = re.compile(
    r"([0-9]{1,6})x([0-9]{1,6})/\?(?: cut ((?:left|top|right|bottom|,)++))?"
)
_KEY: Final = re.compile(
    r"S safe|\* mine|F flagged mine|! wrong flag|> next move|[0-9]%?\+? .{0,24}chance"
)
_KEY_LINES: Final = 5
_CUT: Final = re.compile(r"cut on the (?:left|top|right|bottom|, | and )++")
_VALUES: Final = {".": 0, "X": EXPLODED, "F": FLAG, "!": FLAG, "f": FLAG} | {
    str(n): n for n in range(1, 9)
}


def read(lines: Sequence[TextLine], told: Told) -> list[GameArrays]:
    """Every drawing among the lines; none if any is another program's, with other meanings."""
    texts = [row.text for row in lines]
    readings, end = [], 0
    title = ""
    for start, table in _tables(texts):
        height, width = len(table), len(table[0])
        title = next((line for line in texts[end:start] if f"{width}x{height}/" in line), title)
        end = start + height + 1
        cells = np.array([list(map(_value, row)) for row in table], np.int8)
        key = "   ".join(texts[end : end + _KEY_LINES])
        mines, cut = _total(cells, title, texts[end : end + 1])
        if sides := _CUT.search(key):
            mines, cut = None, as_cut(re.findall("|".join(SIDES), sides[0]))
        symbols = set().union(*table)
        is_heat_map = bool(_KEY.search(key)) or any(
            len(symbol) > 1 and symbol[-1] == "%" for symbol in symbols
        )
        if (
            not is_heat_map
            and not cut
            and symbols <= set(".12345678*")
            and rules.is_whole_board(cells)
        ):
            readings.append(GameArrays(cells < 0, cells=cells, mines=mines, board_first=True))
        elif (
            is_heat_map
            or cut
            or _is_ours(cells, symbols, mines if told.mines is None else told.mines)
        ):
            readings.append(GameArrays(cells=cells, mines=mines, cut=cut))
        else:
            return []
    return readings


def _tables(lines: list[str]) -> Iterator[tuple[int, list[list[str]]]]:
    """The line of each ruler, and the symbols under it."""
    for start in range(len(lines) - 1):
        if "0|" not in lines[start + 1] or not _RULER.fullmatch(lines[start]):
            continue
        ruler = lines[start].split()
        below = (_ROW.fullmatch(lines[index]) for index in range(start + 1, len(lines)))
        rows = [row for row in takewhile(bool, below) if row]
        table = [_CELL.findall(row[2]) for row in rows]
        following = "".join(lines[start + len(rows) + 1 : start + len(rows) + 2])
        if (
            table
            and ruler in ([str(col) for col in range(0, len(table[0]), step)] for step in (1, 2))
            and [row[1] for row in rows] == list(map(str, range(len(rows))))
            and len(set(map(len, table))) == 1
            and not following.lstrip().startswith(f"{len(rows)}|")
        ):
            yield start, table


def _value(symbol: str) -> int:
    return _VALUES.get(symbol, FLAG if symbol[0] == "F" else HIDDEN)


def _total(cells: Cells, title: str, below: list[str]) -> tuple[int | None, Cut | None]:
    if fragment := _FRAGMENT.search(title):
        return None, as_cut(fragment[3])
    for count in filter(None, map(count_in, [title, *below])):
        if count.shape == cells.shape:
            return count.number, None
        if not count.may_be_total:
            return count.number + int(np.count_nonzero(cells == FLAG)), None
    return None, None


def _is_ours(cells: Cells, symbols: set[str], mines: int | None) -> bool:
    if not symbols <= set(".12345678?FX"):
        return False
    if "?" in symbols and np.count_nonzero(cells == EXPLODED) < 2:
        return True
    return rules.fits(cells, mines, () if mines is not None or "X" in symbols else SIDES)
