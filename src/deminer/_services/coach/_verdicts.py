"""The verdict on one move, by what the player could see and never by how it turned out."""

from dataclasses import dataclass, field
from typing import Final, Literal, TypeAlias, get_args

import numpy as np

from deminer._boards.grid import count_neighbours
from deminer._kernel.checks import as_cell, as_choice
from deminer._kernel.types import FLAG, HIDDEN, Cell, Cells, Start
from deminer._kernel.wording import percent
from deminer._services.coach._worth import Worth, worth_of
from deminer._services.study import Study
from deminer._solver.analysis import (
    Analysis,
    analyse_quietly,
    check_alive,
    check_has_move,
    solver_cells,
)
from deminer._solver.evaluation import as_effort
from deminer.errors import InconsistentPosition, InvalidInput
from deminer.position import Position

Verdict: TypeAlias = Literal[
    "first", "safe", "good guess", "poor guess", "needless guess", "blunder"
]

VERDICTS: Final[tuple[Verdict, ...]] = get_args(Verdict)
MISTAKES: Final[tuple[Verdict, ...]] = ("poor guess", "needless guess", "blunder")
GOOD_SHARE: Final = 0.95  # of the best win chance

_TIE: Final = 1 - 1e-9


@dataclass(frozen=True, slots=True)
class Judgement:
    """What a move was worth. `cell` is the cell that it opened, or a chord's riskiest.

    `survival` is the chance that all its cells were safe. The other fields are for a move that
    took a risk in `position`. Its win chances are None where the fallback cannot find them, and
    `exact` is False if they are missing or estimated.
    """

    cell: Cell
    risk: float
    verdict: Verdict
    text: str
    survival: float = 1.0
    better: Cell | None = None
    win_chance: float | None = None
    best_win_chance: float | None = None
    exact: bool = True
    position: Position | None = field(default=None, repr=False, compare=False)

    @property
    def given_up(self) -> float | None:
        """The win chance that the move threw away, if it was valued."""
        if self.win_chance is None or self.best_win_chance is None:
            return None
        return self.best_win_chance - self.win_chance


def judge(
    position: Position,
    cell: Cell,
    action: Literal["reveal", "chord"] = "reveal",
    *,
    start: Start = "safe",
    effort: float = 1.0,
) -> Judgement:
    """The verdict on a reveal or a chord. `start` is the promise that a first click has."""
    check_alive(cells := solver_cells(position))
    cell, effort = as_cell(cell, *position.shape), as_effort(effort)
    start = as_choice(start, "start", get_args(Start))
    targets = targets_of(cells, as_choice(action, "action", ("reveal", "chord")), cell)
    if not targets:
        raise InvalidInput(f"a {action} at {cell} opens nothing")
    if cells.max() < 0:
        return first_click(cell, position.level.density if start == "any" else 0.0)
    return judge_from(Study(position, effort=effort), cell, targets)


def targets_of(cells: Cells, action: str, cell: Cell) -> list[Cell]:
    """The cells that a move opens by itself, before any flood."""
    if action != "chord":
        return [cell] if action == "reveal" and cells[cell] == HIDDEN else []
    top, left = max(cell[0] - 1, 0), max(cell[1] - 1, 0)
    rows = cells[top : cell[0] + 2, left : cell[1] + 2].tolist()
    if cells[cell] != sum(row.count(FLAG) for row in rows):
        return []
    return [
        (row, col)
        for row, values in enumerate(rows, top)
        for col, value in enumerate(values, left)
        if value == HIDDEN
    ]


def first_click(cell: Cell, risk: float) -> Judgement:
    odds = f" Its risk was {percent(risk)}, as everywhere." if risk else ""
    return Judgement(cell, risk, "first", f"{cell} was the first click.{odds}", 1 - risk)


def safe_move(clicked: Cell, targets: list[Cell]) -> Judgement:
    what = clicked if targets == [clicked] else f"The chord at {clicked}"
    return Judgement(targets[0], 0.0, "safe", f"{what} was provably safe.")


