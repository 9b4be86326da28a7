"""The one study of a position, behind `hint`, the commands, the engine, the pages and the coach."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Final, get_args

import numpy as np

from deminer._kernel.checks import as_choice
from deminer._kernel.sides import SIDES
from deminer._kernel.types import FLAG, HIDDEN, Cell, Mask, Start
from deminer._kernel.wording import layouts_that_fit, percent
from deminer._services.study import _moves
from deminer._solver.analysis import Analysis, analyse_quietly, check_has_move
from deminer._solver.consistency import cells_where
from deminer._solver.evaluation import Evaluation, as_effort, evaluation_from
from deminer._solver.explanation import Explanation, Hint, analyse_naming_conflict
from deminer._solver.strategy import Strategy, as_strategy
from deminer.errors import BackendUnavailable, InconsistentPosition
from deminer.position import Position

IF_UNCUT: Final = "if the edges are the board's own"
ESTIMATED: Final = "too hard to count, so the chances are estimates"


class Study:
    """The analysis is made at once, and the search for win chances only when it is needed.

    `doubtful` are cells that may have been misread. A `strategy` chooses guesses in place of
    `evaluate`, and `start` is the promise that a first click has.
    """

    def __init__(
        self,
        position: Position,
        *,
        strategy: Strategy | str | None = None,
        start: Start = "safe",
        budget: float = 1.0,
        effort: float = 1.0,
        density: float | None = None,
        doubtful: Sequence[Cell] = (),
    ) -> None:
        self._strategy = None if strategy is None else as_strategy(strategy)
        self._start: Start = as_choice(start, "start", get_args(Start))
        self._budget, self.effort = budget, as_effort(effort)
        self.position, self.doubtful = position, doubtful
        self.analysis = analyse_naming_conflict(position, budget, density)
        self._firm = self._without_doubtful_cells() if doubtful else self.analysis
        self._evaluation: Evaluation | None = None

    def hint(self) -> Hint:
        """The move, with its reason and its caveats. It raises `GameOver` if there is none."""
        check_has_move(self.analysis)
        move = self._move()
        caveats = list(move.caveats)
        if move.risk and (uncut := self._uncut()) and uncut.safe:
            caveats.append(f"But {IF_UNCUT}, {_moves.easiest_safe(uncut).text}")
        if self.rests_on_doubts(move):
            caveats.append("This move RESTS ON DOUBTFUL CELLS.")
        elif self.doubtful:
            caveats.append("This move is safe whatever the doubtful cells show.")
        return replace(move, caveats=tuple(caveats))

    def evaluate(self) -> Evaluation:
        """Every move's chance to win. It raises what `evaluate` raises."""
        if self._evaluation is None:
            self._evaluation = evaluation_from(
                self.analysis, self.effort, self._start, self._budget
            )
        return self._evaluation

    @property
    def basis(self) -> list[str]:
        """Clauses that say what the chances of a mine rest on."""
        analysis, clauses = self.analysis, []
        if analysis.density is not None:
            clauses.append(f"no total, so chances assume a density of {percent(analysis.density)}")
        if not analysis.meets_total:
            clauses.append(
                "too hard to count, and the estimate cannot meet that total, which may be wrong"
            )
        elif not analysis.exact:
            clauses.append(ESTIMATED)
        return clauses or [layouts_that_fit(analysis.log10_layouts)]

    @property
    def wrong_flags(self) -> list[Cell]:
        return cells_where((self.analysis.probabilities == 0) & (self.position.cells == FLAG))

    @property
    def safe_if_uncut(self) -> list[Cell]:
        """Where every side is cut, the further cells that are safe if none is."""
        if (uncut := self._uncut()) is None:
            return []
        return cells_where((uncut.probabilities == 0) & (self.analysis.probabilities > 0))

    @property
    def resting_on_doubts(self) -> list[Cell]:
        """The cells that are certain only if the doubtful ones were read right."""
        return cells_where(_certain(self.analysis) & ~self._firmly_certain())

    def rests_on_doubts(self, claim: Explanation | None) -> bool:
        """Whether a misread cell could make the claim false. Any cell may change a chance."""
        return bool(claim and self.doubtful and not self._firmly_certain()[claim.cell])

    def _move(self) -> Hint:
        if (self.position.cells >= 0).any():
            firmly_safe = (self._firm.probabilities == 0) & self._firmly_certain()
            if firmly_safe.any():
                return _moves.easiest_safe(self._firm, firmly_safe)
            if (self.analysis.probabilities == 0).any():
                return _moves.easiest_safe(self.analysis)
        if self.position.mines is None:
            return _moves.safest_in_fragment(self.analysis, self._start)
        if self._strategy is None:
            with suppress(BackendUnavailable):  # The fallback evaluates only small endgames.
                return _moves.best_of(self.evaluate(), self._start)
        return _moves.by_strategy(self.analysis, self._strategy, self._start, self._budget)

    def _uncut(self) -> Analysis | None:
        """A position that is cut on every side may only have left its edges unstated."""
        if self.position.cut == SIDES:
            with suppress(InconsistentPosition):
                whole = Position(self.position.cells, None)
                return analyse_quietly(whole, budget=self._budget, density=self.analysis.density)
        return None

    def _without_doubtful_cells(self) -> Analysis:
        """The total goes too, as a misread flag or side would make it wrong."""
        cells = self.position.cells.copy()
        cells[tuple(np.transpose(self.doubtful))] = HIDDEN
        return analyse_quietly(Position(cells, None, self.position.cut), budget=self._budget)

    def _firmly_certain(self) -> Mask:
        certain = _certain(self._firm)
        for cell in self.doubtful:
            certain[cell] = False
        return certain


def hint(
    position: Position,
    *,
    strategy: Strategy | None = None,
    start: Start = "safe",
    density: float | None = None,
) -> Hint:
    """The safe cell that is easiest to prove, or else `evaluate`'s best, or the `strategy`'s guess.

    On a fragment nothing can look ahead, so the guess is the safest cell at `density`.
    """
    return Study(position, strategy=strategy, start=start, density=density).hint()


def _certain(analysis: Analysis) -> Mask:
    certain: Mask = (analysis.probabilities == 0) | (analysis.probabilities == 1)
    return certain
