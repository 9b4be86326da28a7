"""Discord spoiler boards, as JochCool's Minesweeper Bot writes them."""

import re
from collections.abc import Iterator
from itertools import pairwise, zip_longest
from typing import Final

import numpy as np

from deminer._boards.grid import update_board
from deminer._io.formats.source import Source
from deminer._kernel.checks import show
from deminer._kernel.types import EXPLODED, FLAG, HIDDEN, Mask
from deminer._text.arrays import GameArrays
from deminer._text.lines import Text
from deminer._text.rules import around, first_cell, wrong_number
from deminer.errors import InvalidInput

_BOMB: Final = 9
_COVERED: Final = 10  # added to a cell's value
_NAMES: Final = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "bomb")
_VALUES: Final = {
    **{f":{name}:": value for value, name in enumerate(_NAMES)},
    **{f"{value}\u20e3": value for value in range(9)},
    **dict.fromkeys((":boom:", "\U0001f4a3", "\U0001f4a5"), _BOMB),
}
_EMOJI: Final = "|".join(_VALUES)
_CELL: Final = rf"[ \t]*+(?:\|\| *+({_EMOJI}) *+\|\||({_EMOJI}))"
_HEADING: Final = re.compile(r"(?i)a board sized ([0-9]{1,9}x[0-9]{1,9}) with")
# Clients cut a message at its 200th spoiler or emoji, well before its 2,000th character.
_MESSAGE_BUDGET: Final = 199


def recognises(source: Source) -> bool:
    pattern = rf"\|\| *+(?:{_EMOJI})|^[ \t>]*+(?:(?:{_EMOJI}) *+)++$"
    return re.search(pattern, source.head, re.IGNORECASE | re.MULTILINE) is not None


def read(source: Source) -> Iterator[GameArrays]:
    """A game under each of the bot's headings, whose size shows if a message is missing."""
    text = source.text
    headings = list(_HEADING.finditer(text.whole))
    starts = [0, *(heading.start() for heading in headings[1:]), len(text.whole)]
    for (start, end), heading in zip_longest(pairwise(starts), headings):
        game = _read_game(text, start, end)
        if heading and heading[1] != (size := "{1}x{0}".format(*game.shape)):
            cause = f"the board is sized {heading[1]}, but has {size} cells: paste all its messages"
            raise text.error(heading.start(), cause)
        yield game


def write(game: GameArrays) -> str:
    """The messages, with an empty line between each two."""
    mask = game.need_mask()
    is_open = _open_cells(game, mask)
    costs = (2 * mask.shape[1] - is_open.sum(axis=1)).tolist()
    if max(costs) > _MESSAGE_BUDGET:
        raise InvalidInput(
            f"a message shows at most {_MESSAGE_BUDGET // 2} covered cells, "
            f"and a row has {mask.shape[1]} cells"
        )
    spellings = [f":{name}:" for name in _NAMES] + [f"||:{name}:||" for name in _NAMES]
    values = np.where(mask, _BOMB, around(mask)) + _COVERED * ~is_open
    lines, spent = [], 0
    for row, cost in zip(values, costs, strict=True):
        if spent + cost > _MESSAGE_BUDGET:
            lines.append("")
            spent = 0
        lines.append("".join(spellings[value] for value in row.tolist()))
        spent += cost
    return "\n".join(lines)


def _read_game(text: Text, begin: int, end: int) -> GameArrays:
    values, starts, width = bytearray(), [], 0
    for start, row in _read_rows(text, begin, end):
        width = width or len(row)
        if len(row) != width:
            raise text.error(start, f"the row has {len(row)} cells, not {width}")
        values += row
        starts.append(start)
    if not starts:
        raise InvalidInput("the grid has no cells")
    covered, shown = np.divmod(np.frombuffer(values, np.int8).reshape(-1, width), _COVERED)
    mask = shown == _BOMB
    cells = np.where(mask, np.int8(EXPLODED), shown)
    if fault := wrong_number(cells, mask):
        (row_index, col), cause = fault
        raise text.error(starts[row_index], f"in cell {col + 1} of the row, {cause}")
    cells[covered == 1] = HIDDEN
    first_click = first_cell(cells == 0) or first_cell(cells > 0)
    return GameArrays(mask, first_click, cells, int(np.count_nonzero(mask)), board_first=True)


def _read_rows(text: Text, start: int, stop: int) -> Iterator[tuple[int, bytes]]:
    cell = re.compile(_CELL, re.IGNORECASE | re.ASCII)
    for line in re.compile(r"[^\s>][^\n]*+").finditer(text.whole, start, stop):
        row, end = bytearray(), line.start()
        while match := cell.match(text.whole, end, line.end()):
            row.append(
                _VALUES[match[1].lower()] + _COVERED if match[1] else _VALUES[match[2].lower()]
            )
            end = match.end()
        rest = text.whole[end : line.end()].strip()
        if not rest:
            text.check_size(line.start(), 1, len(row))
            yield line.start(), bytes(row)
        elif "||" in line[0] or len(re.findall(_EMOJI, line[0])) > 2:  # Anything else is prose.
            raise text.error(end, f"expected an emoji from :zero: to :bomb:, not {show(rest)}")


def _open_cells(game: GameArrays, mask: Mask) -> Mask:
    if game.cells is not None:
        return np.isin(game.cells, (HIDDEN, FLAG), invert=True)
    letters = np.where(mask, np.uint8(ord("M")), np.uint8(ord("E")))
    if game.first_click is not None:
        update_board(letters, game.first_click)
    return np.isin(letters, (ord("M"), ord("E")), invert=True)
