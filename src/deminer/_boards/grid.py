"""Work on bare grids: the neighbour count, and one click on a LeetCode board."""

from typing import Any, Final, NoReturn, TypeVar, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from deminer._kernel import backend
from deminer._kernel.checks import as_cell, as_mask, check_size, show
from deminer._kernel.types import Cell
from deminer.errors import InvalidInput

Grid = TypeVar("Grid")

_LETTERS: Final = "MEBX12345678"
_BYTE: Final = np.dtype(np.uint8)


def count_neighbours(mask: ArrayLike, out: NDArray[np.uint8] | None = None) -> NDArray[np.uint8]:
    """The number of mines among each cell's eight neighbours, for a mask or a stack of masks.

    `out` is a `uint8` array of the mask's shape, to fill and return.
    """
    # Checking the values takes as long as counting, so the back end does both in one pass.
    if out is None and (counts := backend.grid.count_as_given(mask)) is not None:
        return counts

    mines = as_mask(mask, (2, 3))
    if out is not None:
        _check_out(out, mines.shape)
        if out.flags.c_contiguous and not np.may_share_memory(mines, out):
            backend.grid.count_neighbours(mines, np.asarray(out))
            return out
    counts = np.empty(mines.shape, _BYTE)
    backend.grid.count_neighbours(mines, counts)
    if out is None:
        return counts
    out[...] = counts
    return out


count_neighbors = count_neighbours


def update_board(board: Grid, click: Cell, *, copy: bool = False) -> Grid:
    """Make one click by the rules of LeetCode 529, in place unless `copy`. Returns the board.

    The board is a list of lists of one-character strings, or a 2-D buffer of ASCII bytes: `M` is
    a covered mine, `E` covered and empty, `B` an open blank, `1`-`8` an open number and `X` an
    opened mine. The copy of a buffer is a NumPy array.
    """
    if isinstance(board, list):
        return cast(Grid, _update_lists(board, click, copy))
    array = _as_byte_array(board)
    cell = as_cell(click, array.shape[0], array.shape[1], "click")
    if copy:
        array = array.copy()
    elif not array.flags.writeable:
        raise InvalidInput("the board is read-only: pass a writable one, or copy=True")
    letters = array.view(_BYTE)
    if not backend.grid.update_board(letters, *cell):
        known = np.zeros(256, np.bool_)
        known[list(_LETTERS.encode())] = True
        row, col = divmod(int(known[letters].argmin()), letters.shape[1])
        _refuse_letter(row, col, bytes([letters[row, col]]))
    return cast(Grid, array) if copy else board


def _check_out(out: object, shape: tuple[int, ...]) -> None:
    if not isinstance(out, np.ndarray):
        raise InvalidInput(f"out must be a NumPy array, not {show(out)}")
    if out.dtype != _BYTE or out.shape != shape:
        raise InvalidInput(
            f"out must be uint8 of shape {shape}, not {out.dtype} of shape {out.shape}"
        )
    if not out.flags.writeable:
        raise InvalidInput("out is read-only")


def _as_byte_array(board: Any) -> NDArray[Any]:
    try:
        array = np.asarray(board if isinstance(board, np.ndarray) else memoryview(board))
    except (TypeError, ValueError):
        raise InvalidInput(
            f"the board must be a list of lists or a 2-D buffer of bytes, not {show(board)}"
        ) from None
    if array.ndim != 2:
        raise InvalidInput(f"the board must have 2 dimensions, not {array.ndim}")
    check_size(array.shape[0], array.shape[1])
    if array.dtype.kind not in "uS" or array.itemsize != 1:
        raise InvalidInput(f"the board must hold ASCII bytes (uint8 or S1), not {array.dtype}")
    return array


def _update_lists(board: list[Any], click: Cell, copy: bool) -> list[list[str]]:
    before = _read_lists(board)
    after = before.copy()
    backend.grid.update_board(after, *as_cell(click, len(board), len(board[0]), "click"))
    if copy:
        return [list(letters.tobytes().decode()) for letters in after]
    if len(set(map(id, board))) < len(board):
        board[:] = map(list, board)  # [["E"] * 3] * 3 is one row three times over.
    for row in np.flatnonzero((before != after).any(axis=1)):
        board[row][:] = after[row].tobytes().decode()
    return board


def _read_lists(board: list[Any]) -> NDArray[np.uint8]:
    for row, cells in enumerate(board):
        if not isinstance(cells, list):
            raise InvalidInput(f"row {row} must be a list of letters, not {show(cells)}")
        if len(cells) != len(board[0]):
            raise InvalidInput(f"row {row} has {len(cells)} cells, but row 0 has {len(board[0])}")
    check_size(len(board), len(board[0]) if board else 0)
    known = frozenset(_LETTERS)
    lines = []
    for row, cells in enumerate(board):
        try:
            valid = known.issuperset(cells)
        except TypeError:
            valid = False
        if not valid:
            for col, cell in enumerate(cells):
                if not isinstance(cell, str) or cell not in known:
                    _refuse_letter(row, col, cell)
        lines.append("".join(cells))
    return np.frombuffer("".join(lines).encode(), _BYTE).reshape(len(board), -1)


def _refuse_letter(row: int, col: int, value: object) -> NoReturn:
    raise InvalidInput(f"cell ({row}, {col}) holds {show(value)}, not one of M E B X or 1 to 8")
