"""Exact mine probabilities, and the cells that are certain."""

import warnings
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Final, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from deminer._kernel import backend
from deminer._kernel.checks import (
    MAX_SOLVER_CELLS,
    as_cell,
    as_cells,
    as_choice,
    as_totals,
    show,
)
from deminer._kernel.cluster import Progress, WorkerPool
from deminer._kernel.display import Displayable
from deminer._kernel.types import EXPLODED, Cell, Cells
from deminer._solver.clicks import as_clicks
from deminer._solver.consistency import cells_where, inconsistency, with_flags
from deminer._solver.totals import leaning, mine_bound
from deminer.errors import (
    BudgetExceeded,
    DeminerError,
    GameOver,
    InconsistentPosition,
    InvalidInput,
)
from deminer.level import LEVELS
from deminer.position import Position, solver_parts

DEFAULT_DENSITY: Final = LEVELS["expert"].density

_CELLS_PER_PART: Final = 1 << 19
_MOST_BUDGET: Final = 1e9


@dataclass(slots=True, eq=False, repr=False)
class Analysis(Displayable):
    """What a position tells.

    A probability is exactly 0 or 1 only where logic proves it. If `exact` is False the budget
    ran out: the certain cells are sound but may not be all, and the other figures are estimates.
    `meets_total` is False if they cannot meet both the clues and the total, which may be wrong.
    For a fragment, `density` is the share of mines that the other probabilities assume.
    """

    position: Position
    probabilities: NDArray[np.float64]
    exact: bool
    log10_layouts: float
    density: float | None = field(default=None, kw_only=True)
    meets_total: bool = field(default=True, kw_only=True)

    @property
    def safe(self) -> list[Cell]:
        """The covered cells that hold a mine in no layout, in reading order."""
        return cells_where(self.probabilities == 0)

    @property
    def certain_mines(self) -> list[Cell]:
        """The covered cells that hold a mine in every layout, in reading order."""
        return cells_where(self.probabilities == 1)

    def __repr__(self) -> str:
        height, width = self.position.shape
        total = f"? at {self.density:.1%}" if self.density else self.position.mines
        kind = (
            "exact" if self.exact else "estimated" + ", missing the total" * (not self.meets_total)
        )
        return (
            f"<Analysis of {width}x{height}/{total}: {len(self.safe)} safe, "
            f"{len(self.certain_mines)} certain mines, {kind}>"
        )


@dataclass(frozen=True, slots=True, eq=False)
class Analyses:
    """The probabilities of a stack of positions, and which of them are exact.

    One that is not `consistent` has NaN for every cell, is not exact, and has minus infinity for
    its `log10_layouts`.
    """

    probabilities: NDArray[np.float64]
    exact: NDArray[np.bool_]
    consistent: NDArray[np.bool_] = field(kw_only=True)
    log10_layouts: NDArray[np.float64] = field(kw_only=True)


def analyse(
    position: Position,
    *,
    trust_flags: bool = False,
    budget: float = 1.0,
    density: float | None = None,
) -> Analysis:
    """Each covered cell's chance of a mine, with every layout that fits equally likely.

    Flags are ignored, unless `trust_flags` makes them mines. `budget` is a multiple of the
    default work. With no total, each cell is a mine independently with the chance `density`, by
    default expert's; what is certain is then so under every total, whatever lies past a cut.
    """
    analysis = analyse_quietly(position, trust_flags, budget, density)
    if not analysis.meets_total:
        _warn(missed_total(position.mines))
    return analysis


def analyse_quietly(
    position: Position, trust_flags: bool = False, budget: float = 1.0, density: float | None = None
) -> Analysis:
    """`analyse`, for a caller that looks at `meets_total` itself."""
    cells, shape, mines = solver_parts(position, True)
    trust_flags, budget = bool(trust_flags), as_budget(budget)
    if mines is None:
        return _analyse_fragment(position, trust_flags, budget, _as_density(density))
    if density is not None:
        raise InvalidInput(f"a density is for a position with no total, but this has {mines:,}")
    chances = np.empty(shape)
    result = backend.analysis.analyse(cells, mines, trust_flags, budget, chances)
    if result is None:
        raise inconsistency(position.cells, mines, trust_flags)
    exact, log10_layouts = result
    analysis = Analysis(position, chances, exact, log10_layouts)
    if not exact:
        analysis.meets_total = _meets_total(position.cells, mines, chances, trust_flags)
    return analysis


