"""Plays many random games, and reports the win rate."""

import math
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from typing import Final

import numpy as np
from numpy.typing import NDArray

from deminer._checks import MAX_SOLVER_CELLS, as_int, check_size, show
from deminer._driver import as_threads, run_on_threads
from deminer._types import Cell, Start
from deminer._version import __version__
from deminer.errors import InvalidInput
from deminer.generation import Recipe, as_index
from deminer.level import Level, LevelLike
from deminer.strategy import (
    Strategy,
    as_strategy,
    check_playable,
    games_per_part,
    play_boards,
    standard_first_click,
)

Z_95: Final = 1.959963984540054


@dataclass(frozen=True, slots=True, eq=False)
class Simulation:
    """The result of many games, and all that is needed to play them again."""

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
    seed: int
    index: int
    version: str
    won: NDArray[np.bool_] | None


def simulate(
    level: LevelLike,
    games: int,
    *,
    strategy: Strategy | None = None,
    start: Start | None = None,
    first_click: Cell | None = None,
    no_guess: bool = False,
    seed: int | None = None,
    index: int = 0,
    threads: int | None = None,
    progress: Callable[[int, int], object] | None = None,
    record: bool = False,
) -> Simulation:
    """Play boards `index`, `index + 1`, ... of a seed. `interval` is the 95% Wilson interval.

    `progress(done, total)` is called now and then. With `record`, `won` tells each game's result.
    """
    recipe = Recipe.of(level, start=start, no_guess=no_guess, seed=seed)
    check_size(*recipe.level.shape, MAX_SOLVER_CELLS)
    check_playable(recipe.level)
    if first_click is None:
        first_click = standard_first_click(recipe.level, recipe.start)
    recipe = recipe.at(first_click)
    games = as_int(games, "games", 1, 2**62)
    index = as_index(index, games)
    name = as_strategy(strategy)
    if progress is not None and not callable(progress):
        raise InvalidInput(f"progress must be a function, not {show(progress)}")

    won = np.empty(games, np.bool_) if record else None
    wins, began = 0, time.perf_counter()
    work = partial(_play_part, recipe, name, index)
    most = games_per_part(recipe.level.cells, name)
    with closing(run_on_threads(work, games, as_threads(threads), most)) as results:
        for part, part_won in results:
            wins += int(np.count_nonzero(part_won))
            if won is not None:
                won[part.start : part.stop] = part_won
            if progress is not None:
                progress(part.stop, games)
    return Simulation(
        level=recipe.level,
        games=games,
        wins=wins,
        win_rate=wins / games,
        interval=wilson_interval(wins, games),
        games_per_second=games / (time.perf_counter() - began),
        strategy=name,
        start=recipe.start,
        first_click=recipe.first_click,
        no_guess=recipe.no_guess,
        seed=recipe.seed,
        index=index,
        version=__version__,
        won=won,
    )


def wilson_interval(wins: int, games: int) -> tuple[float, float]:
    centre = (wins + Z_95**2 / 2) / (games + Z_95**2)
    reach = Z_95 * math.sqrt(wins * (games - wins) / games + Z_95**2 / 4) / (games + Z_95**2)
    return (centre - reach if wins else 0.0), (centre + reach if wins < games else 1.0)


def _play_part(recipe: Recipe, strategy: Strategy, index: int, part: range) -> NDArray[np.bool_]:
    masks = np.empty((len(part), *recipe.level.shape), np.bool_)
    recipe.fill(masks, index + part.start)
    return play_boards(masks, recipe.first_click, strategy).won
