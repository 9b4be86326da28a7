"""The project's own text form, on arrays.

A header with no version mark is version 1. Only a fragment is written in version 2.
"""

import re
from contextlib import suppress
from typing import Final

import numpy as np

from deminer._kernel.sides import Cut
from deminer._kernel.types import EXPLODED, FLAG, Cell, Cells, Mask
from deminer._text import typed
from deminer._text.lines import Text
from deminer._text.rows import Alphabet, Grid, Stranger, draw, is_own_header, read_only_grid
from deminer._text.told import Told
from deminer.errors import InvalidInput

BOARD: Final = Alphabet(".*", (0, 1))
POSITION: Final = Alphabet("XF?012345678", range(EXPLODED, 9))
_LOST: Final = re.compile(r"[0-8F\s]*+X[0-8F\s]*+")  # To `load`, X with no ? is a covered cell.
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
    found = _read(unquoted(Text(text)), BOARD, Told("board"))
    if isinstance(found, Grid):
        return as_board(found)
    if found.mask is None:
        raise InvalidInput(NOT_A_BOARD)
    return found.mask, None


def read_position(text: str, told: Told) -> tuple[Cells, int | None, Cut]:
    found = _read(unquoted(Text(text)), POSITION, told)
    cells = found.values if isinstance(found, Grid) else found.cells
    if cells is None:
        raise InvalidInput(NOT_A_POSITION)
    if not says_total(found.mines, found.cut, told):
        raise InvalidInput('the position has no WxH/M header, so give its mine count, or "unknown"')
    return cells, *total_and_cut(cells, found.mines, found.cut, told)


def unquoted(text: Text) -> Text:
    """The boards and positions that a `repr` or some JSON holds as strings, or else the text."""
    quoted = re.findall(_QUOTED, text.whole) if "\\n" in text.whole else []
    return Text("\n\n".join(form.replace("\\n", "\n") for form in quoted)) if quoted else text


def has_own_header(text: Text) -> bool:
    """Whether the text is in this form, and so is never guessed at."""
    return "/" in text.whole and any(map(is_own_header, text.lines())) and "0|" not in text.whole


def _read(text: Text, alphabet: Alphabet, told: Told) -> Grid | typed.Reading:
    is_own = has_own_header(text) or typed.is_clean(text) or _LOST.fullmatch(text.whole)
    if is_own and not told.symbols:
        return read_only_grid(text, alphabet)
    try:
        first, *others = typed.read(text, told)
    except typed.Doubt:
        raise
    except typed.NoGrid:
        with suppress(Stranger):  # The form's own error is the clearer, where its symbols are used.
            return read_only_grid(text, alphabet)
        raise
    except InvalidInput:
        read_only_grid(text, alphabet)
        raise
    if others:
        raise InvalidInput("there are several grids, but one was expected: use load_all")
    return first


def says_total(mines: int | None, cut: Cut | None, told: Told) -> bool:
    """Whether the text or the caller gives the total, or says that it is unknown."""
    return told.is_fragment or any(
        said is not None for said in (mines, cut, told.mines, told.mines_left)
    )


def total_and_cut(
    cells: Cells, mines: int | None, cut: Cut | None, told: Told
) -> tuple[int | None, Cut]:
    """A position's total and cut sides: the caller's, or else those that its text gives."""
    sides = (cut or ()) if told.cut is None else told.cut
    if told.is_fragment:
        return None, sides
    if told.mines_left is None:
        return mines if told.mines is None else told.mines, sides
    flags = int(np.count_nonzero(cells == FLAG))
    if told.mines_left + flags < 0:
        raise InvalidInput(f"{told.mines_left} mines cannot be left when there are {flags} flags")
    return told.mines_left + flags, sides


def as_board(grid: Grid, mask: Mask | None = None) -> tuple[Mask, Cell | None]:
    """The mask, by default the grid's own 0s and 1s, once it is seen to match the header."""
    if mask is None:
        mask = grid.values.view(np.bool_)
    if grid.header is None:
        return mask, None
    if grid.cut is not None:
        raise grid.text.error(grid.header.line.start, "a board's header gives its mines, not ?")
    if grid.mines is not None and grid.mines != (found := np.count_nonzero(mask)):
        raise grid.text.error(
            grid.header.line.start, f"the header says {grid.mines} mines, but the grid has {found}"
        )
    return mask, grid.header.first_click