def _analyse_fragment(
    position: Position, trust_flags: bool, budget: float, density: float
) -> Analysis:
    cells, cut, chances = position.cells, position.cut, np.empty(position.shape)
    result = backend.analysis.analyse_fragment(cells, cut, density, trust_flags, budget, chances)
    if result is None:
        raise inconsistency(cells, None, trust_flags, cut)
    return Analysis(position, chances, *result, density=density)


def analyse_many(
    cells: ArrayLike,
    mines: ArrayLike,
    *,
    threads: int | None = None,
    executor: Executor | Any | None = None,
    progress: Progress | None = None,
    errors: Literal["raise", "mask"] = "raise",
) -> Analyses:
    """Analyse a stack of positions' cells. `mines` is one total, or one for each position.

    With `errors="mask"`, a position that nothing fits is no error, and is not `consistent`.
    """
    stack = as_cells(cells, (3,), MAX_SOLVER_CELLS)
    count, height, width = stack.shape
    totals = as_totals(mines, count, height * width)
    is_strict = as_choice(errors, "errors", ("raise", "mask")) == "raise"
    chances, exact, sizes = np.empty(stack.shape), np.empty(count, np.uint8), np.empty(count)
    WorkerPool.of(threads, executor, progress).fill(
        partial(analyse_rows, is_strict),
        (stack, totals),
        (chances, exact, sizes),
        _CELLS_PER_PART // (height * width),
    )
    for index in np.flatnonzero((exact == 0) & (sizes != -np.inf)).tolist():
        try:
            with naming_position(index):
                if not _meets_total(stack[index], total := int(totals[index]), chances[index]):
                    _warn(f"position {index}: {missed_total(total)}")
        except InconsistentPosition:
            if is_strict:
                raise
            chances[index], sizes[index] = np.nan, -np.inf
    return Analyses(chances, exact.view(np.bool_), consistent=sizes != -np.inf, log10_layouts=sizes)


def analyse_rows(
    is_strict: bool,
    first: int,
    stack: Cells,
    totals: NDArray[np.int64],
    chances: NDArray[np.float64],
    exact: NDArray[np.uint8],
    sizes: NDArray[np.float64],
) -> None:
    backend.analysis.analyse_stack(stack, totals, chances, exact, sizes)
    if is_strict and sizes[row := int(sizes.argmin())] == -np.inf:
        with naming_position(first + row):
            raise inconsistency(stack[row], int(totals[row]))


def outcomes_many(
    cells: ArrayLike,
    mines: ArrayLike,
    clicks: ArrayLike,
    *,
    threads: int | None = None,
    executor: Executor | Any | None = None,
    progress: Progress | None = None,
) -> NDArray[np.float64]:
    """`outcomes` for a stack, as `(n, 10)`. `clicks` has a cell, or a flat index, for each."""
    stack = as_cells(cells, (3,), MAX_SOLVER_CELLS)
    count, height, width = stack.shape
    totals = as_totals(mines, count, height * width)
    places, faults = as_clicks(clicks, count, (height, width), "clicks")
    if faults:
        raise InvalidInput(f"position {min(faults)}: {faults[min(faults)]}")
    chances = np.empty((count, 10))
    WorkerPool.of(threads, executor, progress).fill(
        count_outcomes, (stack, totals, places), (chances,), _CELLS_PER_PART // (height * width)
    )
    return chances


def count_outcomes(
    first: int,
    stack: Cells,
    totals: NDArray[np.int64],
    places: NDArray[np.int64],
    chances: NDArray[np.float64],
) -> None:
    chances.fill(0)
    counted = np.empty(len(stack), np.uint8)
    backend.analysis.outcomes_stack(stack, totals, places, chances, counted)
    for row in np.flatnonzero(counted == 0).tolist():
        with naming_position(first + row):
            cell = divmod(int(places[row]), stack.shape[2])
            chances[row] = outcomes(Position(stack[row], totals[row]), cell)


