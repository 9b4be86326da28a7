"""Random layouts that fit a position."""

import sys

import numpy as np

from deminer._kernel import backend
from deminer._kernel.checks import as_int, as_seed
from deminer._kernel.types import Mask
from deminer._solver.analysis import as_budget, solver_cells
from deminer._solver.consistency import inconsistency
from deminer.errors import BudgetExceeded
from deminer.position import Position


def sample(position: Position, count: int, *, seed: int | None = None, budget: float = 1.0) -> Mask:
    """A `(count, height, width)` stack of masks that fit the position, each equally likely.

    They are drawn independently, so some may be alike. Flags are ignored. A seed repeats on one
    back end and release. `budget` is a multiple of the default work, as in `analyse`.
    """
    cells = solver_cells(position)
    count = as_int(count, "count", 0, sys.maxsize // cells.size)
    seed, budget = as_seed(seed), as_budget(budget)
    masks = np.empty((count, *cells.shape), np.uint8)
    counted = backend.sample.sample(cells, position.mines, budget, seed, masks)
    if counted is None:
        raise inconsistency(cells, position.mines)
    if not counted:
        raise BudgetExceeded(
            f"the layouts of this position cannot be counted on a budget of {budget:g}, "
            "so none can be drawn fairly: try a larger one"
        )
    return masks.view(np.bool_)
