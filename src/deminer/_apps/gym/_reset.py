"""The options of a reset: a new level, or a given start."""

import warnings
from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

import numpy as np

from deminer._apps.gym._settings import Settings
from deminer._kernel import backend
from deminer._kernel.batch import Batch, Event
from deminer._kernel.checks import show
from deminer._kernel.types import FLAG, HIDDEN, Cells
from deminer.board import Board
from deminer.errors import InvalidInput
from deminer.game import Game
from deminer.level import Level
from deminer.position import Position


class GivenStart(NamedTuple):
    """A board, and the cells that an episode on it starts from."""

    board: Board
    cells: Cells


class ResetOptions(NamedTuple):
    level: Level | None = None
    given: GivenStart | None = None


def as_options(options: object, settings: Settings, also: Collection[str] = ()) -> ResetOptions:
    """`also` names the options that the caller reads for itself."""
    if options is None:
        return ResetOptions()
    if not isinstance(options, Mapping):
        raise InvalidInput(f"options must be a dict, not {show(options)}")
    known = ["level", "board", *also]
    for name in options:
        if name not in known:
            message = f"reset ignores the option {show(name)}: it knows {', '.join(known)}"
            warnings.warn(message, stacklevel=3)
    level, board = options.get("level"), options.get("board")
    return ResetOptions(
        None if level is None else settings.as_level(level),
        None if board is None else _as_given(board, settings),
    )


def _as_given(start: Any, settings: Settings) -> GivenStart:
    if isinstance(start, str | Position):
        raise InvalidInput(f"the board must be a Board, a mask or a Game, not {show(start)}")
    if not isinstance(start, Game | Board):
        start = Board(start)
    settings.check_shape(start.level)
    if isinstance(start, Board):
        start = Game(start, start.first_click or settings.first_click_on(start.level))
    if start.board is None:
        raise InvalidInput("the game has no mines yet: make its first click, or give its level")
    if start.over:
        raise InvalidInput(f"the given board leaves no move to make: it starts {start.state}")
    given = GivenStart(start.board, np.where(start.cells == FLAG, np.int8(HIDDEN), start.cells))
    return _with_safe_cells_open(given) if settings.guesses_only else given


def _with_safe_cells_open(given: GivenStart) -> GivenStart:
    board, cells = given
    if cells.max() == HIDDEN:
        return given
    trial = Batch(1, *board.level.shape, cells.size)
    trial.take_up(0, cells, board.mask, board.numbers)
    trial.events[0] = Event.PROGRESS
    backend.vector.Stepper(trial).open_safe()
    if trial.over[0]:
        raise InvalidInput("the given board leaves no move to make: it is won without a guess")
    return GivenStart(board, trial.cells[0])
