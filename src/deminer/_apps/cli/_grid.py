"""Prints grids and words: in colour and to fit on a terminal, plain anywhere else."""

import os
import shutil
import sys
from collections.abc import Sequence

from deminer._io import render
from deminer._io.render import Drawable
from deminer._kernel.types import Cell
from deminer._solver.explanation import Step


def screen() -> os.terminal_size | None:
    """The room for the output. A pipe or a file has no limit, unless COLUMNS sets one."""
    if sys.stdout.isatty() or os.environ.get("COLUMNS", "").isdecimal():
        return shutil.get_terminal_size()
    return None


def grid_text(
    thing: Drawable,
    mark: Cell | None = None,
    steps: Sequence[Step] = (),
    doubtful: Sequence[Cell] = (),
) -> str:
    size = screen()
    columns = None if size is None else size.columns
    return render.text(
        thing, mark=mark, colour=_has_colour(), columns=columns, steps=steps, doubtful=doubtful
    )


def print_grid(thing: Drawable, mark: Cell | None = None) -> None:
    print(grid_text(thing, mark))


def lines_of(*paragraphs: str) -> list[str]:
    size = screen()
    if size is None:
        return list(paragraphs)
    return [line for text in paragraphs for line in render.wrapped(text, size.columns)]


def _has_colour() -> bool:
    if not sys.stdout.isatty():
        return False

    from rich.console import Console

    console = Console()
    return console.color_system in ("256", "truecolor") and not console.no_color
