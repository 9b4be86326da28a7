"""The positions that arise in play, with the click that was made in each."""

from concurrent.futures import Executor
from contextlib import closing
from dataclasses import KW_ONLY, dataclass
from functools import partial
from typing import Any, Final

import numpy as np
from numpy.typing import NDArray

from deminer._kernel import backend
from deminer._kernel.checks import as_bool
from deminer._kernel.cluster import Progress, WorkerPool
from deminer._kernel.steps import GameResult
from deminer._kernel.types import Cell, Cells, Mask, Start
from deminer._solver.bots.batch_bot import BatchBot, name_of
from deminer._solver.bots.recording import Recorded, record_bot
from deminer._solver.bots.referee import Bot
from deminer._solver.effort import EFFORTS, make_player
from deminer._solver.simulation import Interrupted, Schedule
from deminer._solver.strategy import Strategy, as_strategy, share_out
from deminer.errors import InvalidInput
from deminer.level import Level, LevelLike

# All the positions of one game take up to the square of its cells in bytes.
MAX_CELLS_FOR_EVERY_CLICK: Final = 1 << 16

_USUAL_GUESSES: Final = 4  # in a game
_CLICK_BYTES: Final = 16


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class PlayedPositions:
    """Positions in the order of play, one to a row, and all that is needed to play them again.

    `cells` is `(n, height, width)`, and `clicks` `(n, 2)`: the cell that was opened next. `games`
    numbers each row's game from 0, as `simulate` does, and `won` tells whether it was won.
    """

    cells: Cells
    clicks: NDArray[np.int64]
    games: NDArray[np.int64]
    won: NDArray[np.bool_]
    _: KW_ONLY
    level: Level
    strategy: str
    start: Start
    first_click: Cell
    no_guess: bool
    seed: int
    index: int

    def __len__(self) -> int:
        return len(self.cells)

    def __repr__(self) -> str:
        return f"<PlayedPositions: {len(self):,} of {self.level}, seed {self.seed}>"


@dataclass(slots=True)
class _Columns:
    """The bytes of the arrays of `PlayedPositions`."""

    cells: bytearray
    clicks: bytearray
    games: bytearray
    won: bytearray


def play_positions(
    level: LevelLike,
    games: int,
    *,
    strategy: Strategy | Bot | None = None,
    guesses_only: bool = True,
    start: Start | None = None,
    first_click: Cell | None = None,
    no_guess: bool = False,
    seed: int | None = None,
    index: int = 0,
    threads: int | None = None,
    executor: Executor | Any | None = None,
    progress: Progress | None = None,
) -> PlayedPositions:
    """Play the games that `simulate` would, and keep the position before each guess.

    Without `guesses_only`, keep that before each of `solve`'s moves after the first.
    """
    schedule = Schedule.of(level, games, start, first_click, no_guess, seed, index)
    level, guesses_only = schedule.recipe.level, as_bool(guesses_only, "guesses_only")
    if not guesses_only and level.cells > MAX_CELLS_FOR_EVERY_CLICK:
        raise InvalidInput(
            f"{level.width}x{level.height} is past the limit of {MAX_CELLS_FOR_EVERY_CLICK:,} "
            "cells for keeping the position before every click: keep the guesses only"
        )
    player = strategy if callable(strategy) else as_strategy(strategy)
    workers, most = share_out(player, level.cells, WorkerPool.of(threads, executor, progress))
    work = partial(record_games, schedule, player, guesses_only)
    game_bytes = level.cells * (_USUAL_GUESSES if guesses_only else _CLICK_BYTES // 2)
    if isinstance(player, BatchBot):  # Smaller parts would leave its batches part empty.
        game_bytes = 1

    columns = _Columns(bytearray(), bytearray(), bytearray(), bytearray())
    try:
        with closing(workers.run(work, schedule.games, most, game_bytes)) as results:
            for part, (recorded, masks) in results:
                _extend(columns, part, recorded, masks, schedule.recipe.first_click)
    except KeyboardInterrupt:
        if not columns.won:
            raise
        raise Interrupted(_report(schedule, name_of(player), columns)) from None
    return _report(schedule, name_of(player), columns)


def _extend(
    columns: _Columns, part: range, recorded: Recorded, masks: Mask | None, first_click: Cell
) -> None:
    """They grow in place, where joining the parts at the end would hold everything twice."""
    if masks is not None:
        moves = np.frombuffer(recorded.clicks, np.int64).reshape(-1, 2)
        backend.play.add_positions(
            columns.cells, masks.view(np.uint8), first_click, moves, recorded.counts
        )
    elif not columns.cells and isinstance(recorded.cells, bytearray):
        columns.cells = recorded.cells
    else:
        columns.cells += recorded.cells
    columns.clicks += recorded.clicks
    columns.games += np.arange(part.start, part.stop, dtype=np.int64).repeat(recorded.counts).data
    columns.won += recorded.won.repeat(recorded.counts).data


def _report(schedule: Schedule, strategy: str, columns: _Columns) -> PlayedPositions:
    recipe, count = schedule.recipe, len(columns.won)  # It grows last, so the others are as long.
    return PlayedPositions(
        np.ndarray((count, *recipe.level.shape), np.int8, columns.cells),
        np.ndarray((count, 2), np.int64, columns.clicks),
        np.ndarray(count, np.int64, columns.games),
        np.ndarray(count, np.bool_, columns.won),
        level=recipe.level,
        strategy=strategy,
        start=recipe.start,
        first_click=recipe.first_click,
        no_guess=recipe.no_guess,
        seed=recipe.seed,
        index=schedule.index,
    )


def record_games(
    schedule: Schedule, strategy: Strategy | Bot, guesses_only: bool, part: range
) -> tuple[Recorded, Mask | None]:
    """The masks stand in for the positions of every click, which are written only in the result."""
    masks, first_click = schedule.masks(part), schedule.recipe.first_click
    if callable(strategy):
        recorded = record_bot(strategy, masks, first_click, guesses_only)
    else:
        endings, counts = np.empty(len(part), np.uint8), np.empty(len(part), np.int32)
        player = make_player(schedule.recipe.level.shape, EFFORTS.get(strategy))
        cells, clicks = player.record_many(
            masks.view(np.uint8), first_click, guesses_only, endings, counts
        )
        recorded = Recorded(cells, clicks, counts, endings == GameResult.WON.value)
    return recorded, None if guesses_only else masks
