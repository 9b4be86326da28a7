"""A fast, strong Minesweeper engine."""

from deminer._backend import BACKEND
from deminer._types import EXPLODED, FLAG, HIDDEN
from deminer._version import __version__
from deminer.analysis import Analyses, Analysis, analyse, analyse_many
from deminer.board import Board, Metrics
from deminer.calculator import Odds, odds
from deminer.errors import (
    BackendUnavailable,
    BudgetExceeded,
    DeminerError,
    GameOver,
    GenerationFailed,
    InconsistentPosition,
    InvalidInput,
)
from deminer.formats import dumps, load, load_all, loads, save
from deminer.game import Game, State
from deminer.generation import generate, generate_many
from deminer.grid import count_neighbors, count_neighbours, update_board
from deminer.level import LEVELS, Level
from deminer.metrics import bbbv
from deminer.position import Position
from deminer.simulation import Simulation, simulate
from deminer.strategy import Move, Solution, Solutions, best_move, solve, solve_many

analyze = analyse
analyze_many = analyse_many

__all__ = [
    "BACKEND",
    "EXPLODED",
    "FLAG",
    "HIDDEN",
    "LEVELS",
    "Analyses",
    "Analysis",
    "BackendUnavailable",
    "Board",
    "BudgetExceeded",
    "DeminerError",
    "Game",
    "GameOver",
    "GenerationFailed",
    "InconsistentPosition",
    "InvalidInput",
    "Level",
    "Metrics",
    "Move",
    "Odds",
    "Position",
    "Simulation",
    "Solution",
    "Solutions",
    "State",
    "__version__",
    "analyse",
    "analyse_many",
    "analyze",
    "analyze_many",
    "bbbv",
    "best_move",
    "count_neighbors",
    "count_neighbours",
    "dumps",
    "generate",
    "generate_many",
    "load",
    "load_all",
    "loads",
    "odds",
    "save",
    "simulate",
    "solve",
    "solve_many",
    "update_board",
]
