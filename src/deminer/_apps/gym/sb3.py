"""The `VecEnv`, which turns the games' arrays into the lists that Stable-Baselines3 reads."""

import time
import warnings
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, NoReturn, TypeAlias

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode
from numpy.typing import NDArray

from deminer._apps.gym._arguments import as_actions, as_seeds, make_games
from deminer._apps.gym._games import Bools, Ints, Outcomes
from deminer._apps.gym._recycler import Views
from deminer._apps.gym._reset import ResetOptions, as_options
from deminer._apps.gym._settings import METADATA, Settings
from deminer._apps.gym._single import GameView
from deminer._apps.gym._vector import as_autoreset_mode
from deminer._kernel.checks import as_int, show
from deminer.errors import GameOver, InvalidInput
from deminer.level import LevelLike

if TYPE_CHECKING:  # mypy would follow the optional library into PyTorch, for half a minute.
    Monitor: Any
    VecEnv: Any
else:
    from stable_baselines3.common.monitor import Monitor
    from stable_baselines3.common.vec_env import VecEnv

Indices: TypeAlias = int | Iterable[int] | None


def make_vec_env(
    level: LevelLike = "beginner", n_envs: int = 1, *, seed: int | None = None, **options: Any
) -> "MinesweeperVecEnv":
    """A `VecEnv` with action masks and episode statistics. Game `i` gets the seed `seed + i`.

    The options are those of `deminer.gym.MinesweeperVectorEnv`.
    """
    envs = MinesweeperVecEnv(level, n_envs, **options)
    envs.action_space.seed(envs.seed(seed)[0])
    return envs


class _Member(GameView, gymnasium.Env[NDArray[Any], int]):
    """What `get_attr`, `set_attr` and `env_method` take for the environment of one game."""

    def reset(self, **options: Any) -> NoReturn:
        raise InvalidInput("the games are reset together: call the VecEnv's set_options and reset")

    def step(self, action: int) -> NoReturn:
        raise InvalidInput("the games are stepped together: call the VecEnv's step")


