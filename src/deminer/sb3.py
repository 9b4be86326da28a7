"""Minesweeper for Stable-Baselines3: a `VecEnv` whose games are stepped together."""

from deminer._kernel.extras import require

require("stable_baselines3", "sb3", "The Stable-Baselines3 environment")

from deminer._apps.gym.sb3 import MinesweeperVecEnv, make_vec_env  # noqa: E402

__all__ = ["MinesweeperVecEnv", "make_vec_env"]