@contextmanager
def naming_position(index: int) -> Iterator[None]:
    """An error within this says which position of a stack it is about."""
    try:
        yield
    except DeminerError as error:
        error.args = (f"position {index}: {error}",)
        raise


def outcomes(position: Position, cell: Cell, *, budget: float = 1.0) -> NDArray[np.float64]:
    """The chance that the cell shows 0, 1, ..., 8, and last the chance that it is a mine."""
    cells = solver_cells(position)
    cell = as_cell(cell, *position.shape)
    analysis, chances = analyse_quietly(position, False, budget, None), np.zeros(10)
    risk = analysis.probabilities[cell]
    if cells[cell] >= 0:
        chances[cells[cell]] = 1
    elif cells[cell] == EXPLODED or risk == 1:
        chances[9] = 1
    else:
        _check_exact(analysis)
        chances[9] = risk
        if not backend.analysis.count_outcomes(cells, position.mines, cell, chances):
            chances[:9] = [_share_of(analysis, cell, number, budget) for number in range(9)]
    return chances


def _share_of(whole: Analysis, cell: Cell, number: int, budget: float) -> float:
    """One number's chance by a count of its own, which is smaller than one for all the numbers."""
    try:
        part = analyse_quietly(whole.position.with_cell(cell, number), False, budget, None)
    except InconsistentPosition:
        return 0
    _check_exact(part)
    return 10 ** (part.log10_layouts - whole.log10_layouts)


def _check_exact(analysis: Analysis) -> None:
    if not analysis.exact:
        raise BudgetExceeded("this position has too many layouts to count: try a larger budget")


def missed_total(mines: int) -> str:
    """What to say of an estimate that does not meet the total."""
    return (
        f"the estimate cannot meet both the clues and the total of {mines:,} mines, "
        "so check the total or try a larger budget"
    )


def _meets_total(
    cells: Cells,
    mines: int,
    chances: NDArray[np.float64],
    trust_flags: bool = False,
) -> bool:
    """Whether an estimate does. A total that can be proved out of reach is refused."""
    chances = np.nan_to_num(chances) + (cells == EXPLODED)
    if not (lean := leaning(cells, chances, mines)):
        return True
    bound = mine_bound(cells, chances == 1, chances % 1 > 0, most=lean < 0)
    if lean * (bound - mines) <= 0:
        return False
    limit = f"need at least {bound:,}" if lean > 0 else f"allow at most {bound:,}"
    raise InconsistentPosition(
        f"no layout fits: the mine count of {mines} does not agree with the clues, "
        f"which {limit}{with_flags(cells, trust_flags)}"
    )


def _warn(message: str) -> None:
    warnings.warn(message, RuntimeWarning, stacklevel=3)


def solver_cells(position: Position, *, fragment: bool = False) -> Cells:
    """The cells of what must be a position within the solver's limit.

    It must have a total too, unless the caller can take a `fragment`.
    """
    solver_parts(position, fragment)
    return position.cells


def check_alive(cells: Cells) -> None:
    if (cells == EXPLODED).any():
        raise GameOver("the game is lost: a mine has exploded")


def check_has_move(analysis: Analysis) -> None:
    check_alive(analysis.position.cells)
    if not (analysis.probabilities < 1).any():
        raise GameOver("there is no move left: every covered cell is a mine")


def as_budget(budget: Any) -> float:
    if type(budget) is float and 0.0 < budget <= _MOST_BUDGET:
        return budget
    if isinstance(budget, float | int | np.floating | np.integer) and budget > 0:
        return float(min(budget if isinstance(budget, int) else float(budget), _MOST_BUDGET))
    raise InvalidInput(f"budget must be a number above 0, not {show(budget)}")


def _as_density(density: Any) -> float:
    if density is None:
        return DEFAULT_DENSITY
    if isinstance(density, float | np.floating) and 0 < float(density) < 1:
        return float(density)
    raise InvalidInput(
        f"density must be a number between 0 and 1, such as 0.2, not {show(density)}"
    )