class MinesweeperVecEnv(VecEnv):  # type: ignore[misc]
    """Gives what a `DummyVecEnv` gives over `MinesweeperEnv`s, each in a `Monitor`.

    But the infos have no `action_mask`: to put it in each would take longer than the games do.
    And there is no real `Monitor` for `env_method` to call: the statistics are in the infos alone.
    """

    def __init__(
        self,
        level: LevelLike = "beginner",
        n_envs: int = 1,
        *,
        max_episode_steps: int | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.SAME_STEP,
        **options: Any,
    ) -> None:
        if as_autoreset_mode(autoreset_mode) is not AutoresetMode.SAME_STEP:
            raise InvalidInput("a VecEnv's autoreset_mode is always SAME_STEP")
        settings = Settings(level, **options)
        self._games = games = make_games(settings, n_envs, "n_envs", max_episode_steps)
        self._views = Views(games)
        self._members = [_Member(games, game) for game in range(games.count)]
        self._actions: Ints | None = None
        self._returns = np.zeros(games.count)
        self._began = time.time()
        super().__init__(games.count, settings.observation_space, settings.action_space)
        self.metadata = dict(METADATA)

    def seed(self, seed: int | None = None) -> Sequence[int | None]:
        """The seeds are for the next `reset`."""
        if seed is None:
            super().seed()
        else:
            self._seeds: list[int | None] = list(as_seeds(seed, self._games))
        return self._seeds

    def reset(self) -> NDArray[Any]:
        games, seeds = self._games, as_seeds(self._seeds, self._games)
        for members, options in self._grouped_options():
            games.reset(members, seeds, options)
        self._reset_seeds()
        self._reset_options()
        self._actions, self._returns[:] = None, 0
        self.reset_infos: list[dict[str, Any]] = [{} for _ in range(games.count)]
        _add_extras(self.reset_infos, games.extras(True))
        return self._views.observe()[0]

    def step_async(self, actions: NDArray[Any]) -> None:
        self._actions = as_actions(actions, self._games)

    def step_wait(self) -> tuple[NDArray[Any], NDArray[np.float32], Bools, list[dict[str, Any]]]:
        games, actions, self._actions = self._games, self._actions, None
        if actions is None:
            raise InvalidInput("there is no step to wait for: call step_async")
        if games.batch.over.any():
            raise GameOver("the last step failed to start an episode: call reset")
        games.step(actions)
        outcomes, extras = games.outcomes(), games.extras(False)
        self._returns += outcomes.rewards
        ended = outcomes.over.nonzero()[0]
        endings = self._endings(ended, outcomes)
        if endings:
            games.restart(ended)
        infos: list[dict[str, Any]] = [{"TimeLimit.truncated": False} for _ in range(games.count)]
        for game, ending in zip(ended.tolist(), endings, strict=True):
            infos[game] = ending
        if extras:  # A step that resets a game also tells how many boards that passed over.
            starts = games.extras(outcomes.over)
            _add_extras(infos, starts | {"index": extras["index"]})
            for game in ended.tolist():
                self.reset_infos[game] = {name: each.item(game) for name, each in starts.items()}
        observations, _ = self._views.observe()
        return observations, outcomes.rewards.astype(np.float32), outcomes.over, infos

    def action_masks(self) -> Bools:
        """For each game, True for each action whose cell is covered."""
        return self._views.action_masks()

    def get_images(self) -> Sequence[Any]:
        if self.render_mode != "rgb_array":
            warnings.warn("there are no images without render_mode='rgb_array'", stacklevel=2)
            return [None] * self.num_envs
        return self.env_method("render")

    def close(self) -> None:
        pass

    def has_attr(self, attr_name: str) -> bool:
        return hasattr(_Member, attr_name) or hasattr(self._members[0], attr_name)

    def get_attr(self, attr_name: str, indices: Indices = None) -> list[Any]:
        return [getattr(member, attr_name) for member in self._chosen(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: Indices = None) -> None:
        """Setting `"level"` is a curriculum: each game takes it up at its next episode."""
        for member in self._chosen(indices):
            setattr(member, attr_name, value)

    def env_method(
        self,
        method_name: str,
        *method_args: Any,
        indices: Indices = None,
        **method_kwargs: Any,
    ) -> list[Any]:
        if method_name == "action_masks" and indices is None and not (method_args or method_kwargs):
            return list(self.action_masks())
        methods = self.get_attr(method_name, indices)
        return [method(*method_args, **method_kwargs) for method in methods]

    def env_is_wrapped(
        self,
        wrapper_class: type[gymnasium.Wrapper[Any, Any, Any, Any]],
        indices: Indices = None,
    ) -> list[bool]:
        """True for `Monitor`, though there is none: the library asks so for `info["episode"]`."""
        return [wrapper_class is Monitor] * len(self._chosen(indices))

    def _chosen(self, indices: Indices) -> list[_Member]:
        count = self.num_envs
        games = [indices] if isinstance(indices, np.integer) else self._get_indices(indices)
        return [self._members[as_int(game, "an index", -count, count - 1)] for game in games]

    def _grouped_options(self) -> list[tuple[Ints, ResetOptions]]:
        """Checked once for all the games that share them, and before any game is reset."""
        if len(self._options) != self.num_envs:
            raise InvalidInput(
                f"options must be a dict or {self.num_envs} of them, not {show(self._options)}"
            )
        sharers: dict[int, list[int]] = {}
        for game, options in enumerate(self._options):
            sharers.setdefault(id(options or None), []).append(game)
        return [
            (np.array(games, np.int64), as_options(self._options[games[0]], self._games.settings))
            for games in sharers.values()
        ]

    def _endings(self, ended: Ints, outcomes: Outcomes) -> list[dict[str, Any]]:
        """What the infos say of the episodes that have ended. Their returns start again."""
        if not len(ended):
            return []
        returns, self._returns[ended] = self._returns[ended].round(6), 0
        seconds = round(time.time() - self._began, 6)
        return [
            {
                "terminal_observation": observation,
                "TimeLimit.truncated": truncated,
                "is_success": won,
                "episode": {"r": total, "l": length, "t": seconds},
            }
            for observation, truncated, won, total, length in zip(
                self._games.observe_some(ended)[0],
                outcomes.truncated[ended].tolist(),
                outcomes.won[ended].tolist(),
                returns.tolist(),
                self._games.batch.clicks[ended].tolist(),
                strict=True,
            )
        ]


def _add_extras(infos: list[dict[str, Any]], extras: dict[str, Ints]) -> None:
    for name, values in extras.items():
        for info, value in zip(infos, values.tolist(), strict=True):
            info[name] = value
