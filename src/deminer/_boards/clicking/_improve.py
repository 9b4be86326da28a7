"""A good set of chords for a board that is too wide to tabulate: large neighbourhood search.

The chords of one strip are chosen anew, exactly, while all the others stay. So no step loses.
"""

from itertools import count
from typing import Final

import numpy as np
from numpy.typing import NDArray

from deminer._kernel import backend
from deminer._kernel.chord_graph import CHORD_PRICE, CLICK, FIXED, FREE, Choice, ChordGraph
from deminer._kernel.interrupt import poll
from deminer._kernel.types import Mask

_STRIP_WIDTHS: Final = (12, 16, 20)
_MOST_WORK_PER_CHORD: Final = 30_000  # A strip that needs more is passed over.
_WORK_PER_CELL: Final = 2  # of the whole board, to find a strip's graph


def cheapest(graph: ChordGraph, allowance: int) -> Choice:
    poll()  # A short tabulation ends before it looks for a stop, and there may be thousands.
    prices = np.full(len(graph.cells), CHORD_PRICE, np.int32)
    return backend.chords.choose(graph, prices, allowance)


def improve(roles: NDArray[np.uint8], chosen: Mask, allowance: int) -> tuple[int, int]:
    """Improve `chosen` in place. Returns its clicks, and the work that was done."""
    chosen &= roles & FREE > 0
    clicks, work = _graph_of(roles, chosen, slice(0)).base, 0
    for width in _STRIP_WIDTHS:
        idle_passes = 0
        for turn in count():
            # Passes go down and across by turns, and every other pair is half a strip aside.
            grid, chords = (roles.T, chosen.T) if turn % 2 else (roles, chosen)
            idle_passes += 1
            for left in range(-(width // 2) * (turn // 2 % 2), grid.shape[1], width):
                if work >= allowance:
                    return clicks, work
                strip = slice(max(left, 0), left + width)
                graph = _graph_of(grid, chords, strip)
                most = min(allowance - work, _MOST_WORK_PER_CHORD * len(graph.cells))
                best = cheapest(graph, most)
                work += best.work + _WORK_PER_CELL * grid.size
                if best.chosen is None:
                    continue
                # An equal choice is taken too, as it may open the way to a better one.
                chords[:, strip] = False
                chords.flat[graph.cells[best.chosen]] = True
                if (found := graph.base + best.cost // CLICK) < clicks:
                    clicks, idle_passes = found, 0
            if idle_passes == 2:
                break
        if work > allowance // 8:  # Wider strips gain little, and the bound needs the work more.
            break
    return clicks, work


def _graph_of(roles: NDArray[np.uint8], chosen: Mask, strip: slice) -> ChordGraph:
    """In which the chords outside some columns are fixed."""
    fixed = np.ascontiguousarray(roles & ~np.uint8(FREE) | chosen * np.uint8(FIXED))
    fixed[:, strip] = roles[:, strip]
    return backend.chords.find_graph(fixed)
