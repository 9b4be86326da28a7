"""Argument checks. Input is checked once, here, so the back ends can trust what they get."""

import operator
import os
import reprlib
from collections.abc import Sequence
from functools import cache
from typing import Any, Final, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from deminer._kernel.types import EXPLODED, Cell, Cells, Mask
from deminer.errors import InvalidInput

MAX_BOARD_CELLS: Final = 100_000_000
MAX_SOLVER_CELLS: Final = 1_000_000
MAX_SEED: Final = 2**64 - 1

# Up to this size, a look at the bytes is over before NumPy has begun.
_MOST_CELLS_TRANSLATED: Final = 4096

# Asking the system costs a quarter as much as a board, so it is asked for many seeds at once.
_unused_seeds: Final[list[int]] = []
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_unused_seeds.clear)

Name = TypeVar("Name", bound=str)


def show(value: object) -> str:
    """A short, printable form of a value, for an error message."""
    if isinstance(value, np.generic):
        value = value.item()
    try:
        text = reprlib.repr(value)
    except ValueError:  # Python refuses to print an integer of thousands of digits.
        return "a huge number"
    return " ".join(text.split())


def as_int(value: Any, name: str, low: int | None = 0, high: int | None = None) -> int:
    """A whole number in `low..high`; either end may be None."""
    if type(value) is int and (low is None or low <= value) and (high is None or value <= high):
        return value
    try:
        if isinstance(value, bool | np.bool_):
            raise TypeError
        number = operator.index(value)
    except TypeError:
        raise InvalidInput(f"{name} must be a whole number, not {show(value)}") from None
    if low is not None and number < low:
        raise InvalidInput(f"{name} must be at least {low:,}, not {show(number)}")
    if high is not None and number > high:
        raise InvalidInput(f"{name} must be at most {high:,}, not {show(number)}")
    return number


def as_bool(value: object, name: str) -> bool:
    if value is True or value is False:
        return value
    if not isinstance(value, np.bool_):
        raise InvalidInput(f"{name} must be True or False, not {show(value)}")
    return bool(value)


def as_choice(value: object, name: str, choices: Sequence[Name]) -> Name:
    if type(value) is str and value in choices:
        return value  # type: ignore[return-value]
    for choice in choices:
        if isinstance(value, str) and value == choice:
            return choice
    raise InvalidInput(f"{name} must be one of {', '.join(choices)}, not {show(value)}")


def as_seed(seed: object) -> int:
    """The seed, or for None a fresh one that is small enough for JavaScript to read."""
    if type(seed) is int and 0 <= seed <= MAX_SEED:
        return seed
    if seed is None:
        return _fresh_seed()
    return as_int(seed, "seed", 0, MAX_SEED)


def _fresh_seed() -> int:
    try:
        return _unused_seeds.pop()
    except IndexError:
        words = np.frombuffer(os.urandom(1024), np.uint64)  # `secrets` would load OpenSSL.
        seeds: list[int] = (words >> 11).tolist()
        _unused_seeds.extend(seeds[1:])
        return seeds[0]


def as_totals(mines: ArrayLike, count: int, cells: int) -> NDArray[np.int64]:
    """One total of mines for each of a stack's positions."""
    if mines is None or (isinstance(mines, str) and mines == "unknown"):
        raise InvalidInput("a stack needs its totals of mines: give each fragment to analyse")
    try:
        totals = np.asarray(mines)
    except ValueError:
        raise InvalidInput(f"mines must be one total or {count}, not {show(mines)}") from None
    if totals.ndim == 0:
        return np.full(count, as_int(mines, "mines", 0, cells), np.int64)
    if totals.shape != (count,) or (count and totals.dtype.kind not in "iu"):
        raise InvalidInput(f"mines must be one whole number or {count}, not {show(mines)}")
    for extreme in (totals.min(), totals.max()) if count else ():
        as_int(extreme, "mines", 0, cells)
    return totals.astype(np.int64)


def as_cell(cell: Any, height: int, width: int, name: str = "cell") -> Cell:
    try:
        row, col = cell
    except (TypeError, ValueError):
        raise InvalidInput(f"{name} must be a (row, col) pair, not {show(cell)}") from None
    if type(row) is not int or type(col) is not int:
        row, col = as_int(row, "row", None), as_int(col, "col", None)
    if not (0 <= row < height and 0 <= col < width):
        raise InvalidInput(
            f"{name} ({show(row)}, {show(col)}) is outside the board: "
            f"rows run from 0 to {height - 1} and columns from 0 to {width - 1}"
        )
    return row, col


