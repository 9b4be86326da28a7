"""Minesweeper for Gymnasium. Importing this registers `deminer/Minesweeper-v0`."""

from deminer._apps.gym import PADDING, MinesweeperEnv, MinesweeperVectorEnv, Symmetry, symmetries

__all__ = ["PADDING", "MinesweeperEnv", "MinesweeperVectorEnv", "Symmetry", "symmetries"]
