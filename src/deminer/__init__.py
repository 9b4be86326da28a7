"""A fast, strong Minesweeper engine."""

from deminer._backend import BACKEND
from deminer._types import EXPLODED, FLAG, HIDDEN
from deminer._version import __version__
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

__all__ = [
    "BACKEND",
    "EXPLODED",
    "FLAG",
    "HIDDEN",
    "LEVELS",
    "BackendUnavailable",
    "Board",
    "BudgetExceeded",
    "DeminerError",
    "GameOver",
    "GenerationFailed",
    "InconsistentPosition",
    "InvalidInput",
    "Level",
    "Metrics",
    "Position",
    "__version__",
]
