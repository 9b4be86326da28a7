"""Minesweeper for Stable-Baselines3."""

from deminer._apps.sb3 import MinesweeperVecEnv, make_vec_env

__all__ = ["MinesweeperVecEnv", "make_vec_env"]
