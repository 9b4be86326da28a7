"""The turns and reflections of a grid, for augmenting data and averaging a policy."""

from dataclasses import dataclass
from itertools import product
from typing import Any, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from deminer._apps.gym._settings import as_shape
from deminer._kernel.checks import as_int, show
from deminer.errors import InvalidInput
from deminer.level import Level, LevelLike


@dataclass(frozen=True, slots=True)
class Symmetry:
    """Flips a grid of `shape`, and then perhaps transposes it. Each method gives a new array."""

    shape: tuple[int, int]
    flips_rows: bool
    flips_cols: bool
    transposes: bool

    @property
    def inverse(self) -> "Symmetry":
        if not self.transposes:
            return self
        return Symmetry(self.shape, self.flips_cols, self.flips_rows, True)

    def observation(self, observation: ArrayLike) -> NDArray[Any]:
        """The image of any array whose last two axes are the grid's."""
        array = np.asarray(observation)
        if array.shape[-2:] != self.shape:
            raise InvalidInput(f"the shape {array.shape} does not end in the grid's, {self.shape}")
        array = array[..., :: -1 if self.flips_rows else 1, :: -1 if self.flips_cols else 1]
        return (array.swapaxes(-2, -1) if self.transposes else array).copy()

    def mask(self, mask: ArrayLike) -> NDArray[Any]:
        """The image of any array whose last axis is the actions: masks, a policy, or Q-values."""
        array, actions = np.asarray(mask), self.shape[0] * self.shape[1]
        if array.shape[-1:] != (actions,):
            raise InvalidInput(f"the shape {array.shape} does not end in the {actions:,} actions")
        return self.observation(array.reshape(*array.shape[:-1], *self.shape)).reshape(array.shape)

    @overload
    def action(self, action: int | np.integer[Any]) -> int: ...
    @overload
    def action(self, action: list[int] | NDArray[np.integer[Any]]) -> NDArray[np.int64]: ...
    def action(self, action: ArrayLike) -> int | NDArray[np.int64]:
        """The action that does in the image what `action` does in the original, or an array."""
        array, (height, width) = np.asarray(action), self.shape
        if array.size and array.dtype.kind not in "iu":
            raise InvalidInput(f"actions must be whole numbers, not {show(action)}")
        for extreme in (array.min(), array.max()) if array.size else ():
            as_int(extreme, "an action", 0, height * width - 1)
        row, col = np.divmod(array.astype(np.int64), width)
        row = height - 1 - row if self.flips_rows else row
        col = width - 1 - col if self.flips_cols else col
        image: NDArray[np.int64] = col * width + row if self.transposes else row * width + col
        return image if array.ndim else int(image)


def symmetries(grid: LevelLike | tuple[int, int]) -> list[Symmetry]:
    """Those of a level, or of a `(height, width)`: eight if it is square, and else four.

    The first changes nothing.
    """
    if isinstance(grid, str | Level):
        grid = Level.parse(grid).shape
    height, width = as_shape(grid, "the grid")
    turns = (False, True) if height == width else (False,)
    return [
        Symmetry((height, width), flips_rows, flips_cols, transposes)
        for transposes, flips_rows, flips_cols in product(turns, (False, True), (False, True))
    ]
