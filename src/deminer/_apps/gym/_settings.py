"""The options that every form of the environment takes."""

import sys
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from typing import Any, Final, Literal, TypeAlias, TypedDict, get_args

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from deminer._apps.gym._observation import Observation, Observer
from deminer._boards.generation import Recipe
from deminer._io import render
from deminer._kernel.checks import MAX_SOLVER_CELLS, as_bool, as_choice, as_int, check_size, show
from deminer._kernel.extras import require
from deminer._kernel.types import HIDDEN, Cell, Logic, Start
from deminer._solver.strategy import standard_first_click
from deminer.errors import InvalidInput
from deminer.level import Level, LevelLike, check_playable
from deminer.position import Position

FirstClick: TypeAlias = Cell | Literal["standard"]
RenderMode: TypeAlias = Literal["ansi", "rgb_array"]
Rendering: TypeAlias = str | NDArray[np.uint8]

METADATA: Final = {"render_modes": list(get_args(RenderMode)), "render_fps": 4}
REWARDS: Final = {"win": 1.0, "loss": -1.0, "progress": 0.1, "wasted": -0.1}


class EnvOptions(TypedDict, total=False):
    """The keywords of `Settings`, which each form passes on."""

    start: Start | None
    no_guess: bool
    logic: Logic
    first_click: FirstClick | None
    guesses_only: bool
    observation: Observation
    probabilities: bool
    pad_to: tuple[int, int] | None
    rewards: Mapping[str, float] | None
    render_mode: RenderMode | None


class Settings:
    """The checked options of an environment."""

    def __init__(
        self,
        level: LevelLike,
        *,
        start: Start | None = None,
        no_guess: bool = False,
        logic: Logic = "full",
        first_click: FirstClick | None = None,
        guesses_only: bool = False,
        observation: Observation = "cells",
        probabilities: bool = False,
        pad_to: tuple[int, int] | None = None,
        rewards: Mapping[str, float] | None = None,
        render_mode: RenderMode | None = None,
    ) -> None:
        self.recipe = Recipe.of(level, start=start, no_guess=no_guess, logic=logic, seed=0)
        self.grid = self.recipe.level.shape if pad_to is None else as_shape(pad_to, "pad_to")
        check_size(*self.grid, MAX_SOLVER_CELLS)
        self.actions = self.grid[0] * self.grid[1]
        self.observer = Observer(
            as_choice(observation, "observation", get_args(Observation)),
            self.grid,
            pad_to is not None,
            as_bool(probabilities, "probabilities"),
        )
        if probabilities and observation != "planes":
            raise InvalidInput("probabilities=True adds a plane, so it needs observation='planes'")
        self.guesses_only = as_bool(guesses_only, "guesses_only")
        if guesses_only and no_guess:
            raise InvalidInput("guesses_only leaves no move to make on a no_guess board")
        if isinstance(first_click, str) and first_click != "standard":
            raise InvalidInput(f"first_click must be a cell or 'standard', not {show(first_click)}")
        if first_click is not None and not isinstance(first_click, str):
            first_click = self.recipe.at(first_click).first_click
        self.first_click = first_click
        self.level = self.as_level(level)
        self.rewards = _as_rewards(rewards)
        if render_mode is not None:
            as_choice(render_mode, "render_mode", get_args(RenderMode))
        if render_mode == "rgb_array":
            require("PIL", "png", "Drawing pixels")
        self.render_mode = render_mode
        self.action_space: spaces.Space[Any] = spaces.Discrete(self.actions)
        self.observation_space = self.observer.space()

    def as_level(self, level: LevelLike) -> Level:
        """A level that can be dealt with these settings."""
        level = Level.parse(level)
        self.check_shape(level)
        check_playable(level)
        # An agent may start anywhere, and the centre leaves the mines the least room.
        click = self.first_click_on(level) or (level.height // 2, level.width // 2)
        replace(self.recipe, level=level).at(click)
        return level

    def check_shape(self, level: Level) -> None:
        height, width = self.grid
        if not self.observer.padded and level.shape != self.grid:
            raise InvalidInput(
                f"{level} has the shape {level.shape}, and this environment {self.grid}: "
                "make it with pad_to=(height, width) to play levels of several shapes"
            )
        if level.height > height or level.width > width:
            raise InvalidInput(
                f"{level} has the shape {level.shape}, which does not fit in pad_to={self.grid}"
            )

    def first_click_on(self, level: Level) -> Cell | None:
        if isinstance(self.first_click, str):
            return standard_first_click(level, self.recipe.start)
        return self.first_click

    def draw(self, position: Position) -> Rendering:
        """Pictures are padded as observations are, since the frames of a video have one size."""
        if self.render_mode == "ansi":
            return render.text(position)
        if position.level.shape == self.grid:
            return render.rgb(position)
        side = _cell_size(self.grid)
        picture = render.rgb(position, cell_size=side)
        frame = np.zeros((self.grid[0] * side, self.grid[1] * side, 3), np.uint8)
        frame[: picture.shape[0], : picture.shape[1]] = picture
        return frame


@cache
def _cell_size(grid: tuple[int, int]) -> int:
    return len(render.rgb(Position(np.full(grid, HIDDEN), 0))) // grid[0]


def as_shape(shape: Any, name: str) -> tuple[int, int]:
    try:
        height, width = shape
    except (TypeError, ValueError):
        raise InvalidInput(f"{name} must be a (height, width) pair, not {show(shape)}") from None
    return as_int(height, f"the height of {name}", 1), as_int(width, f"the width of {name}", 1)


def _as_rewards(rewards: object) -> dict[str, float]:
    if rewards is None:
        rewards = {}
    if not isinstance(rewards, Mapping):
        raise InvalidInput(f"rewards must be a dict, not {show(rewards)}")
    for name, value in rewards.items():
        as_choice(name, "a reward's name", list(REWARDS))
        number = value.item() if isinstance(value, np.generic) else value
        if not (isinstance(number, int | float) and abs(number) <= sys.float_info.max):
            raise InvalidInput(f"the {name} reward must be a finite number, not {show(value)}")
    return {name: float(rewards.get(name, default)) for name, default in REWARDS.items()}
