"""Why a cell is certain, and which clues conflict."""

from dataclasses import dataclass, field, replace
from typing import Final

import numpy as np

from deminer._boards.grid import count_neighbours
from deminer._kernel.checks import as_cell
from deminer._kernel.types import EXPLODED, FLAG, HIDDEN, Action, Cell, Cells, Logic, Mask
from deminer._kernel.wording import percent
from deminer._solver.analysis import Analysis, analyse_quietly, missed_total
from deminer._solver.evaluation.reasons import Reason
from deminer._solver.explanation._clues import Clues
from deminer._solver.explanation._counter import MINE_COUNT
from deminer._solver.explanation._names import name_clues
from deminer._solver.explanation._proof import lay_out
from deminer._solver.explanation._reasons import find_reason
from deminer._solver.explanation._step import Step
from deminer._solver.explanation._subsets import Oracle
from deminer.errors import InconsistentPosition
from deminer.position import Position

__all__ = ["MINE_COUNT", "Explanation", "Hint", "Step", "explain"]

_MOST_CANDIDATES: Final = 200


@dataclass(frozen=True, slots=True)
class Explanation:
    """What is known of a cell, and why. `risk` is its chance of a mine.

    `clues` prove the cell alone, or with the mine count if `uses_count`. `logic` is the hardest
    reasoning in the proof, and None if there is no proof. `steps` is the proof in order,
    and `pattern` the name that players have for it, if any. These three take a flag that is
    provably right as a known mine.
    """

    cell: Cell
    risk: float
    text: str
    clues: tuple[Cell, ...] = ()
    logic: Logic | None = None
    uses_count: bool = False
    pattern: str | None = field(default=None, kw_only=True, compare=False)
    steps: tuple[Step, ...] = field(default=(), kw_only=True, compare=False, repr=False)

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True, slots=True)
class Hint(Explanation):
    """A cell to open. `flagged` says that its flag must come off first.

    `reason` is as in `Move`. `caveats` are sentences on what the move rests on.
    With the goal "efficiency" it is one click, and `action` may also be "flag" or "chord".
    """

    flagged: bool = False
    action: Action = field(default="reveal", kw_only=True, repr=False)
    reason: Reason | None = field(default=None, kw_only=True, compare=False, repr=False)
    caveats: tuple[str, ...] = field(default=(), kw_only=True, compare=False, repr=False)


def explain(position: Position, cell: Cell, *, density: float | None = None) -> Explanation:
    """The easiest proof that the cell is safe or a mine, or else its chance of being one.

    `density` is for a fragment, as in `analyse`.
    """
    return explain_from(analyse_naming_conflict(position, density=density), cell)


def analyse_naming_conflict(
    position: Position, budget: float = 1.0, density: float | None = None
) -> Analysis:
    """`analyse`, but a position that nothing fits is blamed on as few clues as can be found."""
    try:
        return analyse_quietly(position, False, budget, density)
    except InconsistentPosition as error:
        if not error.clues:
            raise
        suspects = error.clues
    clues = Clues(position.cells, position.mines, position.cut)
    oracle = Oracle(clues, 8 * len(suspects))
    culprits = sorted(oracle.shrink(suspects, oracle.refutes))
    fault = {1: "cannot be", 2: "cannot both be"}.get(len(culprits), "cannot all be")
    raise InconsistentPosition(
        f"no layout fits: {name_clues(clues, culprits)} {fault} satisfied", culprits
    )


def explain_from(analysis: Analysis, cell: Cell) -> Explanation:
    position = analysis.position
    cell = as_cell(cell, *position.shape)
    if position.cells[cell] == EXPLODED:
        return Explanation(cell, 1.0, f"{cell} is a mine that has exploded.")
    if position.cells[cell] >= 0:
        return Explanation(cell, 0.0, f"{cell} is already open.")
    risk = float(analysis.probabilities[cell])
    if risk in (0, 1):
        return _prove_in(analysis, [cell], is_mine=risk == 1)
    doubt = "is not certain" if analysis.exact else "could not be proved either way"
    return Explanation(cell, risk, f"{cell} {doubt}: {chance_in_words(risk, analysis)}.")


def prove_easiest_safe(analysis: Analysis, safe: Mask) -> Explanation:
    """Explain the easiest of these safe cells. One with no flag goes first."""
    return _prove_in(analysis, _candidates(analysis, safe), is_mine=False)


def prove(
    cells: Cells, mines: int, targets: list[Cell], *, is_mine: bool, told: set[Cell] | None = None
) -> Explanation:
    """Explain the easiest of some cells that are known to be certain, all in the same way.

    The text takes the cells in `told` as known, and adds to it those that it proves on the way.
    """
    return _prove(Clues(cells, mines), targets, is_mine, set() if told is None else told)


def _prove(clues: Clues, targets: list[Cell], is_mine: bool, told: set[Cell]) -> Explanation:
    reason = find_reason(clues, targets)
    steps, text = lay_out(clues, reason, is_mine=is_mine, told=told)
    used = tuple(sorted({*reason.clues, *steps[-1].clues}))
    # The name is that of the hardest step, and a chain has none.
    named = steps[-1:] if reason.logic == "full" else steps[::-1]
    pattern = next((step.pattern for step in named if step.pattern), None)
    return Explanation(
        reason.cell,
        float(is_mine),
        text,
        used,
        reason.logic,
        reason.uses_count,
        pattern=pattern,
        steps=steps,
    )


def _prove_in(analysis: Analysis, targets: list[Cell], *, is_mine: bool) -> Explanation:
    """A proof that takes the flags that are provably right as known mines."""
    position, right = analysis.position, _right_flags(analysis)
    right[targets[0]] = False
    grounds = position.cells, position.mines, position.cut
    if not right.any():
        return _prove(Clues(*grounds), targets, is_mine, set())
    found = _prove(Clues(*grounds, right), targets, is_mine, set())
    # The words take those flags for granted, but `clues` must be a proof without them.
    unaided = find_reason(Clues(*grounds), [found.cell])
    clues = tuple(sorted({*found.clues, *unaided.clues}))
    return replace(found, clues=clues, uses_count=found.uses_count or unaided.uses_count)


def _right_flags(analysis: Analysis) -> Mask:
    right: Mask = (analysis.position.cells == FLAG) & (analysis.probabilities == 1)
    return right


def _candidates(analysis: Analysis, among: Mask) -> list[Cell]:
    """The safe cells worth comparing: unflagged if any is, and the most promising first."""
    cells = analysis.position.cells
    safe = np.argwhere(among)
    if (unflagged := cells[tuple(safe.T)] == HIDDEN).any():
        safe = safe[unflagged]
    is_open = cells >= 0
    full = is_open & (cells == count_neighbours(~is_open))
    plain_mines = _right_flags(analysis) | (~is_open & (count_neighbours(full) > 0))
    sated = is_open & (cells == count_neighbours(plain_mines))
    promise = sum(
        (count_neighbours(clues) > 0).astype(np.int8)
        for clues in (is_open, sated, sated & (cells <= 1), cells == 0)
    )
    order = np.argsort(-np.asarray(promise)[tuple(safe.T)], kind="stable")
    return [(row, col) for row, col in safe[order[:_MOST_CANDIDATES]].tolist()]


def chance_in_words(risk: float, analysis: Analysis) -> str:
    words = f"its {'' if analysis.exact else 'estimated '}chance of a mine is {percent(risk)}"
    if analysis.density is not None:
        return f"{words}, at a density of {percent(analysis.density)}"
    if not analysis.meets_total:
        return f"{words}. But {missed_total(analysis.position.mines)}"
    return words
