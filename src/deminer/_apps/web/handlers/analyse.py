"""What the Analyse page asks of a position: first what is quick, and then what takes a search."""

import re
from contextlib import suppress
from typing import Any, Final

import numpy as np

from deminer._io import render
from deminer._kernel.checks import as_cell, as_choice, show
from deminer._kernel.wording import counted, listed, sentence
from deminer._services.coach.blind import STANDARD_LEVELS
from deminer._services.engine.keys import Keys
from deminer._services.study import IF_UNCUT, Study
from deminer._services.study.cuts import cut_that_fits
from deminer._solver.analysis import Analysis, check_has_move, outcomes
from deminer._solver.evaluation import Evaluation
from deminer._solver.explanation import Hint, explain_from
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
_RAISED: Final = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def study(request: Keys) -> dict[str, Any]:
    """The chances of a mine, or else the `conflict`."""
    position = request.position()
    try:
        found = _study(request)
    except InconsistentPosition as error:
        cut = cut_that_fits(position) if error.clues else ()
        return {"conflict": sentence(error), "clues": error.clues, "cut_that_fits": cut}
    notes = []
    if flags := found.wrong_flags:
        notes.append(f"{counted(len(flags), 'wrong flag')}: {listed(flags)}.")
    if more := found.safe_if_uncut:
        notes.append(f"Safe too {IF_UNCUT}: {listed(more)}.")
    basis = sentence("; ".join(found.basis))
    return {
        "risks": found.analysis.probabilities,
        "headline": _headline(found.analysis),
        "basis": re.sub(r"\^(\d+)", lambda power: power[1].translate(_RAISED), basis),
        "notes": notes,
        "resting": found.resting_on_doubts,
        "likely_level": _likely_level(position),
    }


def worth(request: Keys) -> dict[str, Any]:
    """The best moves and, where they can be had, the win chances. If not, `lack` says why."""
    found = _study(request)
    try:
        best = found.hint()
    except GameOver as error:
        return {"lack": sentence(error), "best": None, "moves": [], "caveats": []}
    evaluation, lack = None, "Win chances need the whole board and its total of mines."
    try:
        evaluation = None if found.position.mines is None else found.evaluate()
    except BackendUnavailable as error:
        lack = sentence(error)
    moves = {"best": best, "moves": _best_moves(found.analysis, evaluation, best)}
    if evaluation is None:
        return moves | {"lack": lack, "caveats": best.caveats}
    return moves | {
        "caveats": list(dict.fromkeys(best.caveats + evaluation.caveats)),
        "wins": evaluation.win_chances,
        "win_chance": evaluation.win_chance,
        "exact": evaluation.exact,
        "is_rough": bool(evaluation.caveats),
        "fifty_fifties": evaluation.fifty_fifties,
        "dead": evaluation.dead,
    }


def why(request: Keys) -> dict[str, Any]:
    """A cell's proof or chance, and the chance of each number that it may show."""
    position = request.position()
    cell, shows = as_cell(request.get("cell"), *position.shape), None
    explanation = explain_from(Study(position).analysis, cell)
    if position.mines is not None:
        with suppress(BudgetExceeded):
            shows = outcomes(position, cell).round(14)  # A sum of parts must come to 1.
    return {"explanation": explanation, "outcomes": shows}


def picture(request: Keys) -> bytes:
    position = request.position()
    view = as_choice(request.get("view"), "view", ("risks", "wins", "plain"))
    thing: render.Drawable = position
    with suppress(InconsistentPosition, BackendUnavailable, GameOver):
        if view != "plain":
            thing = (found := _study(request)).analysis
            if view == "wins" and position.mines is not None:
                thing = found.evaluate()
    mark = thing.cell if isinstance(thing, Evaluation) else None
    if as_choice(request.get("format"), "format", ("png", "svg")) == "png":
        return render.png(thing, mark=mark)
    return render.svg(thing, mark=mark).encode()


def _study(request: Keys) -> Study:
    position, doubtful = request.position(), request.get("doubtful", [])
    if not isinstance(doubtful, list):
        raise InvalidInput(f"doubtful must be a list of cells, not {show(doubtful)}")
    effort = request.multiple("effort", request.limits.effort)
    doubtful = [as_cell(cell, *position.shape) for cell in doubtful]
    return Study(position, effort=effort, doubtful=doubtful)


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


def _likely_level(position: Position) -> tuple[str, int] | None:
    """The name and the total of a standard level of this size, if no total is given."""
    for name in STANDARD_LEVELS if position.mines is None else ():
        if LEVELS[name].shape == position.shape:
            return name, LEVELS[name].mines
    return None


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
