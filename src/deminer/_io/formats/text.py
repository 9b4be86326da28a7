"""The project's own text form. A file may hold several boards and positions, each with a header."""

from collections.abc import Iterator
from typing import BinaryIO

from deminer._io.formats._games import Games
from deminer._io.formats.source import Source
from deminer._text import form
from deminer._text.alphabets import BOARD, POSITION
from deminer._text.arrays import GameArrays


def read(source: Source) -> Iterator[GameArrays]:
    return source.grids(BOARD, POSITION)


def write_all(games: Games, file: BinaryIO) -> None:
    for index, game in enumerate(games):
        file.write(b"\n" * bool(index) + f"{_write(game)}\n".encode())


def _write(game: GameArrays) -> str:
    if game.cells is None or game.board_first:
        return form.write_board(game.need_mask(), game.first_click)
    if game.cut is not None:
        return form.write_position(game.cells, None, game.cut)
    return form.write_position(*game.need_position())
