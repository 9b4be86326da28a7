"""The questions that stand alone: each gets a request's keys, and gives an answer's."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import asdict
from typing import Any, Final, get_args

import numpy as np

from deminer._boards.generation import Recipe
from deminer._io.formats import dumps
from deminer._kernel.checks import as_choice, as_int, show
from deminer._kernel.types import FLAG, Cell, Start
from deminer._services.engine._json import plain
from deminer._services.engine._request import Limits, Request
from deminer._solver.analysis import Analysis, solver_cells
from deminer._solver.evaluation import Evaluation, check_alive, evaluation_from
from deminer._solver.explanation import (
    Explanation,
    Hint,
    analyse_naming_conflict,
    explain_from,
    hint_from,
)
from deminer._solver.strategy import Strategy, as_strategy, move_from
from deminer.errors import DeminerError, GameOver, InconsistentPosition, InvalidInput

_OF_AN_EVALUATION: Final = ("cell", "win_chance", "exact", "fifty_fifties", "dead", "text")
_OF_A_RECIPE: Final = ("first_click", "start", "seed", "method", "logic", "bbbv", "difficulty")


def answer(
    question: str,
    request: Mapping[str, Any],
    limits: Limits | None = None,
    strategy: Strategy | None = None,
) -> dict[str, Any]:
    """Answer one of `QUESTIONS`, in values that JSON can hold, or raise a `DeminerError`.

    `strategy` is for a request that names none. `ignored` lists any keys that meant nothing.
    """
    handler = _HANDLERS[as_choice(question, "type", QUESTIONS)]
    if not isinstance(request, Mapping):
        raise InvalidInput(f"a request must be a JSON object, not {show(request)}")
    keys = Request(request, limits or Limits())
    found: dict[str, Any] = plain(handler(keys, strategy))
    return found | {"ignored": ignored} if (ignored := keys.ignored) else found


def refusal(error: DeminerError) -> dict[str, Any]:
    """The answer to a request that raised this."""
    clues = {"clues": plain(error.clues)} if isinstance(error, InconsistentPosition) else {}
    return {"error": str(error), "error_type": type(error).__name__} | clues


def describe_analysis(
    analysis: Analysis,
    hint: Hint | None,
    explanation: Explanation | None,
    evaluation: Evaluation | None,
    safe_if_uncut: list[Cell],
) -> dict[str, object]:
    """What `deminer analyse --json` prints, and the answer to `analyse`."""
    position, chances = analysis.position, analysis.probabilities
    safe = np.transpose((chances == 0).nonzero())  # Arrays are quicker to write than tuples.
    return {
        "position": position,
        "probabilities": chances,
        "safe": safe,
        "certain_mines": np.transpose((chances == 1).nonzero()),
        "log10_layouts": analysis.log10_layouts,
        "exact": analysis.exact,
        "meets_total": analysis.meets_total,
        "density": analysis.density,
        "cut": position.cut,
        "safe_if_uncut": safe_if_uncut,
        "wrong_flags": safe[position.cells[chances == 0] == FLAG],
        "hint": hint,
        "explanation": explanation,
        "win_chances": evaluation and evaluation.win_chances,
        "evaluation": evaluation and _verdict(evaluation),
    }


def _verdict(evaluation: Evaluation) -> dict[str, object]:
    return {name: getattr(evaluation, name) for name in _OF_AN_EVALUATION}


def _analyse(request: Request, strategy: Strategy | None) -> object:
    strategy, start, budget = _options(request, strategy)
    analysis, hint, why = _analysis(request, budget), None, request.get("why")
    evaluation = None
    if request.flag("win_chances"):
        effort = request.multiple("effort", request.limits.effort)
        with suppress(GameOver):
            evaluation = evaluation_from(analysis, effort, start)
    if request.flag("hint"):
        with suppress(GameOver):
            hint = hint_from(analysis, strategy=strategy, start=start, budget=budget)
    explanation = None if why is None else explain_from(analysis, why)
    return describe_analysis(analysis, hint, explanation, evaluation, [])


def _hint(request: Request, strategy: Strategy | None) -> object:
    strategy, start, budget = _options(request, strategy)
    return hint_from(_analysis(request, budget), strategy=strategy, start=start, budget=budget)


def _best_move(request: Request, strategy: Strategy | None) -> object:
    strategy, start, budget = _options(request, strategy)
    return move_from(_analysis_of_a_game(request, budget), strategy, start, budget)


def _evaluate(request: Request, strategy: Strategy | None) -> object:
    effort, start = request.multiple("effort", request.limits.effort), request.get("start", "safe")
    evaluation = evaluation_from(_analysis_of_a_game(request, 1.0), effort, start)
    return _verdict(evaluation) | {
        "position": evaluation.position,
        "win_chances": evaluation.win_chances,
        "probabilities": evaluation.analysis.probabilities,
    }


def _generate(request: Request, strategy: Strategy | None) -> object:
    given = {key: value for key in _OF_A_RECIPE if (value := request.get(key)) is not None}
    no_guess = request.flag("no_guess") or "difficulty" in given
    recipe = Recipe.of(request.get("level", "expert"), no_guess=no_guess, **given)
    count = as_int(request.get("count", 1), "count", 1, request.limits.boards)
    request.check_size(count * recipe.level.cells)
    masks = recipe.masks(count, index := request.get("index", 0), threads=1)
    click = None if recipe.start == "any" else recipe.first_click
    return asdict(recipe) | {
        "level": recipe.level,
        "first_click": click,
        "index": index,
        "count": count,
        "masks": masks.view(np.uint8),
        "text": dumps(masks, first_click=click),
    }


def _options(request: Request, strategy: Strategy | None) -> tuple[Strategy, Start, float]:
    return (
        as_strategy(request.get("strategy", strategy)),
        as_choice(request.get("start", "safe"), "start", get_args(Start)),
        request.multiple("budget", request.limits.budget),
    )


def _analysis(request: Request, budget: float) -> Analysis:
    return analyse_naming_conflict(request.position(), budget, request.get("density"))


def _analysis_of_a_game(request: Request, budget: float) -> Analysis:
    """For a question that needs the total, and a game that is not lost."""
    check_alive(solver_cells(position := request.position()))
    return analyse_naming_conflict(position, budget)


_HANDLERS: Final[Mapping[str, Callable[[Request, Strategy | None], object]]] = {
    "analyse": _analyse,
    "evaluate": _evaluate,
    "best_move": _best_move,
    "hint": _hint,
    "generate": _generate,
}
QUESTIONS: Final = tuple(_HANDLERS)
