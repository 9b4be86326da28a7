"""A bot that answers many positions in one call, and what it is shown."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from typing import Any, Final

import numpy as np
from numpy.typing import ArrayLike, NDArray

from deminer._kernel import backend
from deminer._kernel.checks import MAX_SOLVER_CELLS, as_bool, as_cells, as_int, show
from deminer._kernel.types import Cell, Cells
from deminer._solver.bots.replies import read_moves
from deminer.errors import InconsistentPosition, InvalidInput
from deminer.position import Position

# A game in play takes some 20 bytes a cell, so large boards are played fewer at a time.
_MOST_CELLS_AT_ONCE: Final = 1 << 23


class Positions:
    """A stack of positions with one total of `mines`. `cells` is `int8`, `(n, height, width)`.

    The arrays are the bot's own, to keep or to change.
    """

    __slots__ = ("_chances", "_shown", "_were_read", "cells", "mines")

    def __init__(self, cells: ArrayLike, mines: int) -> None:
        self.cells: Cells = as_cells(cells, (3,), MAX_SOLVER_CELLS)
        self.mines = as_int(mines, "mines", 0, self.cells.shape[1] * self.cells.shape[2])
        self._shown = self.cells.copy()
        self._chances: NDArray[np.float64] | None = None
        self._were_read = False

    @property
    def probabilities(self) -> NDArray[np.float64]:
        """Each cell's chance of a mine, as `analyse` gives it. They are worked out on demand."""
        if self._chances is None:
            self._chances = _analyse(self._shown, self.mines)
        self._were_read = True
        return self._chances

    def __len__(self) -> int:
        return len(self._shown)

    def __repr__(self) -> str:
        count, height, width = self._shown.shape
        return f"<Positions: {count:,} of {width}x{height}/{self.mines}>"


@dataclass(frozen=True, slots=True)
class BatchBot:
    """A bot whose `function` takes `Positions`, up to `size` of them, and gives a move for each.

    The moves are `n` flat indices, or an `(n, 2)` array of cells. With `guesses_only` the engine
    opens every cell that is certainly safe, and asks only where none is left.
    """

    function: Callable[[Positions], Any]
    _: KW_ONLY
    size: int = 1024
    guesses_only: bool = False

    def __post_init__(self) -> None:
        if not callable(self.function):
            raise InvalidInput(f"a BatchBot needs a function, not {show(self.function)}")
        as_bool(self.guesses_only, "guesses_only")
        object.__setattr__(self, "size", as_int(self.size, "size", 1))

    def __call__(self, position: Position) -> Cell | list[Cell]:
        """Play one position, as any other bot does."""
        if not isinstance(position, Position):
            raise InvalidInput(f"expected a Position, not {show(type(position).__name__)}")
        positions = Positions(position.cells[None].copy(), position.level.mines)
        if self.guesses_only and (safe := np.argwhere(positions.probabilities[0] == 0).tolist()):
            return [(row, col) for row, col in safe]
        moves, fouls = read_moves(self.function(positions), 1, position.shape)
        if fouls:
            raise fouls[0]
        return divmod(int(moves[0]), position.shape[1])


def name_of(bot: object) -> str:
    """A strategy's own name, or `module:function` for any kind of bot."""
    if isinstance(bot, str):
        return bot
    bot = bot.function if isinstance(bot, BatchBot) else bot
    named = bot if hasattr(bot, "__qualname__") else type(bot)
    return f"{getattr(named, '__module__', '')}:{getattr(named, '__qualname__', '')}"


def seats_for(bot: BatchBot, cells: int) -> int:
    """How many games of so many cells the bot plays at once."""
    return min(bot.size, max(_MOST_CELLS_AT_ONCE // cells, 1))


def ask(
    function: Callable[[Positions], object],
    cells: Cells,
    mines: int,
    chances: NDArray[np.float64] | None,
) -> tuple[object, bool]:
    """The function's reply, and whether it read the probabilities, which `chances` may supply."""
    positions = Positions(cells, mines)
    positions._chances = chances
    return function(positions), positions._were_read


def _analyse(cells: Cells, mines: int) -> NDArray[np.float64]:
    chances, exact = np.empty(cells.shape), np.empty(len(cells), np.uint8)
    totals, log10_layouts = np.full(len(cells), mines, np.int64), np.empty(len(cells))
    backend.analysis.analyse_stack(cells, totals, chances, exact, log10_layouts)
    if np.isneginf(log10_layouts).any():
        raise InconsistentPosition(f"position {log10_layouts.argmin()}: no layout fits")
    return chances
