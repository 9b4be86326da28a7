"""The positions that arise in play, with the click that was made in each."""

from concurrent.futures import Executor
from contextlib import closing
from dataclasses import KW_ONLY, dataclass
from functools import partial
from typing import Any, Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from deminer._kernel.checks import as_bool
from deminer._kernel.cluster import Progress, WorkerPool
from deminer._kernel.steps import GameResult
from deminer._kernel.types import Cell, Cells, Mask, Start
from deminer._solver.bots import bot_games
from deminer._solver.bots.batch_bot import name_of
from deminer._solver.bots.referee import Bot
from deminer._solver.effort import EFFORTS, make_player
from deminer._solver.simulation import Interrupted, Schedule
from deminer._solver.strategy import Strategy, as_strategy, share_out
from deminer.board import Board
from deminer.errors import InvalidInput
from deminer.game import Game
from deminer.level import Level, LevelLike

# All the positions of one game take up to the square of its cells in bytes.
MAX_CELLS_FOR_EVERY_CLICK: Final = 1 << 16

_USUAL_GUESSES: Final = 4  # in a game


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


class _Columns(NamedTuple):
    """The bytes of the arrays of `PlayedPositions`."""

    cells: bytes | bytearray
    clicks: bytes | bytearray
    games: bytes | bytearray
    won: bytes | bytearray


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
    game_bytes = level.cells * (_USUAL_GUESSES if guesses_only else level.cells // 2 + 1)

    # These grow in place, where joining the parts at the end would hold everything twice.
    columns = [bytearray() for _ in _Columns._fields]
    try:
        with closing(workers.run(work, schedule.games, most, game_bytes)) as results:
            for _, part in results:
                for column, more in zip(columns, part, strict=True):
                    column += more
    except KeyboardInterrupt:
        if not columns[-1]:
            raise
        raise Interrupted(_report(schedule, name_of(player), _Columns(*columns))) from None
    return _report(schedule, name_of(player), _Columns(*columns))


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
) -> _Columns:
    masks, first_click = schedule.masks(part), schedule.recipe.first_click
    endings, counts = np.empty(len(part), np.uint8), np.empty(len(part), np.int32)
    if callable(strategy):
        cells, clicks = _record_bot(strategy, masks, first_click, guesses_only, endings, counts)
    else:
        player = make_player(schedule.recipe.level.shape, EFFORTS.get(strategy))
        cells, clicks = player.record_many(
            masks.view(np.uint8), first_click, guesses_only, endings, counts
        )
    games = np.arange(part.start, part.stop, dtype=np.int64).repeat(counts)
    won = (endings == GameResult.WON.value).repeat(counts)
    return _Columns(cells, clicks, games.tobytes(), won.tobytes())


def _record_bot(
    bot: Bot,
    masks: Mask,
    first_click: Cell,
    guesses_only: bool,
    endings: NDArray[np.uint8],
    counts: NDArray[np.int32],
) -> tuple[bytes | bytearray, bytes]:
    """As the back ends' `record_many`, from a second play of the bot's moves."""
    positions, clicks = list[bytes](), list[Cell]()
    for number, mask in enumerate(masks):
        won, moves, guesses = bot_games.trace(bot, mask, first_click)
        game, kept = Game(Board(mask), first_click), set(guesses if guesses_only else moves[1:])
        for cell in moves[1:]:
            if cell in kept:
                positions.append(game.cells.tobytes())
                clicks.append(cell)
            game.reveal(*cell)
        endings[number], counts[number] = GameResult.WON if won else GameResult.LOST, len(kept)
    return b"".join(positions), np.array(clicks, np.int64).tobytes()
