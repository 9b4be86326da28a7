"""Minesweeper for Gymnasium. Importing this registers `deminer/Minesweeper-v0`."""

from deminer._kernel.extras import require

require("gymnasium", "gym", "The Gymnasium environment")

import gymnasium  # noqa: E402

from deminer._apps.gym._single import MinesweeperEnv  # noqa: E402
from deminer._apps.gym._symmetry import Symmetry, symmetries  # noqa: E402
from deminer._apps.gym._vector import MinesweeperVectorEnv  # noqa: E402
from deminer._kernel.batch import PADDING  # noqa: E402

__all__ = ["PADDING", "MinesweeperEnv", "MinesweeperVectorEnv", "Symmetry", "symmetries"]

# The environment checks its own calls. With no wrapper in the way, `action_masks` is in reach.
gymnasium.register(
    "deminer/Minesweeper-v0",
    entry_point="deminer.gym:MinesweeperEnv",
    vector_entry_point="deminer.gym:MinesweeperVectorEnv",
    order_enforce=False,
    disable_env_checker=True,
)
