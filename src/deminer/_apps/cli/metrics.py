"""`deminer metrics`."""

import sys
from contextlib import suppress
from dataclasses import astuple, dataclass
from typing import Any

import click

from deminer._apps.cli import _options, _reading
from deminer._apps.cli._output import print_json
from deminer._boards.metrics import grade
from deminer._io.columns import aligned
from deminer._kernel.checks import MAX_SOLVER_CELLS
from deminer._kernel.types import Cell
from deminer.board import Board
from deminer.errors import BudgetExceeded
from deminer.level import Level

_HEADINGS = ("File", "Item", "Level", "3BV", "Openings", "Islands", "ZiNi")
_GRADE_HEADINGS = ("Grade", "Pairs", "Full")


@dataclass(frozen=True, slots=True)
class _Row:
    file: str
    item: int
    level: Level
    bbbv: int
    openings: int
    islands: int
    zini: int
    logic: str | None = None
    pair_steps: int | None = None  # None if the board is not graded
    full_steps: int | None = None
    difficulty: str | None = None

    def words(self) -> tuple[str, ...]:
        figures = self.item, self.level, self.bbbv, self.openings, self.islands, self.zini
        return _reading.label(self.file), *map(str, figures)

    def grade_words(self) -> tuple[str, ...]:
        if self.pair_steps is None:
            return ("-",) * len(_GRADE_HEADINGS)
        return self.difficulty or "guess", str(self.pair_steps), str(self.full_steps)


@click.command(epilog=_reading.A_FILE)
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@_reading.grid_options
@_options.first_click
@_options.as_json
def command(files: list[str], first_click: Cell | None, as_json: bool, **options: Any) -> None:
    """Measure boards. It gives 3BV, openings, islands, ZiNi, and the grade from a first click."""
    rows = [
        _Row(file, item, board.level, *astuple(board.metrics()), *_grade(board, first_click))
        for file in files
        for item, board in enumerate(_reading.read_boards(file, **options))
    ]
    if as_json:
        print_json(rows)
        return
    lines = [_HEADINGS, *(row.words() for row in rows)]
    if any(row.pair_steps is not None for row in rows):
        grades = [_GRADE_HEADINGS, *(row.grade_words() for row in rows)]
        lines = [line + more for line, more in zip(lines, grades, strict=True)]
    print(aligned(lines, sys.stdout.encoding))


def _grade(board: Board, first_click: Cell | None) -> tuple[Any, ...]:
    """Nothing if the board has no first click, or is past the solver: its other figures stand."""
    cell = first_click or board.first_click
    if cell is not None and board.level.cells <= MAX_SOLVER_CELLS:
        with suppress(BudgetExceeded):
            found = grade(board, cell)
            return *astuple(found), found.difficulty
    return ()
