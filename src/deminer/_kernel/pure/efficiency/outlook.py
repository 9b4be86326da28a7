"""Estimates what each cell is worth to a player who saves clicks.

The planes are in single precision, and each sum runs in reading order, as in the core.
"""

from enum import IntEnum
from functools import reduce
from math import prod
from typing import Final, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from deminer._kernel.interrupt import poll
from deminer._kernel.pure.grid import block, cells_of
from deminer._kernel.types import FLAG, Cell, Cells

Plane: TypeAlias = NDArray[np.float32]

DIRECTIONS: Final = [
    (down, right) for down in range(3) for right in range(3) if down != 1 or right != 1
]

_STEPS: Final = 1024  # Chances are rounded to multiples of 1 / _STEPS.
_ROUNDS: Final = 4  # of the mean field


class CellKind(IntEnum):
    OUTSIDE = 0
    NUMBER = 1
    UNPROVED = 2
    SAFE_CELL = 3
    BARE_MINE = 4  # proved, with no flag
    FLAGGED_MINE = 5


class Planes(NamedTuple):
    """What the network reads. A *sure* chord is on a safe cell with only proved neighbours."""

    left_by_sure: Plane  # the chance that no sure chord takes care of the cell
    left_by_any: Plane  # and that no chord does
    best_ready: Plane  # 1 + the best premium of a neighbour that is a number, and sure
    best_pending: Plane  # that is a number, and not sure
    best_safe: Plane  # that is covered and safe
    best_unproved: Plane  # that is unproved, times its safety
    worth_around: Plane
    safe_around: Plane
    worth: Plane  # the 3BV that the cell is expected to hold
    zero: Plane  # the chance that it is a 0
    clear: Plane  # the chance that it is safe, and so are its unproved neighbours
    unproved_around: Plane
    risk_around: Plane
    bare_around: Plane
    premium: Plane  # the worth that a chord on it would open, less the flags that it would need
    gain_among_sure: Plane  # the premium on what other sure chords leave
    gain_among_any: Plane  # and on what any other chords leave
    quick_chord: Plane  # the clicks that a chord on it saves if it is clear, times that chance
    progress: Plane  # the chance that its number and one clue's prove its other neighbours safe
    unshared: Plane  # its fewest unproved neighbours that are not one clue's too
    most_risk: Plane  # of a neighbour
    unlocked: Plane  # the pending chords that wait for its unproved neighbours
    informed: Plane  # its share in the safe cells that can tell of those neighbours
    rival_progress: Plane  # the best chance that one of those safe cells settles something


