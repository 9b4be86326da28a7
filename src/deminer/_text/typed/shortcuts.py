"""Quick proofs that a bare grid has nothing to work out, so that clean files stay fast."""

import re
from collections.abc import Callable
from typing import Final

import numpy as np

from deminer._kernel.checks import MAX_SOLVER_CELLS
from deminer._kernel.types import EXPLODED, FLAG, Cells
from deminer._text.lines import Text
from deminer._text.rows import without_separators
from deminer._text.typed import rules

_OWN_ROWS: Final = re.compile(r"(?=[^?]*+\?)[0-8?F\n]++|(?=[^*]*+\*)[.*\n]++")
_COUNTING: Final = "0123456789012 9876543210987"
_EMPTY_CELL: Final = re.compile(r"(?m)^ *+[\t,;|]|[\t,;|] *+[\t,;|]")
_EMPTY_END: Final = re.compile(r"(?m)[\t,;|] *+$")
_CLUE: Final = re.compile(r"[1-8]")
_WORD: Final = re.compile(r"[a-z]{2}")


def is_clean(text: Text) -> bool:
    """Whether the text is rows in deminer's own symbols, and nothing else."""
    if not _OWN_ROWS.fullmatch(text.as_typed):
        return False
    rows = text.as_typed.strip("\n").split("\n")
    return len(set(map(len, rows))) == 1 and not _may_have_labels(rows)


def is_sound(text: Text, shape: tuple[int, int], cells: Cells | None, mines: int | None) -> bool:
    """Whether a grid that was read left out no likely row, and is a board or fits its total."""
    if shape[0] * shape[1] > MAX_SOLVER_CELLS:
        return True
    if cells is not None and (mines is None or np.any(cells == EXPLODED)):
        return False
    if cells is not None and np.all(cells[:, 0] == FLAG):  # They may be bullets.
        return False
    if not _has_just(text.as_typed, *shape, is_board=cells is None):
        return False
    return not is_outweighed(text, shape[0]) if cells is None else rules.fits(cells, mines)


def is_outweighed(text: Text, height: int) -> bool:
    """Whether more lines hold clues than a grid has rows, as when it is a "..." below them."""
    lines = text.as_typed.split("\n")
    if len(lines) <= height + 1:
        return False
    return sum(bool(_CLUE.search(line)) and not _WORD.search(line) for line in lines) > height + 1


def _has_just(whole: str, height: int, width: int, is_board: bool) -> bool:
    """Whether just `height` lines could be rows, and none has an empty cell."""
    lines = whole.split("\n")
    has_spaces_for_cells = is_board and re.search("[1-8][*1-8]|[*][1-8]", whole)
    if has_spaces_for_cells and _likely_rows(lines, width, len) == height:
        return True
    # A board's numbers show that a separator at the end of each row is no cell.
    is_checked = is_board and "0" in whole
    if any(separator in whole for separator in ",;|\t") and (
        _EMPTY_CELL.search(whole) or (not is_checked and _EMPTY_END.search(whole))
    ):
        return False
    if "  " in whole and re.search(r"\S  ++\S", whole):
        return False
    return _likely_rows(lines, width, lambda line: len(without_separators(line))) == height


def _likely_rows(lines: list[str], width: int, length: Callable[[str], int]) -> int:
    """How many lines are as long as a row, or hold about a row's cells and no words."""
    return sum(
        length(line) == width
        or (not _WORD.search(line) and max(2, width - 1) <= len(line.split()) <= width + 1)
        or (not line.isascii() and not _WORD.search(line))
        for line in lines
    )


def _may_have_labels(rows: list[str]) -> bool:
    edges = rows[0][:3], rows[-1][:3], *("".join(row[end] for row in rows[:3]) for end in (0, -1))
    return any(len(edge) == 3 and edge in _COUNTING for edge in edges)
