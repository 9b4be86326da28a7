"""How every command reads a FILE argument: a path, `-`, a link or a game ID."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, TypeAlias

import typer

from deminer.board import Board
from deminer.errors import InvalidInput
from deminer.formats import FORMATS, reading
from deminer.formats.reading import Contents
from deminer.position import Position

_FILE_HELP = "A file in any format, a link, a game ID, or - for standard input."

File: TypeAlias = Annotated[str, typer.Argument(metavar="FILE", help=_FILE_HELP)]
OptionalFile: TypeAlias = Annotated[str | None, typer.Argument(metavar="[FILE]", help=_FILE_HELP)]
Files: TypeAlias = Annotated[list[str], typer.Argument(metavar="FILE...", help=_FILE_HELP)]
InputFormat: TypeAlias = Annotated[
    str | None,
    typer.Option(
        "--from",
        metavar="FORMAT",
        help=f"The input's format, told from its content by default: {', '.join(FORMATS)}.",
    ),
]
Mines: TypeAlias = Annotated[
    int | None, typer.Option("--mines", help="The total of mines, for a file that lacks it.")
]
MinesLeft: TypeAlias = Annotated[
    int | None,
    typer.Option("--mines-left", help="The game's counter: the total less the flags."),
]


def read_position(
    file: str, format: str | None = None, mines: int | None = None, mines_left: int | None = None
) -> Position:
    position = read_one(file, format, mines, mines_left, kind="position").main
    assert isinstance(position, Position)
    return position


def read_board(file: str, format: str | None = None, mines: int | None = None) -> Board:
    board = read_one(file, format, mines, kind="board").main
    assert isinstance(board, Board)
    return board


def read_boards(file: str, format: str | None = None, mines: int | None = None) -> Iterator[Board]:
    """Each board of a file, read as it is needed."""
    for contents in read_each(file, format, mines, kind="board"):
        assert contents.board is not None
        yield contents.board


def read_one(
    file: str,
    format: str | None = None,
    mines: int | None = None,
    mines_left: int | None = None,
    *,
    kind: str | None = None,
) -> Contents:
    """The file's one game, with `.board` and `.position`. `kind` names one that must be there."""
    with _naming(file):
        return reading.only(_read(file, format, mines, mines_left, kind))


def read_each(
    file: str,
    format: str | None = None,
    mines: int | None = None,
    mines_left: int | None = None,
    *,
    kind: str | None = None,
) -> Iterator[Contents]:
    with _naming(file):
        yield from _read(file, format, mines, mines_left, kind)


def label(file: str) -> str:
    """A short name for a FILE argument, which may be a link of any length."""
    if file == "-":
        return "standard input"
    return file if len(file) <= 100 else f"{file[:48]}...{file[-48:]}"


def _read(
    file: str, format: str | None, mines: int | None, mines_left: int | None, kind: str | None
) -> Iterator[Contents]:
    if mines is not None and mines_left is not None:
        raise InvalidInput("give --mines or --mines-left, not both")
    if file == "-" and sys.stdin is None:
        raise InvalidInput("it is closed")
    origin = sys.stdin.buffer if file == "-" else file
    return reading.read(origin, format=format, kind=kind, mines=mines, mines_left=mines_left)


@contextmanager
def _naming(file: str) -> Iterator[None]:
    try:
        yield
    except InvalidInput as error:
        raise InvalidInput(f"{label(file)}: {error}") from None
