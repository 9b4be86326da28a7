"""`deminer reveal`: one LeetCode click."""

from typing import Any

import click
import numpy as np
from numpy.typing import NDArray

from deminer._apps.cli import _options
from deminer._apps.cli._output import print_json
from deminer._apps.cli._reading import A_FILE, grid_options, read_board
from deminer._boards.grid import update_board
from deminer._kernel.types import EXPLODED
from deminer.board import Board
from deminer.position import Position


@click.command(epilog=A_FILE)
@click.argument("file")
@click.argument("row", type=int)
@click.argument("col", type=int)
@grid_options
@_options.as_json
def command(file: str, row: int, col: int, as_json: bool, **options: Any) -> None:
    """Make one LeetCode click on a board, and print the result.

    M is a covered mine, E covered and empty, B an open blank, 1-8 a number and X an opened mine.
    """
    board, contents = read_board(file, **options)
    letters = update_board(_letters(board, contents.position), (row, col))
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
