"""The one reader of grids, behind `load`, `Position.parse`, `Board.parse` and every grid format.

It takes the first of three ways that applies:

1. Under a header, the rows are read exactly as they stand (`rows`).
2. So are plain rows in a format's alphabet, if they are a sound game in it. A title may stand
   above them, and remarks below.
3. For anything else, the frame and the symbols are worked out (`typed`).
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Final

import numpy as np

from deminer._kernel.checks import MAX_BOARD_CELLS, MAX_SOLVER_CELLS
from deminer._kernel.types import EXPLODED, FLAG, HIDDEN
from deminer._text import rows, rules
from deminer._text.alphabets import (
    BARE,
    LEETCODE,
    MINE,
    MINESWEEPR,
    POSITION,
    UNDER_A_HEADER,
    Alphabet,
)
from deminer._text.arrays import GameArrays
from deminer._text.grid import TextGrid
from deminer._text.header import first_header, has_own_header
from deminer._text.lines import Text
from deminer._text.told import Told
from deminer.errors import InvalidInput

_COUNTING: Final = "012345678 876543210"  # Longer labels have a 9, which is in no alphabet.
_SYMBOLS: Final = set("012345678?*F!#.-xH")  # A line of words with many of these may be a row.


def read(
    text: Text, told: Told, under_a_header: Sequence[Alphabet] = UNDER_A_HEADER
) -> Iterator[GameArrays]:
    """The game in each grid of a text. `under_a_header` has the alphabets to allow there."""
    if told.symbols:
        return iter(_work_out(text, told))
    if (told.alphabets or has_own_header(text)) and (header := first_header(text)):
        grids = rows.read_headed(text, header, told.alphabets or under_a_header)
        if not told.alphabets and len(under_a_header) > 1:
            grids = map(_with_x_settled, grids)
        if not told.alphabets:
            grids = map(_with_loss_shown, grids)
        return (grid.as_game(told) for grid in grids)
    if rows.has_more_cells(text, MAX_BOARD_CELLS):
        raise InvalidInput(f"the grid is past the limit of {MAX_BOARD_CELLS:,} cells for a board")
    if game := _read_plain(text, told) or _read_between_captions(text, told):
        return iter([game])
    if huge := rows.read_huge(text, told.alphabets or BARE):
        return (grid.as_game(told) for grid in huge)
    return iter(_work_out(text, told))


def _read_plain(text: Text, told: Told) -> GameArrays | None:
    for grid in rows.plain_grids(text, told.alphabets):
        with suppress(InvalidInput):
            if _is_sound(grid, game := grid.as_game(told), told):
                return game
    return None


def _read_between_captions(text: Text, told: Told) -> GameArrays | None:
    from deminer._text.typed import blocks

    inner = blocks.without_captions(text, _SYMBOLS)
    return _read_plain(inner, told) if inner else None


def _work_out(text: Text, told: Told) -> list[GameArrays]:
    from deminer._text.typed import choice  # Clean files never pay for loading it.

    return choice.read(text, told)


def _with_x_settled(grid: TextGrid) -> TextGrid:
    """Refuse a grid under a header in which an x has two meanings."""
    values, choose = grid.values, "or choose with --from (format= in Python)"
    if grid.alphabet is MINESWEEPR and values.max() <= 0:
        cause = "x may be a mine or, as in minesweepr, a covered cell: write * for a mine"
        raise InvalidInput(f"{cause}, {choose}")
    mines = grid.header.mines if grid.header else None
    explosions = np.count_nonzero(values == EXPLODED) if grid.alphabet is POSITION else 0
    if explosions > (mines or 1) and HIDDEN not in values:
        cause = "X is an exploded mine in text but a covered cell in minesweepr"
        raise InvalidInput(f"{cause}: write ? for a covered cell, {choose}")
    return grid


def _with_loss_shown(grid: TextGrid) -> TextGrid:
    """An x ends the game only as deminer writes it: in upper case, in a row with no gaps."""
    if grid.alphabet is not POSITION or not grid.header or grid.values.min() > EXPLODED:
        return grid
    row, col = np.argwhere(grid.values == EXPLODED)[0].tolist()
    text, start = grid.header.text.whole, grid.header.line.end
    if text.find(rows.draw(grid.values[[row]] - EXPLODED, POSITION.symbols), start) >= 0:
        return grid
    x = re.compile("[Xx]").findall(text, start)[0]
    choice = f'--symbols "{x}=flag" or --symbols "{x}=exploded" (symbols= in Python)'
    raise grid.error((row, col), f"{x} may be a marked mine or an exploded one: give {choice}")


def _is_sound(grid: TextGrid, game: GameArrays, told: Told) -> bool:
    """Whether the rows are surely meant in the alphabet that spells them."""
    if grid.values.size > MAX_SOLVER_CELLS:
        return True
    if game.cells is None:
        return bool(told.alphabets) or told.accepts_board(game.need_mask())
    if _may_have_labels(grid):
        return False
    if told.alphabets or game.format == "text":
        return True
    if grid.alphabet is LEETCODE and MINE in grid.values and HIDDEN in grid.values:
        return True  # No other alphabet has both E and M, and its numbers need not fit.
    total = game.mines if told.mines is None else told.mines
    may_have_bullets = np.all(game.cells[:, 0] == FLAG)
    if total is None or may_have_bullets or np.any(game.cells == EXPLODED):
        return False
    return rules.fits(game.cells, total)


def _may_have_labels(grid: TextGrid) -> bool:
    """Whether the digits of an edge count up or down. A corner may hold anything."""
    values = grid.values
    for edge in (values[0], values[-1], values[:, 0], values[:, -1]):
        digits = "".join(map(str, edge.tolist())) if len(edge) <= 10 else ""
        if any(len(run) > 2 and run in _COUNTING for run in (digits, digits[1:], digits[:-1])):
            return True
    return False
