"""How every command reads a FILE argument: a path, `-`, a link or a game ID."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, TypeAlias, TypedDict, Unpack, cast

import typer

from deminer._apps.cli._output import say
from deminer._io.formats import reading, table
from deminer._io.formats._source import Aim
from deminer._io.formats.reading import Contents
from deminer._kernel.checks import show
from deminer.board import Board
from deminer.errors import InvalidInput

_FILE_HELP = "A file in any format, a screenshot, a link, a game ID, or - for standard input."

File: TypeAlias = Annotated[str, typer.Argument(metavar="FILE", help=_FILE_HELP)]
OptionalFile: TypeAlias = Annotated[str | None, typer.Argument(metavar="[FILE]", help=_FILE_HELP)]
Files: TypeAlias = Annotated[list[str], typer.Argument(metavar="FILE...", help=_FILE_HELP)]
InputFormat: TypeAlias = Annotated[
    str | None,
    typer.Option(
        "--from",
        metavar="FORMAT",
        help=f"The input's format, told from its content by default: {', '.join(table.READ)}.",
    ),
]
Mines: TypeAlias = Annotated[
    str | None,
    typer.Option(
        "--mines", metavar="N|unknown", help="The total of mines, for a file that lacks it."
    ),
]
MinesLeft: TypeAlias = Annotated[
    int | None,
    typer.Option("--mines-left", help="The game's counter: the total less the flags."),
]
CutSides: TypeAlias = Annotated[
    str | None,
    typer.Option(
        "--cut",
        metavar="SIDES",
        help="Where the board goes on, unseen: some of left,top,right,bottom; or all, or none.",
    ),
]
Symbols: TypeAlias = Annotated[
    str | None,
    typer.Option(
        "--symbols",
        metavar="MEANINGS",
        help='What the symbols mean, where that is in doubt: "#=covered .=blank x=flag".',
    ),
]


class _Options(TypedDict, total=False):
    """The keywords of `reading.read` that pass through as they are."""

    kind: str | None
    cut: str | None
    symbols: str | None
    aim: Aim
    needs_total: bool


def read_fragment(
    file: str,
    format: str | None = None,
    mines: int | str | None = None,
    mines_left: int | None = None,
    **options: Unpack[_Options],
) -> Contents:
    """A game whose `main` is a position. A total that is given nowhere is unknown.

    A screenshot's doubts are left for the caller to show.
    """
    options |= {"kind": "position", "needs_total": False}
    with _naming(file):
        game = reading.only(_read(file, format, mines, mines_left, options))
    if game.reading is None:
        _say_note(game)
    return game


def read_one(file: str, format: str | None = None, **options: Unpack[_Options]) -> Contents:
    """The file's one game, with `.board` and `.position`. `kind` names one that must be there."""
    with _naming(file):
        game = reading.only(_read(file, format, None, None, options))
    _say_note(game)
    return game


def read_board(file: str, format: str | None = None, *, symbols: str | None = None) -> Board:
    return cast(Board, read_one(file, format, kind="board", symbols=symbols).main)


def read_boards(
    file: str, format: str | None = None, *, symbols: str | None = None
) -> Iterator[Board]:
    """Each board of a file, read as it is needed."""
    return (
        cast(Board, game.main) for game in read_each(file, format, kind="board", symbols=symbols)
    )


def read_each(
    file: str,
    format: str | None = None,
    mines: int | str | None = None,
    mines_left: int | None = None,
    **options: Unpack[_Options],
) -> Iterator[Contents]:
    last_note = ""
    with _naming(file):
        for game in _read(file, format, mines, mines_left, options):
            if game.note != last_note:
                _say_note(game)
            last_note = game.note
            yield game


def label(file: str) -> str:
    """A short name for a FILE argument, which may be a link of any length."""
    if file == "-":
        return "standard input"
    return file if len(file) <= 100 else f"{file[:48]}...{file[-48:]}"


def _read(
    file: str,
    format: str | None,
    mines: int | str | None,
    mines_left: int | None,
    options: _Options,
) -> Iterator[Contents]:
    if mines is not None and mines_left is not None:
        raise InvalidInput("give --mines or --mines-left, not both")
    if file == "-" and sys.stdin is None:
        raise InvalidInput("it is closed")
    origin = sys.stdin.buffer if file == "-" else file
    total = _as_mines(mines) if isinstance(mines, str) else mines
    return reading.read(origin, format=format, mines=total, mines_left=mines_left, **options)


def _as_mines(option: str) -> int | str:
    if option.strip().lower() in ("unknown", "?"):
        return "unknown"
    try:
        return int(option)
    except ValueError:
        raise InvalidInput(f"--mines is a whole number or unknown, not {show(option)}") from None


def _say_note(game: Contents) -> None:
    if game.note:
        say(f"note: {game.note}")


@contextmanager
def _naming(file: str) -> Iterator[None]:
    try:
        yield
    except InvalidInput as error:
        raise InvalidInput(f"{label(file)}: {error}") from None
