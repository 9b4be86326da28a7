"""What a move or a position was worth, as far as the back end can tell."""

from typing import NamedTuple

import numpy as np

from deminer._kernel.types import Cell
from deminer._services.study import Study
from deminer._solver.analysis import Analysis
from deminer._solver.effort import Thoroughness
from deminer._solver.evaluation.values import Valuer
from deminer.errors import BackendUnavailable
from deminer.position import Position


class Worth(NamedTuple):
    """The chances are None where the fallback cannot find them, and `best` is then the safest."""

    own: float | None
    most: float | None
    best: Cell
    exact: bool
    fifty_fifties: frozenset[Cell] = frozenset()


def worth_of(study: Study, cell: Cell) -> Worth:
    try:
        found = study.evaluate()
    except BackendUnavailable:
        risks = study.analysis.probabilities
        groups = Valuer(study.analysis, Thoroughness()).fifty_fifties()
        safest = divmod(int(np.nanargmin(risks)), risks.shape[1])
        return Worth(None, None, safest, False, _members(groups))
    own = float(found.win_chances[cell])
    return Worth(own, found.win_chance, found.cell, found.exact, _members(found.fifty_fifties))


def worth_of_chord(
    riskiest: Worth, survival: float, safety: float, after: Analysis | None, effort: float
) -> Worth:
    """From the worth and the `safety` of its riskiest cell. `after` takes its flags for mines.

    A chord that survives has shown just that, and has opened cells which that proves safe.
    """
    if riskiest.own is None:
        return riskiest
    value, exact = riskiest.own / safety, survival == 0
    if after is not None:
        value, exact = Valuer(after, Thoroughness().times(effort)).value_position()
    own = min(survival * value, riskiest.own)
    return riskiest._replace(own=own, exact=riskiest.exact and exact)


def position_worth(position: Position, effort: float) -> float | None:
    """The chance to win with good play, or None where the fallback cannot find it."""
    analysis = (study := Study(position, effort=effort)).analysis
    try:
        if (analysis.probabilities == 0).any():
            return Valuer(analysis, Thoroughness().times(effort)).value_position()[0]
        return study.evaluate().win_chance
    except BackendUnavailable:
        return None


def _members(groups: list[list[Cell]]) -> frozenset[Cell]:
    return frozenset(cell for group in groups for cell in group)
