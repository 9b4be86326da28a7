"""`deminer reveal`: one LeetCode click."""

from typing import Annotated

import numpy as np
import typer
from numpy.typing import NDArray

from deminer._apps.cli._options import Json
from deminer._apps.cli._output import print_json
from deminer._apps.cli._reading import File, InputFormat, Symbols, read_one
from deminer._boards.grid import update_board
from deminer._kernel.types import EXPLODED
from deminer.board import Board
from deminer.position import Position


def command(
    file: File,
    row: Annotated[int, typer.Argument(metavar="ROW", help="Counted from 0.")],
    col: Annotated[int, typer.Argument(metavar="COL", help="Counted from 0.")],
    input_format: InputFormat = None,
    symbols: Symbols = None,
    as_json: Json = False,
) -> None:
    """Make one LeetCode click on a board, and print the result.

    M is a covered mine, E covered and empty, B an open blank, 1-8 a number and X an opened mine.
    """
    contents = read_one(file, input_format, kind="board", symbols=symbols)
    assert contents.board is not None
    letters = update_board(_letters(contents.board, contents.position), (row, col))
    lines = [line.tobytes().decode() for line in letters]
    if as_json:
        print_json([list(line) for line in lines])
    else:
        print("\n".join(lines))


def _letters(board: Board, position: Position | None) -> NDArray[np.bytes_]:
    letters = np.where(board.mask, b"M", b"E")
    if position is not None:
        cells = position.cells
        letters[cells >= 0] = np.frombuffer(b"B12345678", "S1")[cells[cells >= 0]]
        letters[cells == EXPLODED] = b"X"
    return letters
