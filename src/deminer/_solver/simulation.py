"""Plays many random games, and reports the win rate."""

import math
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from contextlib import closing
from dataclasses import KW_ONLY, dataclass
from functools import partial
from typing import Any, Final, Generic, NamedTuple, TypeVar, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from deminer._boards.generation import Recipe, as_index
from deminer._kernel.checks import MAX_SOLVER_CELLS, as_int, as_mask, check_size
from deminer._kernel.cluster import Progress, WorkerPool
from deminer._kernel.types import Cell, Mask, Start
from deminer._kernel.version import __version__
from deminer._solver.bots.batch_bot import name_of
from deminer._solver.bots.bot_games import Finished
from deminer._solver.bots.referee import Bot
from deminer._solver.efficiency import Goal, as_goal, check_efficient_play, play_efficiently
from deminer._solver.strategy import (
    Strategy,
    as_strategy,
    check_boards,
    play_boards,
    share_out,
    standard_first_click,
)
from deminer.board import Board
from deminer.errors import InvalidInput
from deminer.level import Level, LevelLike, check_playable

Z_95: Final = 1.959963984540054

_UNITS: Final = 2**44  # in an efficiency of 1: sums of integers do not depend on the parts of a run
_SLOWER_FOR_EFFICIENCY: Final = 16  # so its parts are that much smaller

Result = TypeVar("Result")


@dataclass(frozen=True, slots=True, eq=False)
class Simulation:
    """The result of many games, and all that is needed to play them again.

    A forced loss is one to an unavoidable 50/50, and `forced_loss_rate` is a share of all games.
    The arrays are there with `record`. `seed` is None for a contest on the user's own boards.
    With the goal "efficiency", `efficiency` is the mean 3BV per click of the games that were won.
    It is None without a win, and its 95% interval is None without two.
    """

    level: Level
    games: int
    wins: int
    win_rate: float
    interval: tuple[float, float]
    games_per_second: float
    strategy: str
    start: Start
    first_click: Cell
    no_guess: bool
    seed: int | Any  # Any stands for None, so that only those who give boards must check
    index: int
    version: str
    won: NDArray[np.bool_] | None
    guesses_per_game: float
    forced_loss_rate: float
    guess_counts: NDArray[np.int32] | None
    forced_losses: NDArray[np.bool_] | None
    _: KW_ONLY
    goal: Goal = "win"
    efficiency: float | None = None
    efficiency_interval: tuple[float, float] | None = None


class Tally(NamedTuple):
    """A run's totals so far. It is replaced whole, so Ctrl-C cannot leave it half updated."""

    games: int = 0
    wins: int = 0
    guesses: int = 0
    forced_losses: int = 0
    speed: float = 0
    efficiencies: int = 0  # the sum over the wins, in _UNITS
    squares: int = 0  # and that of their squares

    def plus(self, part: Finished, seconds: float, efficiencies: Sequence[float] = ()) -> "Tally":
        games = self.games + len(part.endings)
        units = [round(efficiency * _UNITS) for efficiency in efficiencies]
        return Tally(
            games,
            self.wins + int(np.count_nonzero(part.won)),
            self.guesses + int(part.guess_counts.sum()),
            self.forced_losses + int(np.count_nonzero(part.forced_losses)),
            games / seconds,
            self.efficiencies + sum(units),
            self.squares + sum(each * each for each in units),
        )

    def efficiency(self) -> tuple[float | None, tuple[float, float] | None]:
        """The mean and its interval, by the normal approximation."""
        wins, total = self.wins, self.efficiencies
        if not total:
            return None, None
        mean = total / (wins * _UNITS)
        if wins == 1:
            return mean, None
        reach = Z_95 * math.sqrt((wins * self.squares - total**2) / (wins - 1)) / (wins * _UNITS)
        return mean, (mean - reach, mean + reach)


class Interrupted(KeyboardInterrupt, Generic[Result]):
    """Ctrl-C during a run. `result` is that of the games that were finished, from the first on."""

    def __init__(self, result: Result) -> None:
        super().__init__()
        self.result = result

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.result,), vars(self)


