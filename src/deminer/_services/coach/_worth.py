"""What a move or a position was worth, as far as the back end can tell."""

from typing import NamedTuple

import numpy as np

from deminer._kernel.types import Cell
from deminer._solver.analysis import Analysis
from deminer._solver.effort import Thoroughness
from deminer._solver.evaluation import evaluation_from
from deminer._solver.evaluation._values import Valuer
from deminer.errors import BackendUnavailable


class Worth(NamedTuple):
    """The chances are None where the fallback cannot find them, and `best` is then the safest."""

    own: float | None
    most: float | None
    best: Cell
    exact: bool
    is_fifty_fifty: bool


def worth_of(analysis: Analysis, cell: Cell, effort: float) -> Worth:
    try:
        found = evaluation_from(analysis, effort)
    except BackendUnavailable:
        risks, groups = analysis.probabilities, Valuer(analysis, Thoroughness()).fifty_fifties()
        safest = divmod(int(np.nanargmin(risks)), risks.shape[1])
        return Worth(None, None, safest, False, any(cell in group for group in groups))
    is_fifty_fifty = any(cell in group for group in found.fifty_fifties)
    own = float(found.win_chances[cell])
    return Worth(own, found.win_chance, found.cell, found.exact, is_fifty_fifty)


def position_worth(analysis: Analysis, effort: float) -> float | None:
    """The chance to win with good play, or None where the fallback cannot find it."""
    try:
        if (analysis.probabilities == 0).any():
            return Valuer(analysis, Thoroughness().times(effort)).value_position()[0]
        return evaluation_from(analysis, effort).win_chance
    except BackendUnavailable:
        return None
