"""Lays out what `analyse` prints, as fully as the screen has room for, with the answer last."""

from collections.abc import Iterator
from typing import Final, NamedTuple

from deminer._apps.cli._grid import grid_text, lines_of, screen
from deminer._apps.cli._study import NO_TOTAL, FileStudy
from deminer._io import render
from deminer._kernel.types import FLAG, Cell
from deminer._kernel.wording import listed, percent
from deminer._services.study import ESTIMATED, IF_UNCUT
from deminer._solver.consistency import cells_where
from deminer._solver.explanation import Explanation

_MOST_LISTED: Final = 100


class _Listing(NamedTuple):
    """`is_drawn` says that the grid shows these cells too, so that the list can be spared."""

    title: str
    cells: list[Cell]
    aside: str = ""
    is_drawn: bool = True

    def text(self, most: int) -> str:
        return f"{self.title}: {listed(self.cells, most) or 'none'}{self.aside}"

    def one_line(self) -> list[str]:
        texts = (self.text(most) for most in range(min(len(self.cells), 30), 1, -1))
        return lines_of(next((text for text in texts if len(lines_of(text)) == 1), self.text(2)))


def report(found: FileStudy, explanation: Explanation | None) -> list[str]:
    move, size = found.move, screen()
    proof = explanation or move
    mark, steps = move.cell if move else None, proof.steps if proof else ()
    drawing = found.evaluation or found.study.analysis
    grid = grid_text(drawing, mark, steps, found.doubted(drawing)).split("\n")
    asked = [explanation.text] if explanation else []
    layouts = list(_layouts(found, grid, asked))
    if size is None:
        return layouts[0]
    # The prompt takes a line. A grid that cannot fit leaves the lists as all that is in sight.
    last_resort = layouts[1] if len(grid) > size.lines else layouts[-1]
    return next((lines for lines in layouts if len(lines) < size.lines), last_resort)


def _layouts(found: FileStudy, grid: list[str], asked: list[str]) -> Iterator[list[str]]:
    """From the fullest to the tightest."""
    title, listings, move = lines_of(_title(found)), _listings(found), found.move
    best = [] if move is None else [f"Best move: {move.cell}, risk {percent(move.risk)}"]
    if found.evaluation:
        best[0] += f", wins {percent(found.evaluation.win_chance)}"

    answer = lines_of(*best, *found.advice) + (["", *lines_of(*asked)] if asked else [])
    whole = lines_of(*(listing.text(_MOST_LISTED) for listing in listings))
    for lists in (whole, [line for listing in listings for line in listing.one_line()]):
        yield [*title, "", *grid, "", *lists, "", *answer]

    first, *rest = found.advice
    answer = lines_of(". ".join([*best, first]), *rest, *asked)
    listings = [listing for listing in listings if listing.cells]
    for kept in (listings, [listing for listing in listings if not listing.is_drawn]):
        lists = [line for listing in kept for line in listing.one_line()]
        yield [*title, *filter(None, grid), *lists, *answer]


def _listings(found: FileStudy) -> list[_Listing]:
    study = found.study
    cells, mines = study.position.cells, cells_where(study.firm_mines)
    unflagged = [cell for cell in mines if cells[cell] != FLAG]
    flagged = len(mines) - len(unflagged)
    always = [
        _Listing("Safe", cells_where(study.firmly_safe)),
        _Listing("Mines", unflagged, f", besides {flagged:,} flagged" if flagged else ""),
    ]
    if_any = [
        _Listing("Wrong flags", study.wrong_flags),
        _Listing(f"Safe {IF_UNCUT}", study.safe_if_uncut, is_drawn=False),
        _Listing(f"Certain only {study.proviso}", study.resting_on_doubts),
    ]
    if found.evaluation:
        if_any += [
            *(_Listing("50/50", cells, is_drawn=False) for cells in found.evaluation.fifty_fifties),
            _Listing("Dead", found.evaluation.dead),
        ]
    return always + [listing for listing in if_any if listing.cells]


def _title(found: FileStudy) -> str:
    name, clauses = render.name_of(found.study.analysis), found.study.basis
    if found.cut_is_assumed:
        height, width = found.study.position.shape
        name, clauses[0] = f"{width}x{height}/?", NO_TOTAL
    remedy = " (a larger --budget may help)" if ESTIMATED in clauses else ""
    return f"{name}: {'; '.join(clauses)}{remedy}"
