"""What the Analyse page asks of a position: first what is quick, and then what takes a search."""

import re
from contextlib import suppress
from typing import Any, Final

import numpy as np

from deminer._io import render
from deminer._kernel.checks import as_cell, as_choice, show
from deminer._kernel.types import FLAG, Cell
from deminer._kernel.wording import counted, layouts_that_fit, listed, percent, sentence
from deminer._services.coach.blind import STANDARD_LEVELS
from deminer._services.coach.doubts import cut_that_fits, firmness
from deminer._services.engine._request import Request
from deminer._solver.analysis import Analysis, analyse_quietly, outcomes
from deminer._solver.evaluation import Evaluation, check_has_move, evaluation_from
from deminer._solver.explanation import (
    Hint,
    analyse_naming_conflict,
    explain_from,
    hint_by,
    hint_from,
)
from deminer.errors import (
    BackendUnavailable,
    BudgetExceeded,
    GameOver,
    InconsistentPosition,
    InvalidInput,
)
from deminer.level import LEVELS
from deminer.position import Position

_MOST_MOVES: Final = 5
_WELL_JUDGED_CELLS: Final = 1_000
_RAISED: Final = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def study(request: Request) -> dict[str, Any]:
    """The chances of a mine, or else the `conflict`."""
    position = request.position()
    try:
        analysis = analyse_naming_conflict(position)
    except InconsistentPosition as error:
        cut = cut_that_fits(position) if error.clues else ()
        return {"conflict": sentence(error), "clues": error.clues, "cut_that_fits": cut}
    risks, doubtful = analysis.probabilities, _cells(request, "doubtful", position.shape)
    wrong_flags = np.argwhere((risks == 0) & (position.cells == FLAG)).tolist()
    resting = firmness(analysis, doubtful).resting if doubtful else []
    notes = []
    if wrong_flags:
        count, places = (
            counted(len(wrong_flags), "wrong flag"),
            listed(list(map(tuple, wrong_flags))),
        )
        notes.append(f"{count}: {places}.")
    if more := _safe_if_uncut(analysis):
        notes.append(f"Safe too if the edges are the board's own: {listed(more)}.")
    return {
        "risks": risks,
        "headline": _headline(analysis),
        "basis": _basis(analysis),
        "notes": notes,
        "resting": resting,
        "likely_level": _likely_level(position),
    }


def worth(request: Request) -> dict[str, Any]:
    """The best moves and, where they can be had, the win chances. If not, `lack` says why."""
    analysis = analyse_naming_conflict(request.position())
    evaluation, lack = None, "Win chances need the whole board and its total of mines."
    try:
        if analysis.position.mines is not None:
            evaluation = evaluation_from(
                analysis, request.multiple("effort", request.limits.effort)
            )
    except (BackendUnavailable, GameOver) as error:
        lack = sentence(error)
    try:
        best = hint_from(analysis) if evaluation is None else hint_by(evaluation)
    except GameOver as error:
        return {"lack": sentence(error), "best": None, "moves": []}
    found = {"best": best, "moves": _best_moves(analysis, evaluation, best)}
    if evaluation is None:
        return found | {"lack": lack}
    return found | {
        "wins": evaluation.win_chances,
        "win_chance": evaluation.win_chance,
        "exact": evaluation.exact,
        "is_rough": not evaluation.exact and analysis.probabilities.size > _WELL_JUDGED_CELLS,
        "fifty_fifties": evaluation.fifty_fifties,
        "dead": evaluation.dead,
    }


def why(request: Request) -> dict[str, Any]:
    """A cell's proof or chance, and the chance of each number that it may show."""
    position = request.position()
    cell, shows = as_cell(request.get("cell"), *position.shape), None
    explanation = explain_from(analyse_naming_conflict(position), cell)
    if position.mines is not None:
        with suppress(BudgetExceeded):
            shows = outcomes(position, cell).round(14)  # A sum of parts must come to 1.
    return {"explanation": explanation, "outcomes": shows}


def picture(request: Request) -> bytes:
    position = request.position()
    view = as_choice(request.get("view"), "view", ("risks", "wins", "plain"))
    thing: render.Drawable = position
    with suppress(InconsistentPosition, BackendUnavailable, GameOver):
        if view != "plain":
            thing = analysis = analyse_naming_conflict(position)
            if view == "wins" and position.mines is not None:
                thing = evaluation_from(analysis, request.multiple("effort", request.limits.effort))
    mark = thing.cell if isinstance(thing, Evaluation) else None
    if as_choice(request.get("format"), "format", ("png", "svg")) == "png":
        return render.png(thing, mark=mark)
    return render.svg(thing, mark=mark).encode()


def _cells(request: Request, key: str, shape: tuple[int, int]) -> list[Cell]:
    if not isinstance(cells := request.get(key, []), list):
        raise InvalidInput(f"{key} must be a list of cells, not {show(cells)}")
    return [as_cell(cell, *shape) for cell in cells]


def _headline(analysis: Analysis) -> str:
    try:
        check_has_move(analysis)
    except GameOver as error:
        return str(error).partition(":")[0].capitalize()
    if analysis.position.cells.max() < 0:
        return "Nothing is open yet"
    if safe := np.count_nonzero(analysis.probabilities == 0):
        return counted(int(safe), "safe cell")
    is_sure = analysis.exact and analysis.position.mines is not None
    return "You must guess" if is_sure else "No cell is proved safe"


def _basis(analysis: Analysis) -> str:
    if not analysis.meets_total:
        return "Too hard to count, and the estimate cannot meet that total, which may be wrong."
    if not analysis.exact:
        return "Too hard to count, so the chances are estimates."
    if analysis.density is not None:
        return f"With no total, the chances assume a density of {percent(analysis.density)}."
    count = sentence(layouts_that_fit(analysis.log10_layouts))
    return re.sub(r"\^(\d+)", lambda power: power[1].translate(_RAISED), count)


def _likely_level(position: Position) -> tuple[str, int] | None:
    """The name and the total of a standard level of this size, if no total is given."""
    for name in STANDARD_LEVELS if position.mines is None else ():
        if LEVELS[name].shape == position.shape:
            return name, LEVELS[name].mines
    return None


def _safe_if_uncut(analysis: Analysis) -> list[Cell]:
    position = analysis.position
    if len(position.cut) == 4:
        with suppress(InconsistentPosition):
            uncut = analyse_quietly(Position(position.cells, None), False, 1.0, None)
            return sorted(set(uncut.safe) - set(analysis.safe))
    return []


def _best_moves(
    analysis: Analysis, evaluation: Evaluation | None, best: Hint
) -> list[dict[str, Any]]:
    """The hint's cell, and then the others by their win chance, or else by their risk."""
    risks = analysis.probabilities
    wins = None if evaluation is None else evaluation.win_chances
    rows, cols = np.nonzero(risks < 1)
    merit = -risks if wins is None else wins
    order = np.lexsort((risks[rows, cols], -merit[rows, cols].round(9)))[:_MOST_MOVES]
    others = zip(rows[order].tolist(), cols[order].tolist(), strict=True)
    cells = list(dict.fromkeys([best.cell, *others]))[:_MOST_MOVES]
    moves = [
        {"cell": cell, "risk": risks[cell], "win": None if wins is None else wins[cell]}
        for cell in cells
    ]
    if best.reason == "first":  # The first click is promised to be safe.
        return [move | {"risk": best.risk} for move in moves]
    return moves