def check_size(height: int, width: int, limit: int = MAX_BOARD_CELLS) -> None:
    if height < 1 or width < 1:
        raise InvalidInput(f"the grid has no cells: it is {show(width)}x{show(height)}")
    if height * width > limit:
        purpose = "analysis and bots" if limit == MAX_SOLVER_CELLS else "a board"
        raise InvalidInput(
            f"{show(width)}x{show(height)} is past the limit of {limit:,} cells for {purpose}"
        )


def as_mask(
    mask: ArrayLike, dimensions: Sequence[int] = (2,), limit: int = MAX_BOARD_CELLS
) -> Mask:
    """A C-contiguous bool array, which may be the caller's own. Dimension 3 is a stack."""
    array = _as_grid(mask, "mask", dimensions, limit)
    if array.dtype == np.bool_:
        # A bool view of other bytes can hold any value, and the core adds the bytes up.
        array = array.view(np.uint8)
    _check_values(array, 0, 1, "a mask holds 1 for a mine and 0 for none")
    return np.ascontiguousarray(array.real, dtype=np.uint8).view(np.bool_)


def as_cells(
    cells: ArrayLike, dimensions: Sequence[int] = (2,), limit: int = MAX_BOARD_CELLS
) -> Cells:
    """A position's cells as a C-contiguous int8 array, which may be the caller's own."""
    array = _as_grid(cells, "cells", dimensions, limit)
    _check_values(array, EXPLODED, 8, "a cell is 0 to 8, HIDDEN (-1), FLAG (-2) or EXPLODED (-3)")
    return np.ascontiguousarray(array.real, dtype=np.int8)


def frozen(array: NDArray[Any]) -> NDArray[Any]:
    """A copy that nobody can write to: an array over bytes cannot be made writable again."""
    return np.frombuffer(array.tobytes(), array.dtype).reshape(array.shape)


def _as_grid(value: ArrayLike, name: str, dimensions: Sequence[int], limit: int) -> NDArray[Any]:
    if isinstance(value, (list, tuple)):
        _check_nested_size(value, limit)
    try:
        array = np.asarray(value)
    except (TypeError, ValueError):
        raise InvalidInput(f"{name} must be a grid whose rows are equally long") from None
    if array.ndim not in dimensions:
        if array.size == 0:
            raise InvalidInput(f"the grid has no cells: {name} is empty")
        wanted = " or ".join(map(str, dimensions))
        raise InvalidInput(f"{name} must have {wanted} dimensions, not {array.ndim}")
    check_size(array.shape[-2], array.shape[-1], limit)
    if array.dtype.kind not in "biufc":
        raise InvalidInput(f"{name} must hold small numbers, not values of type {array.dtype}")
    return array


def _check_nested_size(value: Any, limit: int) -> None:
    """Judge lists by their first items, before NumPy visits every cell and copies it."""
    shape: list[int] = []
    while isinstance(value, list | tuple) and value and len(shape) < 4:
        shape.append(len(value))
        value = value[0]
    if isinstance(value, np.ndarray):
        shape += value.shape
    if len(shape) > 1:
        check_size(shape[-2], shape[-1], limit)


@cache
def _marks_outside(low: int, high: int) -> bytes:
    """A table that turns each signed byte outside `low..high` into one that is not ASCII."""
    return bytes(0 if low <= value <= high else 0xFF for value in (*range(128), *range(-128, 0)))


def _check_values(array: NDArray[Any], low: int, high: int, rule: str) -> None:
    if array.size == 0:
        return
    kind = array.dtype.kind
    if array.itemsize == 1 and array.size <= _MOST_CELLS_TRANSLATED:
        marks = _marks_outside(low if kind == "i" else 0, high)
        if array.tobytes().translate(marks).isascii():
            return
    if kind in "biu" and int(array.max()) <= high and (kind != "i" or int(array.min()) >= low):
        return
    # NumPy 1.26's default method fails on uint64 beside negative numbers.
    wrong = ~np.isin(array, np.arange(low, high + 1), kind="sort")
    if wrong.any():
        place = tuple(int(axis) for axis in np.unravel_index(wrong.argmax(), wrong.shape))
        raise InvalidInput(f"{rule}, but {place} holds {show(array[place])}")
