"""The neighbour count, the flood, and one click on a LeetCode board."""

from collections import deque
from collections.abc import Iterable, Iterator
from typing import Any, TypeGuard

import numpy as np
from numpy.typing import NDArray

from deminer._kernel.checks import MAX_BOARD_CELLS
from deminer._kernel.interrupt import poll
from deminer._kernel.types import Cell, Mask


def has_mask_form(mask: object) -> TypeGuard[NDArray[Any]]:
    """Whether it is an array of bytes with the shape of a mask, or a stack, within the limit."""
    if type(mask) is not np.ndarray or mask.dtype not in (np.bool_, np.uint8, np.int8):
        return False
    return 2 <= mask.ndim <= 3 and 0 < mask.size <= MAX_BOARD_CELLS


def count_as_given(mask: object) -> NDArray[np.uint8] | None:
    """The counts of a mask, or a stack, that is valid and needs no converting. Else None."""
    if not has_mask_form(mask):
        return None
    counts = np.empty(mask.shape, np.uint8)
    return counts if count_neighbours(mask, counts) else None


def count_neighbours(mask: Mask, out: NDArray[np.uint8]) -> bool:
    """Fill `out` from a mask, or a stack, of one-byte items. False unless they are all 0 or 1."""
    mines = mask.view(np.uint8)
    if mines.max(initial=0) > 1:
        return False
    columns = mines.copy()
    columns[..., 1:, :] += mines[..., :-1, :]
    columns[..., :-1, :] += mines[..., 1:, :]
    np.subtract(columns, mines, out=out)
    out[..., 1:] += columns[..., :-1]
    out[..., :-1] += columns[..., 1:]
    return True


def numbers_of(mask: Mask) -> NDArray[np.uint8]:
    numbers = np.empty(mask.shape, np.uint8)
    count_neighbours(mask, numbers)
    return numbers


def update_board(board: NDArray[np.uint8], row: int, col: int) -> bool:
    """Click a cell, in place. False, with nothing changed, if some byte is no cell's letter."""
    if board.tobytes().translate(None, b"MEBX12345678"):
        return False
    if board[row, col] == ord("M"):
        board[row, col] = ord("X")
    elif board[row, col] == ord("E"):
        numbers = numbers_of((board == ord("M")) | (board == ord("X")))
        opened = flood([(row, col)], board == ord("E"), numbers)
        board[opened] = np.frombuffer(b"B12345678", np.uint8)[numbers[opened]]
    return True


def flood(clicks: Iterable[Cell], covered: Mask, numbers: NDArray[np.uint8]) -> Mask:
    """The covered cells that the clicks open, spreading from each cell whose number is 0."""
    height, width = covered.shape
    left = covered.copy()
    queue: deque[Cell] = deque()

    def enter(cells: Iterable[Cell]) -> None:
        for cell in cells:
            if left[cell]:
                left[cell] = False
                if numbers[cell] == 0:
                    queue.append(cell)

    enter(clicks)
    while queue:
        poll()
        enter(block(*queue.popleft(), height, width))
    return covered & ~left


def block(row: int, col: int, height: int, width: int) -> Iterator[Cell]:
    """A cell and its neighbours, in row-major order."""
    for near_row in range(max(row - 1, 0), min(row + 2, height)):
        for near_col in range(max(col - 1, 0), min(col + 2, width)):
            yield near_row, near_col


def cells_of(where: Mask) -> list[Cell]:
    return [(row, col) for row, col in np.argwhere(where).tolist()]
