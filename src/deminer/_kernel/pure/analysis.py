"""Analysis of positions, for the Python layer."""

from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from deminer._kernel.pure.counting.fragment import infer_fragment
from deminer._kernel.pure.counting.inference import infer, infer_from_clues
from deminer._kernel.pure.logic.knowledge import Contradiction, Knowledge
from deminer._kernel.sides import Cut, extend
from deminer._kernel.types import EXPLODED, Cell, Cells

_SAFE, _MINE = 1, 2


def analyse(
    cells: Cells | bytes, mines: int, trust_flags: bool, budget: float, chances: NDArray[np.float64]
) -> tuple[bool, float] | None:
    """Fill `chances`. Returns whether they are exact and log10 of the layouts; None if none fit."""
    cells = np.frombuffer(cells, np.int8).reshape(chances.shape)
    known = Knowledge(cells, mines, trust_flags)
    try:
        counts = infer(known, budget)
    except Contradiction:
        return None
    _write_chances(cells, known, counts.chances, chances)
    return counts.exact is not None, counts.log10_layouts


def analyse_fragment(
    cells: Cells,
    cut: Cut,
    density: float,
    trust_flags: bool,
    budget: float,
    chances: NDArray[np.float64],
) -> tuple[bool, float] | None:
    """Likewise with no total: each cell is a mine independently, with the chance `density`."""
    extended, (top, left) = extend(cells, cut)
    known = Knowledge(extended, 0, trust_flags)
    try:
        found, log10_layouts, exact = infer_fragment(known, density, budget)
    except Contradiction:
        return None
    all_chances = np.empty(extended.shape)
    _write_chances(extended, known, found, all_chances)
    chances[...] = all_chances[top : top + cells.shape[0], left : left + cells.shape[1]]
    return exact, log10_layouts


def _write_chances(
    cells: Cells, known: Knowledge, found: dict[Cell, float], chances: NDArray[np.float64]
) -> None:
    proved = dict.fromkeys(known.safe, 0.0) | dict.fromkeys(known.mines, 1.0)
    chances.fill(np.nan)
    for cell, chance in (found | proved).items():
        chances[cell] = chance
    chances[cells == EXPLODED] = np.nan


def analyse_stack(
    cells: Cells,
    mines: NDArray[np.int64],
    chances: NDArray[np.float64],
    exact: NDArray[np.uint8],
    log10_layouts: NDArray[np.float64],
) -> None:
    """Fill the last three. A position that nothing fits gets NaN, 0 and minus infinity."""
    chances.fill(np.nan)
    for index in range(len(cells)):
        result = analyse(cells[index], int(mines[index]), False, 1.0, chances[index])
        exact[index], log10_layouts[index] = result or (False, -np.inf)


def outcomes_stack(
    cells: Cells,
    mines: NDArray[np.int64],
    clicks: NDArray[np.int64],
    chances: NDArray[np.float64],
    counted: NDArray[np.uint8],
) -> None:
    """Fill the rows of `chances`, which are 0, that are `counted`: the caller does the others.

    The fallback counts none, since a loop here would be no quicker than the caller's.
    """
    counted.fill(False)


def count_outcomes(cells: Cells, mines: int, cell: Cell, chances: NDArray[np.float64]) -> bool:
    """Fill in the chance of each number on a covered cell that may be safe. False if too costly."""
    whole = infer(Knowledge(cells, mines)).exact
    for number in range(9):
        known = Knowledge(cells, mines)
        known.open(cell, number)
        with suppress(Contradiction):
            part = infer(known).exact
            if whole is None or part is None:
                return False
            chances[number] = part.layouts / whole.layouts
    return True


def follow_clues(cells: Cells, trust_flags: bool, states: NDArray[np.uint8]) -> Cell | None:
    """Mark what the clues prove without the mine count: 1 for safe and 2 for a mine.

    A cell of 9 is open, but gives no clue. Returns a clue that cannot be met, if there is one.
    """
    known = Knowledge(cells, 0, trust_flags)
    try:
        infer_from_clues(known)
    except Contradiction as contradiction:
        return contradiction.clue
    states.fill(0)
    for proved, state in ((known.safe, _SAFE), (known.mines, _MINE)):
        for cell in proved:
            states[cell] = state
    return None
