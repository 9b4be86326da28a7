"""The project's own text form, on arrays.

A header with no version mark is version 1. Only a fragment is written in version 2.
"""

import re
from typing import Final

import numpy as np

from deminer._kernel.sides import Cut
from deminer._kernel.types import EXPLODED, FLAG, Cell, Cells, Mask
from deminer._text import reader
from deminer._text.alphabets import BOARD, POSITION, Alphabet
from deminer._text.arrays import GameArrays
from deminer._text.lines import Text
from deminer._text.rows import draw
from deminer._text.told import Told
from deminer.errors import InvalidInput

_QUOTED: Final = r"""["']([0-9]++x[0-9]++/[0-9?a-z, ]++(?:\\n[.*0-8?FX]++)++)["']"""
NOT_A_BOARD: Final = "this is a position, which does not say where the mines are, not a board"
NOT_A_POSITION: Final = "this is a board, which does not say what is open, not a position"


def write_board(mask: Mask, first_click: Cell | None) -> str:
    height, width = mask.shape
    click = "" if first_click is None else f" at {first_click[0]},{first_click[1]}"
    return f"{width}x{height}/{np.count_nonzero(mask)}{click}\n{draw(mask, BOARD.symbols)}"


def write_position(cells: Cells, mines: int | None, cut: Cut = ()) -> str:
    height, width = cells.shape
    sides = f" cut {','.join(cut)}" if cut else ""
    total = f"?{sides} v2" if mines is None else mines
    return f"{width}x{height}/{total}\n{draw(cells - EXPLODED, POSITION.symbols)}"


def read_board(text: str) -> tuple[Mask, Cell | None]:
    game = _read_one(text, Told("board"), BOARD)
    if game.mask is None:
        raise InvalidInput(NOT_A_BOARD)
    return game.mask, game.first_click


def read_position(text: str, told: Told) -> tuple[Cells, int | None, Cut]:
    game = _read_one(text, told, POSITION)
    if game.cells is None:
        raise InvalidInput(NOT_A_POSITION)
    if not says_total(game, told):
        raise InvalidInput('the position has no WxH/M header, so give its mine count, or "unknown"')
    return game.cells, *total_and_cut(game, told)


def unquoted(text: Text) -> Text:
    """The boards and positions that a `repr` or some JSON holds as strings, or else the text."""
    quoted = re.findall(_QUOTED, text.whole) if "\\n" in text.whole else []
    return Text("\n\n".join(form.replace("\\n", "\n") for form in quoted)) if quoted else text


def says_total(game: GameArrays, told: Told) -> bool:
    """Whether the text or the caller gives the total, or says that it is unknown."""
    said = game.mines, game.cut, told.mines, told.mines_left
    return told.is_fragment or any(each is not None for each in said)


def total_and_cut(game: GameArrays, told: Told) -> tuple[int | None, Cut]:
    """A position's total and cut sides: the caller's, or else those that its text gives."""
    sides = (game.cut or ()) if told.cut is None else told.cut
    if told.is_fragment:
        return None, sides
    if told.mines_left is None:
        return game.mines if told.mines is None else told.mines, sides
    flags = int(np.count_nonzero(game.cells == FLAG))
    if told.mines_left + flags < 0:
        raise InvalidInput(f"{told.mines_left} mines cannot be left when there are {flags} flags")
    return told.mines_left + flags, sides


def _read_one(text: str, told: Told, alphabet: Alphabet) -> GameArrays:
    """Under a header, only `alphabet` is read: that is how games are stored and pickled."""
    games = reader.read(unquoted(Text(text)), told, under_a_header=[alphabet])
    game = next(games)
    if next(games, None):
        raise InvalidInput("there are several grids, but one was expected: use load_all")
    return game
