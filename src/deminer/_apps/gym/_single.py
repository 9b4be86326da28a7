"""One game at a time."""

from typing import Any, Unpack

import gymnasium
import numpy as np
from numpy.typing import NDArray

from deminer._apps.gym._games import Games
from deminer._apps.gym._reset import as_options
from deminer._apps.gym._settings import METADATA, EnvOptions, Settings
from deminer._kernel.batch import Event
from deminer._kernel.checks import as_int, as_seed
from deminer._kernel.types import HIDDEN
from deminer.errors import GameOver
from deminer.level import Level, LevelLike
from deminer.position import Position


class GameView:
    """One of many games: all of an environment but `reset` and `step`."""

    metadata = METADATA
    spec: Any = None

    def __init__(self, games: Games, game: int) -> None:
        self._games, self._game = games, game
        self.render_mode: str | None = games.settings.render_mode
        self.action_space = games.settings.action_space
        self.observation_space = games.settings.observation_space

    @property
    def level(self) -> Level:
        """The level that a reset deals. Setting it leaves the present episode as it is."""
        return self._games.level(self._game)

    @level.setter
    def level(self, level: LevelLike) -> None:
        self._games.set_level(np.array([self._game]), self._games.settings.as_level(level))

    @property
    def position(self) -> Position:
        """What the agent sees, without padding, as the solver and the bots take it."""
        return self._games.position(self._game)

    def action_masks(self) -> NDArray[np.bool_]:
        """True for each action whose cell is covered."""
        self._games.require_start()
        return np.equal(self._games.batch.cells[self._game : self._game + 1].ravel(), HIDDEN)

    def render(self) -> Any:
        return None if self.render_mode is None else self._games.settings.draw(self.position)


class MinesweeperEnv(GameView, gymnasium.Env[NDArray[Any], int]):
    """An action is `row * width + col`, and the mines are placed at the first click.

    Episode `k` after `reset(seed=s)` is played on `generate(level, click, seed=s, index=k)`.
    `start`, `no_guess` and `logic` are those of `generate`.
    `observation` is "cells", "one-hot" or "planes", to which `probabilities` adds one.
    `reset` makes a `first_click` itself, and passes over the boards that this decides.
    With `guesses_only`, the cells that are certainly safe open by themselves.
    `pad_to=(height, width)` gives every level one shape, which is then the width of an action.
    `rewards` replaces any of the defaults for "win", "loss", "progress" and "wasted".
    """

    def __init__(self, level: LevelLike = "beginner", **options: Unpack[EnvOptions]) -> None:
        super().__init__(Games(Settings(level, **options), 1), 0)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[NDArray[Any], dict[str, Any]]:
        """`options` may give a `"level"` for all episodes from here, and a `"board"` for one."""
        games = self._games
        wanted = as_options(options, games.settings)
        if seed is not None or not games.started:
            seed = as_seed(seed)
            super().reset(seed=seed)
        games.reset(games.indices, [seed], wanted)
        return self._report(begun=True)

    def step(self, action: int) -> tuple[NDArray[Any], float, bool, bool, dict[str, Any]]:
        games, batch = self._games, self._games.batch
        if batch.over[0]:
            games.require_start()
            raise GameOver("the episode is over: call reset")
        games.step(np.array([as_int(action, "action", 0, games.settings.actions - 1)], np.int64))
        event, over = batch.events.item(), batch.over.item()
        terminated = event >= Event.WIN
        observation, info = self._report(begun=False)
        if over:
            info["is_success"] = event == Event.WIN
        return observation, games.rewards.item(event), terminated, over and not terminated, info

    def _report(self, *, begun: bool) -> tuple[NDArray[Any], dict[str, Any]]:
        games = self._games
        covered = np.empty((1, games.settings.actions), np.int8)
        observations = games.observe(np.empty_like(games.batch.cells), covered)
        info = {"action_mask": covered[0]}
        for name, values in games.extras(begun).items():
            info[name] = values.item()
        return observations[0], info
