"""Holds a reading to the rule that its numbers must fit some layout of mines."""

from collections.abc import Collection, Iterator
from typing import Final, NamedTuple

import numpy as np

from deminer._io.screenshot._cells import VALUES, CellChances
from deminer._kernel import backend
from deminer._kernel.sides import Side, as_cut, extend
from deminer._kernel.types import Cell, Cells, Mask

_SURE: Final = 3.0  # log odds: a rival that is less far behind than this needs ruling out
_MOST_COST: Final = 9.0  # and one that is further behind than this mends nothing
_MOST_TRIALS: Final = 150
_MOST_CONFLICTS: Final = 12
_NO_CLUE: Final = 9  # to the back end, an open cell whose number is to be ignored


class Checked(NamedTuple):
    cells: Cells
    doubtful: Mask
    fits: bool


class Judge:
    """Asks the solver, within a budget of trials that keeps a hopeless picture quick."""

    def __init__(self, cut: Collection[Side]) -> None:
        self._cut = as_cut(cut)
        self.trials = 0

    def conflict(self, cells: Cells) -> Cell | None:
        """A number that cannot be met, if there is one."""
        self.trials += 1 + cells.size // 1000
        padded, (top, left) = extend(cells, self._cut)
        clue = backend.analysis.follow_clues(padded, False, np.empty(padded.shape, np.uint8))
        return None if clue is None else (clue[0] - top, clue[1] - left)

    def conflicts(self, cells: Cells) -> list[Cell]:
        """Numbers without which the rest fit, or the first few of them."""
        cells, found = cells.copy(), list[Cell]()
        while len(found) < _MOST_CONFLICTS and (clue := self.conflict(cells)) is not None:
            found.append(clue)
            cells[clue] = _NO_CLUE
        return found

    @property
    def spent(self) -> bool:
        return self.trials > _MOST_TRIALS


def check(beliefs: CellChances, cut: Collection[Side]) -> Checked:
    """The likeliest cells that fit, and those for which something else would do nearly as well."""
    judge, cells, doubtful = Judge(cut), beliefs.cells, beliefs.odd.copy()
    conflicts = judge.conflicts(cells)
    while conflicts and (mended := _mend(beliefs, cells, conflicts, judge)):
        cells, conflicts = mended
    for row, col in conflicts:
        doubtful[max(row - 1, 0) : row + 2, max(col - 1, 0) : col + 2] = True
    if doubtful.sum() >= 3:
        doubtful |= beliefs.strange
    judge = Judge(cut)
    for _, group, value in _rivals(beliefs, cells, _SURE):
        # A number that was in truth covered, or the reverse, would fit all the same.
        if not doubtful[group].all() and (
            conflicts or judge.spent or judge.conflict(np.where(group, value, cells)) is None
        ):
            doubtful |= group
    # To overrule what was plainly seen is to guess which of several cells is at fault.
    chosen = np.take_along_axis(beliefs.chances, _indices(cells), -1)[..., 0]
    return Checked(cells, doubtful | (chosen < -_SURE), not conflicts)


def _mend(
    beliefs: CellChances, cells: Cells, conflicts: list[Cell], judge: Judge
) -> tuple[Cells, list[Cell]] | None:
    """The cheapest change near a conflict that leaves fewer of them."""
    near = np.zeros(cells.shape, bool)
    for row, col in conflicts:
        near[max(row - 2, 0) : row + 3, max(col - 2, 0) : col + 3] = True
    best = None
    for cost, group, value in _rivals(beliefs, cells, _MOST_COST):
        if judge.spent or (best and cost > best[0]):
            break
        if not (group & near).any() or (value < 0 and (cells[group] < 0).all()):
            continue
        # Covering a number always eases a conflict, so it must be likely in itself.
        if value < 0 and cost > _SURE and 0 < (cells[group] > 0).sum() < 3:
            continue
        changed = np.where(group, value, cells)
        left = judge.conflicts(changed)
        if len(left) < len(conflicts) and (not best or cost + 3 * len(left) < best[0]):
            best = cost + 3 * len(left), changed, left
    return best[1:] if best else None


def _rivals(
    beliefs: CellChances, cells: Cells, limit: float
) -> Iterator[tuple[float, Mask, np.int8]]:
    """Other values for groups of like cells, cheapest first, each with its cost in log odds."""
    costs = np.take_along_axis(beliefs.chances, _indices(cells), -1) - beliefs.chances
    close = (costs < limit) & (cells[..., None] != VALUES)
    rows, cols, values = close.nonzero()
    keys = np.stack([beliefs.kinds[rows, cols], cells[rows, cols], values], 1)
    order = np.argsort(costs[close], kind="stable")
    _, firsts = np.unique(keys[order], axis=0, return_index=True)
    for kind, now, value in keys[order[np.sort(firsts)]]:
        group = (beliefs.kinds == kind) & (cells == now) & close[..., value]
        yield float(costs[group, value].min()), group, VALUES[value]


def _indices(cells: Cells) -> Cells:
    """Each cell's place in `VALUES`, with an axis to take along."""
    return np.where(cells < 0, 8 - cells, cells)[..., None]
