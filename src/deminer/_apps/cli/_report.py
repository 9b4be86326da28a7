"""Lays out what `analyse` prints, as fully as the screen has room for, with the answer last."""

from collections.abc import Iterator
from typing import Final, NamedTuple

from deminer._apps.cli._grid import grid_text, lines_of, screen
from deminer._apps.cli._study import IF_UNCUT, NO_TOTAL, Study, doubted
from deminer._io import render
from deminer._kernel.types import FLAG, Cell
from deminer._kernel.wording import layouts_that_fit, listed, percent
from deminer._solver.analysis import Analysis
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


def report(study: Study, explanation: Explanation | None) -> list[str]:
    move, size = study.move, screen()
    proof = explanation or move
    mark, steps = move.cell if move else None, proof.steps if proof else ()
    grid = grid_text(study.drawing, mark, steps, doubted(study, study.drawing)).split("\n")
    asked = [explanation.text] if explanation else []
    if study.doubts and study.doubts.bear_on(explanation):
        asked.append("That holds only if the doubtful cells were read right.")
    layouts = list(_layouts(study, grid, asked))
    if size is None:
        return layouts[0]
    # The prompt takes a line. A grid that cannot fit leaves the lists as all that is in sight.
    last_resort = layouts[1] if len(grid) > size.lines else layouts[-1]
    return next((lines for lines in layouts if len(lines) < size.lines), last_resort)


def _layouts(study: Study, grid: list[str], asked: list[str]) -> Iterator[list[str]]:
    """From the fullest to the tightest."""
    title, listings, move = lines_of(_title(study)), _listings(study), study.move
    best = [] if move is None else [f"Best move: {move.cell}, risk {percent(move.risk)}"]
    if study.evaluation:
        best[0] += f", wins {percent(study.evaluation.win_chance)}"

    answer = lines_of(*best, *study.advice) + (["", *lines_of(*asked)] if asked else [])
    whole = lines_of(*(listing.text(_MOST_LISTED) for listing in listings))
    for lists in (whole, [line for listing in listings for line in listing.one_line()]):
        yield [*title, "", *grid, "", *lists, "", *answer]

    first, *rest = study.advice
    answer = lines_of(". ".join([*best, first]), *rest, *asked)
    listings = [listing for listing in listings if listing.cells]
    for kept in (listings, [listing for listing in listings if not listing.is_drawn]):
        lists = [line for listing in kept for line in listing.one_line()]
        yield [*title, *filter(None, grid), *lists, *answer]


def _listings(study: Study) -> list[_Listing]:
    analysis = study.analysis
    cells, mines = analysis.position.cells, analysis.certain_mines
    unflagged = [cell for cell in mines if cells[cell] != FLAG]
    flagged = len(mines) - len(unflagged)
    always = [
        _Listing("Safe", analysis.safe),
        _Listing("Mines", unflagged, f", besides {flagged:,} flagged" if flagged else ""),
    ]
    if_any = [
        _Listing("Wrong flags", study.wrong_flags),
        _Listing(f"Safe {IF_UNCUT}", study.safe_if_uncut, is_drawn=False),
    ]
    if study.doubts:
        if_any.append(_Listing("Resting on doubtful cells", study.doubts.resting))
    if study.evaluation:
        if_any += [
            *(_Listing("50/50", cells, is_drawn=False) for cells in study.evaluation.fifty_fifties),
            _Listing("Dead", study.evaluation.dead),
        ]
    return always + [listing for listing in if_any if listing.cells]


def _title(study: Study) -> str:
    analysis = study.analysis
    if analysis.density is None:
        return f"{render.name_of(analysis)}: {_count(analysis)}"
    if study.cut_is_assumed:
        height, width = analysis.position.shape
        title = f"{width}x{height}/?: {NO_TOTAL}"
    else:
        density = percent(analysis.density)
        title = f"{render.name_of(analysis)}: no total, so chances assume a density of {density}"
    return title if analysis.exact else f"{title}; {_count(analysis)}"


def _count(analysis: Analysis) -> str:
    if not analysis.meets_total:
        return "too hard to count, and the estimate cannot meet that total, which may be wrong"
    if not analysis.exact:
        return "too hard to count, so the chances are estimates (a larger --budget may help)"
    return layouts_that_fit(analysis.log10_layouts)
