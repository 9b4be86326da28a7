"""What a move or a position was worth, as far as the back end can tell."""

from typing import NamedTuple

import numpy as np

from deminer._kernel.types import Cell
from deminer._services.study import Study
from deminer._solver.effort import Thoroughness
from deminer._solver.evaluation._values import Valuer
from deminer.errors import BackendUnavailable
from deminer.position import Position


class Worth(NamedTuple):
    """The chances are None where the fallback cannot find them, and `best` is then the safest."""

    own: float | None
    most: float | None
    best: Cell
    exact: bool
    is_fifty_fifty: bool


def worth_of(study: Study, cell: Cell) -> Worth:
    try:
        found = study.evaluate()
    except BackendUnavailable:
        analysis = study.analysis
        risks, groups = analysis.probabilities, Valuer(analysis, Thoroughness()).fifty_fifties()
        safest = divmod(int(np.nanargmin(risks)), risks.shape[1])
        return Worth(None, None, safest, False, any(cell in group for group in groups))
    is_fifty_fifty = any(cell in group for group in found.fifty_fifties)
    own = float(found.win_chances[cell])
    return Worth(own, found.win_chance, found.cell, found.exact, is_fifty_fifty)


def position_worth(position: Position, effort: float) -> float | None:
    """The chance to win with good play, or None where the fallback cannot find it."""
    analysis = (study := Study(position, effort=effort)).analysis
    try:
        if (analysis.probabilities == 0).any():
            return Valuer(analysis, Thoroughness().times(effort)).value_position()[0]
        return study.evaluate().win_chance
    except BackendUnavailable:
        return None
