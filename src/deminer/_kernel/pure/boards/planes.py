"""A board as sets of cells, each set the bits of one integer.

Cell (row, col) is bit `row * stride + col`. The stride is the width plus one: the spare column
keeps the ends of rows apart.
"""

from collections.abc import Iterator

import numpy as np

from deminer._kernel.interrupt import poll
from deminer._kernel.types import Mask


class Planes:
    def __init__(self, mask: Mask) -> None:
        self.stride: int = mask.shape[1] + 1
        self.inside = pack(np.ones_like(mask))
        self.mines = pack(mask)
        self.safe = self.inside ^ self.mines
        self.zeros = self.safe & ~self.spread(self.mines)
        self.lone = self.safe & ~self.spread(self.zeros)

    def spread(self, plane: int) -> int:
        """The cells of `plane` and their neighbours."""
        wide = plane << 1 | plane | plane >> 1
        return self.inside & (wide << self.stride | wide | wide >> self.stride)

    def groups(self, plane: int) -> list[list[int]]:
        """The bits of each group. Cells that touch, if only at a corner, are one group."""
        steps = [down * self.stride + right for down in (-1, 0, 1) for right in (-1, 0, 1)]
        left = set(bits_of(plane))
        groups = []
        while left:
            group = [left.pop()]
            for bit in group:
                poll()
                for step in steps:
                    if bit + step in left:
                        left.remove(bit + step)
                        group.append(bit + step)
            groups.append(group)
        return groups

    def bbbv(self) -> int:
        return len(self.groups(self.zeros)) + self.lone.bit_count()


def pack(cells: Mask) -> int:
    padded = np.zeros((cells.shape[0], cells.shape[1] + 1), np.bool_)
    padded[:, :-1] = cells
    return int.from_bytes(np.packbits(padded, bitorder="little").tobytes(), "little")


def bits_of(plane: int) -> Iterator[int]:
    digits = f"{plane:b}"[::-1]
    bit = -1
    while (bit := digits.find("1", bit + 1)) >= 0:
        yield bit
