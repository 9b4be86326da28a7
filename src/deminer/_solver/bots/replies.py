"""Reads the moves that a user's bot replies with."""

from collections.abc import Iterable, Iterator, Sequence
from numbers import Number
from typing import Any, Final

import numpy as np
from numpy.typing import NDArray

from deminer._kernel.checks import as_cell, show
from deminer._kernel.types import Cell
from deminer._solver.bots.referee import Foul
from deminer._solver.clicks import as_clicks, outside
from deminer.errors import InvalidInput

_PAIRS: Final = (list, tuple)


def cells_of(reply: Any, shape: tuple[int, int]) -> Iterator[Cell]:
    """The cells of a bot's reply, which is a cell, a list of cells, or one flat index."""
    height, width = shape
    if hasattr(reply, "tolist"):  # NumPy's arrays and numbers, and other libraries' tensors
        reply = reply.tolist()
    if isinstance(reply, int) and not isinstance(reply, bool):
        if not 0 <= reply < height * width:
            raise _wrong(outside(reply, shape))
        yield divmod(reply, width)
        return
    if not isinstance(reply, list | tuple | set | frozenset):
        raise Foul(f"a bot must return a cell, a list of cells or a flat index, not {show(reply)}")
    alone = isinstance(reply, Sequence) and reply and isinstance(reply[0], Number)
    cells: Iterable[object] = [reply] if alone else reply
    for cell in cells:
        try:
            yield as_cell(cell, height, width)
        except InvalidInput as error:
            raise _wrong(error) from None


def read_clicks(reply: Any, height: int, width: int) -> tuple[list[int], Foul | None]:
    """A reply's cells as flat indices, up to the first that is wrong, and the foul that it is."""
    clicks = []
    if type(reply) is list:  # Most are plain lists of pairs, which need few checks.
        for cell in reply:
            if type(cell) not in _PAIRS or len(cell) != 2:
                break
            row, col = cell
            if not (type(row) is type(col) is int and 0 <= row < height and 0 <= col < width):
                break
            clicks.append(row * width + col)
        else:
            return clicks, None
        clicks.clear()
    try:
        for row, col in cells_of(reply, (height, width)):
            clicks.append(row * width + col)
    except Foul as foul:
        return clicks, foul
    return clicks, None


def read_moves(
    reply: Any, count: int, shape: tuple[int, int]
) -> tuple[NDArray[np.int64], dict[int, Foul]]:
    """A reply as flat indices, with -1 and a Foul in each row whose cell is off the board."""
    try:
        moves, faults = as_clicks(reply, count, shape, "a BatchBot's moves")
    except InvalidInput as error:
        raise Foul(str(error)) from None
    return moves, {row: _wrong(fault) for row, fault in faults.items()}


def stalled(move: object) -> Foul:
    return Foul(f"the bot's move {show(move)} opens no cell", "stalled")


def _wrong(fault: object) -> Foul:
    return Foul(f"the bot's move is wrong: {fault}")
