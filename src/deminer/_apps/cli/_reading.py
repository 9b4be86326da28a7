"""How every command reads a FILE argument: a path, `-`, a link or a game ID."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Final, cast

import click

from deminer._apps.cli._options import together
from deminer._apps.cli._output import say
from deminer._io.formats import reading, table
from deminer._io.formats.reading import Contents
from deminer._io.formats.source import Aim
from deminer._kernel.checks import show
from deminer._kernel.types import FLAG, HIDDEN, Cell
from deminer.board import Board
from deminer.errors import InvalidInput

A_FILE: Final = "FILE is in any format, or a screenshot, a link, a game ID or - for standard input."

_CORRECTION: Final = re.compile(r"\(?([0-9]{1,9}),([0-9]{1,9})\)?=(.+)")
_WORDS: Final = {"blank": 0, "covered": HIDDEN, "?": HIDDEN, "flag": FLAG, "f": FLAG}
_VALUES: Final = {str(number): number for number in range(9)} | _WORDS

# A command hands what these give to the functions below, as keywords.
grid_options = together(
    click.option(
        "--from",
        "input_format",
        metavar="FORMAT",
        help=f"The input's format, told from its content by default: {', '.join(table.READ)}.",
    ),
    click.option(
        "--symbols",
        metavar="MEANINGS",
        help='What the symbols mean, where that is in doubt: "#=covered .=blank x=flag".',
    ),
)
position_options = together(
    click.option("--mines", metavar="N|unknown", help="The total, for a file that lacks it."),
    click.option("--mines-left", type=int, help="The game's counter: the total less the flags."),
    click.option(
        "--cut",
        metavar="SIDES",
        help="Where the board goes on, unseen: some of left,top,right,bottom; or all, or none.",
    ),
    grid_options,
    click.option(
        "--box",
        type=(int, int, int, int),
        metavar="LEFT TOP RIGHT BOTTOM",
        help="A screenshot's grid, in pixels.",
    ),
    click.option("--shape", type=(int, int), metavar="ROWS COLS", help="The size of that grid."),
    click.option(
        "--set",
        "known",
        multiple=True,
        callback=lambda context, option, words: dict(map(_as_correction, words)) or None,
        metavar="ROW,COL=VALUE",
        help="What a screenshot's cell shows: 0 to 8, covered or flag. It may be repeated.",
    ),
)


def read_fragment(file: str, **options: Any) -> Contents:
    """A game whose `main` is a position. A total that is given nowhere is unknown.

    A screenshot's doubts are left for the caller to show.
    """
    with _naming(file):
        game = reading.only(_read(file, kind="position", needs_total=False, **options))
    if game.reading is None:
        _say_note(game)
    return game


def read_board(file: str, **options: Any) -> tuple[Board, Contents]:
    """The file's one board, and all that came with it."""
    with _naming(file):
        game = reading.only(_read(file, kind="board", **options))
    _say_note(game)
    return cast(Board, game.main), game


def read_boards(file: str, **options: Any) -> Iterator[Board]:
    """Each board of a file, read as it is needed."""
    return (cast(Board, game.main) for game in read_each(file, kind="board", **options))


def read_each(file: str, **options: Any) -> Iterator[Contents]:
    last_note = ""
    with _naming(file):
        for game in _read(file, **options):
            if game.note != last_note:
                _say_note(game)
            last_note = game.note
            yield game


def refuse_grid_options(lack: str, input_format: str | None, symbols: str | None) -> None:
    """For a command that has no file to read this time."""
    if input_format is not None or symbols is not None:
        raise InvalidInput(f"{'--from' if symbols is None else '--symbols'} {lack}")


def label(file: str) -> str:
    """A short name for a FILE argument, which may be a link of any length."""
    if file == "-":
        return "standard input"
    return file if len(file) <= 100 else f"{file[:48]}...{file[-48:]}"


def _read(
    file: str,
    input_format: str | None = None,
    mines: str | None = None,
    box: tuple[int, int, int, int] | None = None,
    shape: tuple[int, int] | None = None,
    known: dict[Cell, int] | None = None,
    **options: Any,
) -> Iterator[Contents]:
    if mines is not None and options["mines_left"] is not None:
        raise InvalidInput("give --mines or --mines-left, not both")
    if file == "-" and sys.stdin is None:
        raise InvalidInput("it is closed")
    origin = sys.stdin.buffer if file == "-" else file
    total = None if mines is None else _as_mines(mines)
    aim = Aim(box, shape, known)
    return reading.read(origin, format=input_format, mines=total, aim=aim, **options)


def _as_mines(option: str) -> int | str:
    if option.strip().lower() in ("unknown", "?"):
        return "unknown"
    try:
        return int(option)
    except ValueError:
        raise InvalidInput(f"--mines is a whole number or unknown, not {show(option)}") from None


def _as_correction(option: str) -> tuple[Cell, int]:
    match = _CORRECTION.fullmatch(option.replace(" ", "").lower())
    if match is None or match[3] not in _VALUES:
        raise InvalidInput(
            f"--set is ROW,COL=VALUE, with 0 to 8, covered or flag, not {show(option)}"
        )
    return (int(match[1]), int(match[2])), _VALUES[match[3]]


def _say_note(game: Contents) -> None:
    if game.note:
        say(f"note: {game.note}")


@contextmanager
def _naming(file: str) -> Iterator[None]:
    try:
        yield
    except InvalidInput as error:
        raise InvalidInput(f"{label(file)}: {error}") from None


def check_not_input(file: str, *outputs: str | Path | None) -> None:
    """Refuse to write over the file that is read, by whatever name."""
    for path in map(Path, filter(None, outputs)):
        with suppress(OSError):
            if path.is_file() and path.samefile(file):
                raise InvalidInput(f"{path} is the input: save the result under another name")
