"""A fast, strong Minesweeper engine."""

import importlib.util
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from deminer._boards.generation import daily, generate, generate_many, is_no_guess
from deminer._boards.grid import count_neighbors, count_neighbours, update_board
from deminer._boards.metrics import Grade, bbbv, grade
from deminer._io.lazy import lazy_names
from deminer._kernel.backend import BACKEND
from deminer._kernel.display import Displayable
from deminer._kernel.types import EXPLODED, FLAG, HIDDEN
from deminer._kernel.version import __version__
from deminer._solver.analysis import (
    Analyses,
    Analysis,
    analyse,
    analyse_many,
    outcomes,
    outcomes_many,
)
from deminer.board import Board, Metrics
from deminer.errors import (
    BackendUnavailable,
    BudgetExceeded,
    DeminerError,
    GameOver,
    GenerationFailed,
    InconsistentPosition,
    InvalidInput,
)
from deminer.level import LEVELS, Level
from deminer.position import Position

if TYPE_CHECKING:
    from deminer._io.formats import FORMATS, dumps, load, load_all, loads, save
    from deminer._io.replays import Replay, load_replay, load_replays
    from deminer._io.screenshot import Reading, read_screenshot
    from deminer._services.arena import Comparison, Difference, ExternalBot, Standing, compare
    from deminer._services.coach import Review, review
    from deminer._services.study import efficient_move, hint
    from deminer._solver.bots.batch_bot import BatchBot, Positions
    from deminer._solver.calculator import Odds, odds
    from deminer._solver.data_sets import PlayedPositions, play_positions
    from deminer._solver.efficiency import EfficientMove
    from deminer._solver.evaluation import Evaluation, Evaluations, evaluate, evaluate_many
    from deminer._solver.explanation import Explanation, Hint, Step, explain
    from deminer._solver.fewest import ClickCounts, Plan, fewest_clicks, fewest_clicks_many
    from deminer._solver.sampling import sample
    from deminer._solver.simulation import Interrupted, Simulation, simulate
    from deminer._solver.strategy import (
        Move,
        Moves,
        Solution,
        Solutions,
        best_move,
        best_move_many,
        solve,
        solve_many,
    )
    from deminer.game import Game, State

# These load when they are first used, so that a program starts without those that it does not need.
_load_late = lazy_names(
    __name__,
    {
        "_io.formats": "FORMATS dumps load load_all loads save",
        "_io.replays": "Replay load_replay load_replays",
        "_io.screenshot": "Reading read_screenshot",
        "_services.arena": "Comparison Difference ExternalBot Standing compare",
        "_services.coach": "Review review",
        "_services.study": "efficient_move hint",
        "_solver.bots.batch_bot": "BatchBot Positions",
        "_solver.calculator": "Odds odds",
        "_solver.data_sets": "PlayedPositions play_positions",
        "_solver.efficiency": "EfficientMove",
        "_solver.evaluation": "Evaluation Evaluations evaluate evaluate_many",
        "_solver.explanation": "Explanation Hint Step explain",
        "_solver.fewest": "ClickCounts Plan fewest_clicks fewest_clicks_many",
        "_solver.sampling": "sample",
        "_solver.simulation": "Interrupted Simulation simulate",
        "_solver.strategy": "Move Moves Solution Solutions best_move best_move_many solve "
        "solve_many",
        "game": "Game State",
    },
)

analyze = analyse
analyze_many = analyse_many

__all__ = [
    "BACKEND",
    "EXPLODED",
    "FLAG",
    "FORMATS",
    "HIDDEN",
    "LEVELS",
    "Analyses",
    "Analysis",
    "BackendUnavailable",
    "BatchBot",
    "Board",
    "BudgetExceeded",
    "ClickCounts",
    "Comparison",
    "DeminerError",
    "Difference",
    "EfficientMove",
    "Evaluation",
    "Evaluations",
    "Explanation",
    "ExternalBot",
    "Game",
    "GameOver",
    "GenerationFailed",
    "Grade",
    "Hint",
    "InconsistentPosition",
    "Interrupted",
    "InvalidInput",
    "Level",
    "Metrics",
    "Move",
    "Moves",
    "Odds",
    "Plan",
    "PlayedPositions",
    "Position",
    "Positions",
    "Reading",
    "Replay",
    "Review",
    "Simulation",
    "Solution",
    "Solutions",
    "Standing",
    "State",
    "Step",
    "__version__",
    "analyse",
    "analyse_many",
    "analyze",
    "analyze_many",
    "bbbv",
    "best_move",
    "best_move_many",
    "compare",
    "count_neighbors",
    "count_neighbours",
    "daily",
    "dumps",
    "efficient_move",
    "evaluate",
    "evaluate_many",
    "explain",
    "fewest_clicks",
    "fewest_clicks_many",
    "generate",
    "generate_many",
    "get_include",
    "grade",
    "hint",
    "is_no_guess",
    "load",
    "load_all",
    "load_replay",
    "load_replays",
    "loads",
    "odds",
    "outcomes",
    "outcomes_many",
    "play_positions",
    "read_screenshot",
    "review",
    "sample",
    "save",
    "simulate",
    "solve",
    "solve_many",
    "update_board",
]


def get_include() -> str:
    """The folder of `deminer.h`, for a C compiler's include path."""
    return str(Path(__file__).parent / "_kernel" / "include")


def _draw_in_notebook(thing: Any, kind: Literal["svg", "png"]) -> str | bytes | None:
    from deminer._io.render import notebook

    return notebook.draw(thing, kind)


Displayable._draw = _draw_in_notebook

if not TYPE_CHECKING:  # A type checker would take any misspelt name for a module.

    def __getattr__(name: str) -> object:
        """`deminer.render`, `deminer.gym` and the like load when they are first used."""
        module, is_public = f"{__name__}.{name}", name.isidentifier() and name[0] != "_"
        if is_public and name not in __all__ and importlib.util.find_spec(module):
            return importlib.import_module(module)
        return _load_late(name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