def judge_from(study: Study, clicked: Cell, targets: list[Cell]) -> Judgement:
    """`judge`, for a move after the first, in a position that has been studied."""
    analysis, risks = study.analysis, study.analysis.probabilities
    highest = max(risks[target] for target in targets)
    if highest == 0:
        return safe_move(clicked, targets)
    check_has_move(analysis)
    least = 1 if highest == 1 else highest * _TIE
    cell = next(target for target in targets if risks[target] >= least)
    risk, worth = float(risks[cell]), worth_of(study, cell)
    has_safe_cell = risks[worth.best] == 0
    best = _plainest_safe_cell(analysis, cell) if has_safe_cell else worth.best

    verdict: Verdict
    if risk == 1:
        verdict = "blunder"
    elif worth.is_fifty_fifty:
        verdict = "good guess"
    elif has_safe_cell:
        verdict = "needless guess"
    else:
        own, most = (1 - risk, 1 - risks[best]) if worth.own is None else (worth.own, worth.most)
        verdict = "good guess" if own >= GOOD_SHARE * _TIE * (most or 0) else "poor guess"

    survival = 1 - risk if cell == clicked else _chord_survival(analysis, clicked, targets)
    name = str(cell)
    if cell != clicked:
        whole = f" that risked {percent(1 - survival)} in all" * (survival < 1 - risk)
        name += f", opened by a chord at {clicked}{whole},"
    text = _tell(analysis, verdict, cell, name, worth._replace(best=best))
    better = best if verdict in MISTAKES else None
    values = worth.own, worth.most, worth.exact
    return Judgement(cell, risk, verdict, text, survival, better, *values, analysis.position)


def _chord_survival(analysis: Analysis, clicked: Cell, targets: list[Cell]) -> float:
    """A chord's cells are all safe just when the flags around it are all right."""
    position, risks = analysis.position, [analysis.probabilities[cell] for cell in targets]
    at_most = 1 - float(max(risks))
    if np.count_nonzero(risks) == 1 or at_most == 0 or not analysis.exact:
        return at_most
    around = tuple(slice(max(place - 1, 0), place + 2) for place in clicked)
    cells = np.where(position.cells == FLAG, np.int8(HIDDEN), position.cells)
    cells[around] = position.cells[around]
    try:
        trusting = analyse_quietly(Position(cells, position.mines), trust_flags=True)
    except InconsistentPosition:
        return 0.0
    share: float = 10 ** (trusting.log10_layouts - analysis.log10_layouts)
    return share if trusting.exact and share < at_most * _TIE else at_most


def _plainest_safe_cell(analysis: Analysis, near: Cell) -> Cell:
    """The nearest of those that are plainest to see: beside a number whose mines are all known."""
    cells, safe = analysis.position.cells, analysis.probabilities == 0
    is_open = cells >= 0
    full = is_open & (cells == count_neighbours(~is_open))
    for mines in (~is_open & (count_neighbours(full) > 0), analysis.probabilities == 1):
        sated = is_open & (cells == count_neighbours(mines))
        if (plain := safe & (count_neighbours(sated) > 0)).any():
            safe = plain
            break
    places = np.argwhere(safe)
    row, col = places[((places - near) ** 2).sum(axis=1).argmin()].tolist()
    return row, col


def _tell(analysis: Analysis, verdict: Verdict, cell: Cell, name: str, worth: Worth) -> str:
    risks, best = analysis.probabilities, worth.best
    if verdict == "blunder":
        return f"{name} was provably a mine."
    if worth.is_fifty_fifty:
        return f"{name} was part of an unavoidable 50/50, which no number would have settled."
    yours = f"The risk at {name} was {'an estimated ' * (not analysis.exact)}{percent(risks[cell])}"
    doubt = " The position was too hard to be sure of." * (not analysis.exact)
    if verdict == "needless guess":
        return f"{yours}, while {best} was safe.{doubt}"
    if worth.own is None or worth.most is None:
        is_safest = risks[best] >= risks[cell] * _TIE
        other = "and none was less" if is_safest else f"against {percent(risks[best])} at {best}"
        return f"{yours}, {other}. It is judged by risk alone: win chances need the compiled core."
    if worth.own >= worth.most * _TIE:
        return f"{yours}, and that was the best guess.{doubt}"
    about = "about " * (not worth.exact)
    return (
        f"{yours}, and it wins {about}{percent(worth.own)} of games. The best guess, {best}, "
        f"risks {percent(risks[best])} and wins {percent(worth.most)}.{doubt}"
    )
