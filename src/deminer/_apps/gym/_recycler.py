"""New arrays in old memory."""

import math
import weakref
from collections import deque
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from deminer._apps.gym._games import Games
from deminer._kernel.types import HIDDEN, Cells

_CACHE_LINE = 64


class Recycler:
    """Makes arrays of one shape, reusing the memory of those that nothing refers to any more.

    Allocators hand large blocks back to the system, and to fault their pages in again for each
    step would take longer than the games do.
    """

    def __init__(self, shape: tuple[int, ...], dtype: DTypeLike = np.int8) -> None:
        self._shape, self._dtype = shape, np.dtype(dtype)
        self._loans: deque[tuple[weakref.ref[Any], memoryview]] = deque(maxlen=4)

    def empty(self) -> NDArray[Any]:
        memory = self._reclaim()
        # Every view of the result has the loan as its base, so the loan is the last to go.
        loan = np.frombuffer(memory, self._dtype)
        self._loans.appendleft((weakref.ref(loan), memory))
        return loan.reshape(self._shape)

    def _reclaim(self) -> memoryview:
        """The free memory that was used last, as it is the likeliest to be in a cache."""
        for place, (loan, memory) in enumerate(self._loans):
            if loan() is None:
                del self._loans[place]
                return memory
        size = math.prod(self._shape) * self._dtype.itemsize
        block = np.empty(size + _CACHE_LINE, np.uint8)
        return block[-block.ctypes.data % _CACHE_LINE :][:size].data


class Views:
    """What the agent sees of all the games, in recycled arrays."""

    def __init__(self, games: Games) -> None:
        self._games, observer = games, games.settings.observer
        self._cells = Recycler(games.batch.cells.shape)
        self._covered = Recycler((games.count, games.settings.actions))
        self._blank = Recycler((games.count, games.settings.actions))
        self._observations = Recycler((games.count, *observer.shape), observer.dtype)

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self._games,)

    def observe(self) -> tuple[NDArray[Any], Cells]:
        """The observations and the action masks."""
        out = None if self._games.settings.observer.form == "cells" else self._observations.empty()
        covered = self._covered.empty()
        return self._games.observe(self._cells.empty(), covered, out), covered

    def action_masks(self) -> NDArray[np.bool_]:
        self._games.require_start()
        masks = self._covered.empty().view(np.bool_)
        np.equal(self._games.batch.cells.reshape(masks.shape), HIDDEN, out=masks)
        return masks

    def blank_masks(self) -> Cells:
        masks = self._blank.empty()
        masks.fill(0)
        return masks
