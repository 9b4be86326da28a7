"""The forms in which an agent sees its games."""

from dataclasses import dataclass
from typing import Any, Final, Literal, TypeAlias

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from deminer._kernel.batch import PADDING
from deminer._kernel.types import EXPLODED, FLAG, HIDDEN, Cells
from deminer._solver.analysis import analyse_many

Observation: TypeAlias = Literal["cells", "one-hot", "planes"]

# In these orders a cell's value, negative or not, is the index of its plane.
_ONE_HOT: Final = np.array([*range(9), EXPLODED, FLAG, HIDDEN], np.int8).reshape(-1, 1, 1)
_PADDED_ONE_HOT: Final = np.insert(_ONE_HOT, 9, PADDING, axis=0)

_COVERED, _BOARD, _DENSITY, _PROBABILITY = range(9, 13)  # the planes after those of 0 to 8
_NUMBERS_AND_COVERED: Final = np.array([*range(9), HIDDEN], np.int8).reshape(-1, 1, 1)


@dataclass(frozen=True)
class Observer:
    form: Observation
    grid: tuple[int, int]
    padded: bool
    probabilities: bool

    @property
    def shape(self) -> tuple[int, ...]:
        if self.form == "cells":
            return self.grid
        if self.form == "one-hot":
            return len(_ONE_HOT) + self.padded, *self.grid
        return _PROBABILITY + self.probabilities, *self.grid

    @property
    def dtype(self) -> type[np.float32 | np.int8]:
        return np.float32 if self.form == "planes" else np.int8

    def space(self) -> spaces.Space[Any]:
        lowest = PADDING if self.padded else EXPLODED
        low, high = (lowest, 8) if self.form == "cells" else (0, 1)
        return spaces.Box(low, high, self.shape, self.dtype)

    def observe(
        self, cells: Cells, levels: NDArray[np.int32], out: NDArray[Any] | None = None
    ) -> NDArray[Any]:
        """The observations of a stack. They are `cells` itself, if that is the form."""
        if self.form == "cells":
            return cells
        if out is None:
            out = np.empty((len(cells), *self.shape), self.dtype)
        if self.form == "one-hot":
            values = _PADDED_ONE_HOT if self.padded else _ONE_HOT
            np.equal(cells[:, np.newaxis], values, out=out.view(np.bool_))
            return out
        np.equal(cells[:, np.newaxis], _NUMBERS_AND_COVERED, out=out[:, :_BOARD])
        np.not_equal(cells, PADDING, out=out[:, _BOARD])
        covered = np.count_nonzero(cells == HIDDEN, axis=(1, 2))
        mines = levels[:, 2] - (cells == EXPLODED).any(axis=(1, 2))
        densities = (mines / np.maximum(covered, 1)).astype(np.float32)
        np.multiply(out[:, _COVERED], densities.reshape(-1, 1, 1), out=out[:, _DENSITY])
        if self.probabilities:
            _write_probabilities(cells, levels, out[:, _PROBABILITY])
        return out


def _write_probabilities(cells: Cells, levels: NDArray[np.int32], out: NDArray[Any]) -> None:
    out[:] = 0
    for height, width in {(height, width) for height, width, _ in levels.tolist()}:
        games = (levels[:, 0] == height) & (levels[:, 1] == width)
        analyses = analyse_many(cells[games, :height, :width], levels[games, 2], threads=1)
        out[games, :height, :width] = np.fmax(analyses.probabilities, 0)  # NaN becomes 0.
