"""How much work a board is to clear."""

import numpy as np
from numpy.typing import NDArray

from deminer._kernel.interrupt import poll
from deminer._kernel.pure.boards.planes import Planes, bits_of, pack
from deminer._kernel.pure.boards.zini import count_zini
from deminer._kernel.types import Mask


def measure(mask: Mask) -> tuple[int, int, int, int]:
    """The 3BV, openings, islands and ZiNi."""
    planes = Planes(mask.T)  # Only ZiNi minds which way the board lies.
    openings = len(planes.groups(planes.zeros))
    islands = len(planes.groups(planes.lone))
    return openings + planes.lone.bit_count(), openings, islands, count_zini(planes)


def count_bbbv(masks: Mask) -> int | NDArray[np.int64] | None:
    """The 3BV of a mask of one-byte items as an int, or of a stack as an array.

    None unless they are all 0 or 1.
    """
    if masks.view(np.uint8).max(initial=0) > 1:
        return None
    if masks.ndim == 2:
        return Planes(masks.view(np.bool_)).bbbv()
    counts = np.empty(len(masks), np.int64)
    for k, mask in enumerate(masks.view(np.bool_)):
        poll()
        counts[k] = Planes(mask).bbbv()
    return counts


def solved_bbbv(mask: Mask, is_open: Mask) -> int:
    """The open lone cells, and the openings that are open with all their rim."""
    planes = Planes(mask)
    to_open = planes.safe & ~pack(is_open)
    unfinished = set(bits_of(planes.spread(to_open)))
    openings = sum(unfinished.isdisjoint(zeros) for zeros in planes.groups(planes.zeros))
    return openings + (planes.lone & ~to_open).bit_count()