@dataclass(frozen=True, slots=True)
class Schedule:
    """The boards of a run: game `k` is played on board `index + k` of the recipe.

    With `boards`, it is played on the `k`th of those, and the recipe only states the rules.
    """

    recipe: Recipe
    index: int
    games: int
    boards: Mask | None = None

    @classmethod
    def of(
        cls,
        level: LevelLike,
        games: int,
        start: Start | None,
        first_click: Cell | None,
        no_guess: bool,
        seed: int | None,
        index: int,
    ) -> "Schedule":
        recipe = Recipe.of(level, start=start, no_guess=no_guess, seed=seed)
        check_size(*recipe.level.shape, MAX_SOLVER_CELLS)
        check_playable(recipe.level)
        if first_click is None:
            first_click = standard_first_click(recipe.level, recipe.start)
        games = as_int(games, "games", 1, 2**62)
        return cls(recipe.at(first_click), as_index(index, games), games)

    @classmethod
    def on(cls, boards: ArrayLike | Sequence[Board], first_click: Cell | None) -> "Schedule":
        """For a stack of masks, or for `Board`s, which may bring their own first click."""
        if isinstance(boards, Iterator | list | tuple):
            boards = listed = list(boards)
            if not listed:
                raise InvalidInput("there are no boards to play on")
            if all(isinstance(board, Board) for board in listed):
                boards, first_click = _unpack(cast(Sequence[Board], listed), first_click)
        masks = as_mask(cast(ArrayLike, boards), (3,), MAX_SOLVER_CELLS).copy()
        if not len(masks):
            raise InvalidInput("there are no boards to play on")
        check_boards(masks, None, 0)
        click = (0, 0) if first_click is None else first_click
        return cls(Recipe.of(Board(masks[0]).level, click, start="any"), 0, len(masks), masks)

    def following(self, done: int, games: int) -> "Schedule":
        """The `games` games that follow the first `done`."""
        boards = None if self.boards is None else self.boards[done : done + games]
        return Schedule(self.recipe, self.index + done, games, boards)

    def masks(self, part: range) -> Mask:
        if self.boards is not None:
            return self.boards[part.start : part.stop]
        masks = np.empty((len(part), *self.recipe.level.shape), np.bool_)
        self.recipe.fill(masks, self.index + part.start)
        return masks

    def report(
        self, strategy: str, tally: Tally, kept: Finished | None, goal: Goal = "win"
    ) -> Simulation:
        """The result of the first games, which `kept` may hold one by one."""
        games, wins, guesses, forced_losses, speed, *_ = tally
        efficiency, efficiency_interval = tally.efficiency()
        return Simulation(
            level=self.recipe.level,
            games=games,
            wins=wins,
            win_rate=wins / games,
            interval=wilson_interval(wins, games),
            games_per_second=speed,
            strategy=strategy,
            start=self.recipe.start,
            first_click=self.recipe.first_click,
            no_guess=self.recipe.no_guess,
            seed=self.recipe.seed if self.boards is None else None,
            index=self.index,
            version=__version__,
            won=None if kept is None else kept.won[:games],
            guesses_per_game=guesses / games,
            forced_loss_rate=forced_losses / games,
            guess_counts=None if kept is None else kept.guess_counts[:games],
            forced_losses=None if kept is None else kept.forced_losses[:games],
            goal=goal,
            efficiency=efficiency,
            efficiency_interval=efficiency_interval,
        )


def _unpack(boards: Sequence[Board], first_click: Cell | None) -> tuple[list[Mask], Cell | None]:
    if len({board.level.shape for board in boards}) > 1:
        raise InvalidInput("the boards must all be of one size")
    clicks = list({board.first_click for board in boards}) if first_click is None else [first_click]
    if len(clicks) > 1:
        raise InvalidInput("the boards have different first clicks: give one for them all")
    return [board.mask for board in boards], clicks[0]


def simulate(
    level: LevelLike,
    games: int,
    *,
    strategy: Strategy | Bot | None = None,
    goal: Goal = "win",
    start: Start | None = None,
    first_click: Cell | None = None,
    no_guess: bool = False,
    seed: int | None = None,
    index: int = 0,
    threads: int | None = None,
    executor: Executor | Any | None = None,
    progress: Progress | None = None,
    record: bool = False,
) -> Simulation:
    """Play boards `index`, `index + 1`, ... of a seed. `interval` is the 95% Wilson interval.

    `strategy` may be a `BatchBot`, or a function from a `Position` to a cell or a list of cells.
    It is called on this thread, unless `executor`, an `Executor` or a Dask client, plays the games.
    `progress(done, total)` is called now and then. With `record`, `won` tells each game's result.
    With the goal "efficiency" the same games are won, by `efficient_move`'s clicks.
    """
    schedule = Schedule.of(level, games, start, first_click, no_guess, seed, index)
    workers = WorkerPool.of(threads, executor, progress)
    player = strategy if callable(strategy) else as_strategy(strategy)
    name, (workers, most) = name_of(player), share_out(player, schedule.recipe.level.cells, workers)
    if (goal := as_goal(goal)) == "efficiency":
        check_efficient_play(schedule.recipe.level, player)
        most = max(most // _SLOWER_FOR_EFFICIENCY, 1)

    work = partial(play_for, goal, schedule, player)
    kept, tally = Finished.empty(schedule.games) if record else None, Tally()
    began = time.perf_counter()
    try:
        with closing(workers.run(work, schedule.games, most)) as results:
            for part, (finished, efficiencies) in results:
                if kept is not None:
                    rows = slice(part.start, part.stop)
                    kept.endings[rows], kept.guess_counts[rows] = finished
                tally = tally.plus(finished, time.perf_counter() - began, efficiencies)
    except KeyboardInterrupt:
        if not tally.games:
            raise
        raise Interrupted(schedule.report(name, tally, kept, goal)) from None
    return schedule.report(name, tally, kept, goal)


def wilson_interval(wins: int, games: int) -> tuple[float, float]:
    centre = (wins + Z_95**2 / 2) / (games + Z_95**2)
    reach = Z_95 * math.sqrt(wins * (games - wins) / games + Z_95**2 / 4) / (games + Z_95**2)
    return (centre - reach if wins else 0.0), (centre + reach if wins < games else 1.0)


def play_for(
    goal: Goal, schedule: Schedule, strategy: Strategy | Bot, part: range
) -> tuple[Finished, list[float]]:
    """The games, and if that is the goal the efficiency of each win."""
    if goal == "win" or callable(strategy):
        return play_strategy(schedule, strategy, part), []
    return play_efficiently(schedule.masks(part), schedule.recipe.first_click, strategy)


def play_strategy(schedule: Schedule, strategy: Strategy | Bot, part: range) -> Finished:
    return play_boards(schedule.masks(part), schedule.recipe.first_click, strategy)