class Outlook:
    def __init__(self, cells: Cells, chances: NDArray[np.float64]) -> None:
        self._cells = cells
        self.kinds = np.select(
            [cells >= 0, chances == 0, chances != 1, cells != FLAG],
            [CellKind.NUMBER, CellKind.SAFE_CELL, CellKind.UNPROVED, CellKind.BARE_MINE],
            CellKind.FLAGGED_MINE,
        )
        _, self._is_number, self._is_unproved, self._is_safe, self._is_bare, is_flagged = (
            (self.kinds == kind).astype(np.float32) for kind in CellKind
        )
        # The offset is no simple fraction, so the last bits of a count do not tip the rounding.
        steps = np.floor(np.nan_to_num(chances) * _STEPS + 0.4142135623).clip(1, _STEPS - 1)
        self._risk = (steps / _STEPS).astype(np.float32) * self._is_unproved
        self._safety = self._is_safe + self._is_unproved - self._risk
        self._mines_around = _around(np.add, self._is_bare + is_flagged)
        self.safe_count = int(self._is_safe.sum())
        self.unproved_count = int(self._is_unproved.sum())
        self.density = float(self._risk.sum(dtype=np.float64)) / max(self.unproved_count, 1)

    def survey(self) -> Planes:
        unproved, safe = _around(np.add, self._is_unproved), _around(np.add, self._is_safe)
        bare = _around(np.add, self._is_bare)
        clear, progress, unshared = self._find_clear(unproved)

        zero = clear * np.maximum(1 - self._mines_around, 0)
        zeros, likeliest = _around(np.add, zero), _around(np.maximum, zero)
        lone = (1 - np.maximum(likeliest, zero)) / (1 + zeros - likeliest)
        worth = self._safety * lone + zero / (1 + zeros)
        saving = worth - self._risk - self._is_bare
        premium = _around(np.add, saving)

        is_sure = (self._is_number + self._is_safe) * np.maximum(1 - unproved, 0)
        weight = 0.4 * is_sure + 0.6 * (self._is_number + self._safety)
        gain_among_sure, left_by_sure = _share_out(is_sure, saving, premium)
        gain_among_any, left_by_any = _share_out(weight, saving, premium)

        def best_around(among: Plane) -> Plane:
            return _around(np.maximum, among * np.maximum(premium + 1, 0))

        best_pending = best_around(self._is_number * (1 - is_sure))
        rivals = _around(np.maximum, self._is_safe * np.maximum(clear, progress))
        return Planes(
            left_by_sure=left_by_sure,
            left_by_any=left_by_any,
            best_ready=best_around(self._is_number * is_sure),
            best_pending=best_pending,
            best_safe=best_around(self._is_safe),
            best_unproved=best_around(self._safety - self._is_safe),
            worth_around=_around(np.add, worth),
            safe_around=safe,
            worth=worth,
            zero=zero,
            clear=clear,
            unproved_around=unproved,
            risk_around=_around(np.add, self._risk),
            bare_around=bare,
            premium=premium,
            gain_among_sure=gain_among_sure,
            gain_among_any=gain_among_any,
            quick_chord=clear * np.maximum(safe + unproved - bare - 1, 0),
            progress=progress,
            unshared=unshared,
            most_risk=_around(np.maximum, self._risk),
            unlocked=_around(np.add, self._is_unproved * best_pending),
            informed=_around(np.add, self._is_unproved / np.maximum(safe, 1)),
            rival_progress=_around(np.maximum, self._is_unproved * rivals),
        )

    def _find_clear(self, unproved: Plane) -> tuple[Plane, Plane, Plane]:
        """Cells are taken to be independent, but for those of the one clue that tells most."""
        clear = _around(np.multiply, 1 - self._risk, outside=1) * self._safety
        discount, progress, unshared = np.ones_like(clear), np.zeros_like(clear), unproved.copy()
        shape, kinds = self._cells.shape, self.kinds
        could_be_zero = (kinds == CellKind.UNPROVED) & (self._mines_around == 0)
        for clue in cells_of((kinds == CellKind.NUMBER) & (unproved > 0)):
            poll()
            need = int(self._cells[clue]) - int(self._mines_around[clue])
            ring = {cell: risk for cell in block(*clue, *shape) if (risk := self._risk.item(cell))}
            if not 0 < need < len(ring):
                continue
            for cell in {near for each in ring for near in block(*each, *shape)}:
                if not self._is_safe[cell] and not could_be_zero[cell]:
                    continue
                shared = [risk for each, risk in ring.items() if _touch(each, cell)]
                rest = [risk for each, risk in ring.items() if not _touch(each, cell)]
                all_safe = prod(1 - risk for risk in shared)
                most = 0 if len(rest) < need else max(1 - sum(shared) / min(need, len(shared)), 0)
                discount[cell] = min(discount[cell], np.float32(most / all_safe))
                if self._is_safe[cell]:
                    own = unproved[cell] - len(shared)
                    unshared[cell] = min(unshared[cell], own)
                    if own and len(rest) <= need:
                        chance = prod(rest) * clear.item(cell) / all_safe
                        progress[cell] = max(progress[cell], np.float32(chance))
        return clear * discount, progress, unshared


def _share_out(weight: Plane, saving: Plane, premium: Plane) -> tuple[Plane, Plane]:
    """Let the chords compete for cells and share flags: a mean field, damped by a half.

    A chord is the likelier the more it gains, up to its `weight`, and it gains only from the cells
    that the others leave. Returns each chord's gain, and each cell's chance to be left.
    """
    unchorded, gain = np.ones_like(premium), premium
    for _ in range(_ROUNDS):
        unchorded = 0.5 * (unchorded + (1 - weight * (0.5 * gain - 0.1).clip(0, 1)))
        left = _around(np.multiply, unchorded, outside=1)
        gain = _around(np.add, saving * left) / unchorded
    return gain, left


def _around(combine: np.ufunc, plane: Plane, outside: float = 0) -> Plane:
    """Combine each cell's eight neighbours."""
    height, width = plane.shape
    padded = np.full((height + 2, width + 2), outside, np.float32)
    padded[1:-1, 1:-1] = plane
    return reduce(combine, (padded[d : d + height, r : r + width] for d, r in DIRECTIONS))


def _touch(one: Cell, other: Cell) -> bool:
    return abs(one[0] - other[0]) <= 1 and abs(one[1] - other[1]) <= 1
