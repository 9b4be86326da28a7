"""One game at a time."""

from collections.abc import Mapping
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from deminer._apps.gym._games import Games
from deminer._apps.gym._observation import Observation
from deminer._apps.gym._reset import as_options
from deminer._apps.gym._rules import METADATA, FirstClick, RenderMode, Rules
from deminer._kernel.batch import Event
from deminer._kernel.checks import as_int, as_seed
from deminer._kernel.types import Logic, Start
from deminer.errors import GameOver
from deminer.level import Level, LevelLike
from deminer.position import Position


class MinesweeperEnv(gymnasium.Env[NDArray[Any], int]):
    """An action is `row * width + col`, and the mines are placed at the first click.

    Episode `k` after `reset(seed=s)` is played on `generate(level, click, seed=s, index=k)`.
    `reset` makes a `first_click` itself, and passes over the boards that this decides.
    With `guesses_only`, the cells that are certainly safe open by themselves.
    `pad_to=(height, width)` gives every level one shape, which is then the width of an action.
    `rewards` replaces any of the defaults for "win", "loss", "progress" and "wasted".
    """

    metadata = METADATA

    def __init__(
        self,
        level: LevelLike = "beginner",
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
        rules = Rules(
            level,
            start=start,
            no_guess=no_guess,
            logic=logic,
            first_click=first_click,
            guesses_only=guesses_only,
            observation=observation,
            probabilities=probabilities,
            pad_to=pad_to,
            rewards=rewards,
            render_mode=render_mode,
        )
        self._games = Games(rules, 1)
        self.render_mode = render_mode
        self.action_space = rules.action_space()
        self.observation_space = rules.observer.space()

    @property
    def level(self) -> Level:
        """The level that a reset deals. Setting it leaves the present episode as it is."""
        return self._games.level(0)

    @level.setter
    def level(self, level: LevelLike) -> None:
        self._games.set_level(self._games.everyone, self._games.rules.as_level(level))

    @property
    def position(self) -> Position:
        """What the agent sees, without padding, as the solver and the bots take it."""
        return self._games.position(0)

    def action_masks(self) -> NDArray[np.bool_]:
        """True for each action whose cell is covered."""
        return self._games.action_masks(0)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[NDArray[Any], dict[str, Any]]:
        """`options` may give a `"level"` for all episodes from here, and a `"board"` for one."""
        games = self._games
        wanted = as_options(options, games.rules)
        if seed is not None or not games.started:
            seed = as_seed(seed)
            super().reset(seed=seed)
        games.reset(games.everyone, [seed], wanted)
        return self._report(begun=True)

    def step(self, action: int) -> tuple[NDArray[Any], float, bool, bool, dict[str, Any]]:
        games, batch = self._games, self._games.batch
        if batch.over[0]:
            games.require_start()
            raise GameOver("the episode is over: call reset")
        games.step(np.array([as_int(action, "action", 0, games.rules.actions - 1)], np.int64))
        event, over = batch.events.item(), batch.over.item()
        terminated = event >= Event.WIN
        observation, info = self._report(begun=False)
        if over:
            info["is_success"] = event == Event.WIN
        return observation, games.rewards.item(event), terminated, over and not terminated, info

    def render(self) -> Any:
        return None if self.render_mode is None else self._games.rules.draw(self.position)

    def _report(self, *, begun: bool) -> tuple[NDArray[Any], dict[str, Any]]:
        games = self._games
        covered = np.empty((1, games.rules.actions), np.int8)
        observations = games.observe(np.empty_like(games.batch.cells), covered)
        info = {"action_mask": covered[0]}
        for name, values in games.notes(begun).items():
            info[name] = values.item()
        return observations[0], info
