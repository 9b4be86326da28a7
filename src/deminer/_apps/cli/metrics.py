"""`deminer metrics`."""

import sys
from contextlib import suppress
from dataclasses import astuple, dataclass
from itertools import zip_longest
from typing import Any, Self

import click

from deminer._apps.cli import _options, _reading
from deminer._apps.cli._output import print_json
from deminer._boards.metrics import grade
from deminer._io.columns import aligned
from deminer._io.json_text import plain
from deminer._kernel.checks import MAX_SOLVER_CELLS
from deminer._kernel.types import Cell
from deminer._solver.fewest import fewest_clicks
from deminer.board import Board
from deminer.errors import BudgetExceeded
from deminer.level import Level

_HEADINGS = ("File", "Item", "Level", "3BV", "Openings", "Islands", "ZiNi")
_FEWEST_HEADINGS = ("Fewest", "Efficiency")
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


@dataclass(frozen=True, slots=True)
class _Fewest:
    """All are None for a board that is past the solver, or has no safe first click."""

    fewest_clicks: int | None = None
    efficiency: float | None = None
    exact: bool | None = None
    lower_bound: int | None = None

    @classmethod
    def of(cls, board: Board, first_click: Cell | None) -> Self:
        cell = first_click or board.first_click
        if board.level.cells > MAX_SOLVER_CELLS or board.mask[cell or ...].all():
            return cls()
        plan = fewest_clicks(board, cell)
        return cls(plan.clicks, plan.efficiency, plan.exact, plan.lower_bound)

    def words(self) -> tuple[str, ...]:
        if self.fewest_clicks is None:
            return "-", "-"
        bound = "" if self.exact else f"{self.lower_bound}-"
        return f"{bound}{self.fewest_clicks}", f"{self.efficiency:.0%}"


@click.command(epilog=_reading.A_FILE)
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@_reading.grid_options
@_options.first_click
@click.option("--fewest", is_flag=True, help="Also find the fewest clicks that clear each.")
@_options.as_json
def command(
    files: list[str], first_click: Cell | None, fewest: bool, as_json: bool, **options: Any
) -> None:
    """Measure boards. It gives 3BV, openings, islands, ZiNi, and the grade from a first click."""
    rows, counts = [], []
    for file in files:
        for item, board in enumerate(_reading.read_boards(file, **options)):
            figures = *astuple(board.metrics()), *_grade(board, first_click)
            rows.append(_Row(file, item, board.level, *figures))
            if fewest:
                counts.append(_Fewest.of(board, first_click))
    if as_json:
        print_json([plain(row) | plain(more or {}) for row, more in zip_longest(rows, counts)])
        return
    lines = [_HEADINGS, *(row.words() for row in rows)]
    if fewest:
        clicks = [_FEWEST_HEADINGS, *(count.words() for count in counts)]
        lines = [line + more for line, more in zip(lines, clicks, strict=True)]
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
