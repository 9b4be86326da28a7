"""Many games at a time, stepped together by the back end."""

from collections.abc import Collection
from typing import Any, Unpack

import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from deminer._apps.gym._arguments import as_actions, as_chosen, as_seeds, make_games
from deminer._apps.gym._games import Bools
from deminer._apps.gym._recycler import Views
from deminer._apps.gym._reset import as_options
from deminer._apps.gym._settings import METADATA, EnvOptions, Settings
from deminer._kernel.checks import show
from deminer.errors import GameOver, InvalidInput
from deminer.level import Level, LevelLike
from deminer.position import Position


class MinesweeperVectorEnv(VectorEnv[NDArray[Any], ArrayLike, NDArray[Any]]):
    """Gives what a `SyncVectorEnv` of `MinesweeperEnv`s gives, and takes the options of both.

    By default the step after a game's last ignores its action, and starts the next episode.
    """

    metadata = METADATA | {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self,
        num_envs: int = 1,
        level: LevelLike = "beginner",
        *,
        max_episode_steps: int | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        **options: Unpack[EnvOptions],
    ) -> None:
        settings = Settings(level, **options)
        self.autoreset_mode = as_autoreset_mode(autoreset_mode)
        self.metadata = self.metadata | {"autoreset_mode": self.autoreset_mode}
        self._games = make_games(settings, num_envs, "num_envs", max_episode_steps)
        self._views = Views(self._games)
        self.num_envs = self._games.count
        self.render_mode = settings.render_mode
        self.single_action_space = settings.action_space
        self.single_observation_space = settings.observation_space
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)

    @property
    def level(self) -> Level:
        """The level that a reset deals to the first game. Setting it sets that of every game."""
        return self._games.level(0)

    @level.setter
    def level(self, level: LevelLike) -> None:
        self._games.set_level(self._games.indices, self._games.settings.as_level(level))

    @property
    def positions(self) -> tuple[Position, ...]:
        """What the agent sees of each game, without padding."""
        return tuple(self._games.position(game) for game in range(self.num_envs))

    def action_masks(self) -> Bools:
        """For each game, True for each action whose cell is covered."""
        return self._views.action_masks()

    def reset(
        self,
        *,
        seed: int | Collection[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[NDArray[Any], dict[str, Any]]:
        """Game `i` gets `seed + i`, or `seed[i]`. `options["reset_mask"]` resets only some."""
        games = self._games
        wanted = as_options(options, games.settings, also=["reset_mask"])
        chosen = as_chosen((options or {}).get("reset_mask"), games)
        seeds = as_seeds(seed, games)
        if seeds[0] is not None:
            super().reset(seed=seeds[0])
        games.reset(games.indices[chosen], seeds, wanted)
        observations, covered = self._views.observe()
        extras = {name: values * chosen for name, values in games.extras(chosen).items()}
        return observations, _with_key_masks({"action_mask": covered} | extras, chosen)

    def step(
        self, actions: ArrayLike
    ) -> tuple[NDArray[Any], NDArray[np.float64], Bools, Bools, dict[str, Any]]:
        games = self._games
        clicks, begun = as_actions(actions, games), games.batch.over.copy()
        if len(waiting := begun.nonzero()[0]):
            if self.autoreset_mode is not AutoresetMode.NEXT_STEP:
                raise GameOver(
                    f"the episode of environment {waiting[0]} is over: "
                    "call reset, with options={'reset_mask': ...} to leave the others alone"
                )
            games.restart(waiting)
        games.step(clicks)
        rewards, terminated, truncated, won, over, any_over = games.outcomes()
        info: dict[str, Any] = {"is_success": won, "_is_success": over} if any_over else {}
        if any_over and self.autoreset_mode is AutoresetMode.SAME_STEP:
            info, begun = self._final_info(over, info), over
            games.restart(over.nonzero()[0])
        info |= _with_key_masks(games.extras(begun), games.all_true)
        info["_action_mask"] = games.all_true.copy()
        observations, info["action_mask"] = self._views.observe()
        return observations, rewards, terminated, truncated, info

    def render(self) -> tuple[Any, ...] | None:
        if self.render_mode is None:
            return None
        return tuple(self._games.settings.draw(position) for position in self.positions)

    def _final_info(self, over: Bools, outcomes: dict[str, Any]) -> dict[str, Any]:
        """What the games that have ended would report, if they were not about to be reset."""
        ended = over.nonzero()[0]
        observations, covered = self._games.observe_some(ended)
        final = np.empty(self.num_envs, object)
        final[ended] = np.fromiter(observations, object, len(ended))
        masks = self._views.blank_masks()
        masks[ended] = covered
        extras = {name: values * over for name, values in self._games.extras(False).items()}
        info = _with_key_masks({"action_mask": masks} | extras, over) | outcomes
        return _with_key_masks({"final_obs": final, "final_info": info}, over)


def as_autoreset_mode(mode: object) -> AutoresetMode:
    try:
        return AutoresetMode(mode)
    except ValueError:
        names = ", ".join(repr(each.value) for each in AutoresetMode)
        raise InvalidInput(
            f"autoreset_mode must be an AutoresetMode, or one of {names}, not {show(mode)}"
        ) from None


def _with_key_masks(info: dict[str, Any], games: Bools) -> dict[str, Any]:
    """Add Gymnasium's `_key` beside each key, to say which games it holds for."""
    for name in list(info):
        info[f"_{name}"] = games.copy()
    return info
