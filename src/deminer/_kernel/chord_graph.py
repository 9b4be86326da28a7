"""The clearing of a known board, as a choice of chords. The core repeats the codes in `graph.pxd`.

The order of the clicks does not matter: only the set of cells that are chorded does. A set costs

    the graph's base
    + 2 for each chord: one click to open its cell, and one to chord it
    + 1 for each mine beside a chord, which needs a flag
    - 1 for each lone cell that a chord opens
    - 1 for each edge of a spanning forest of the chords and hubs, as one end opens the other.

A hub is in every set. It is an opening, with any chords that were fixed beforehand and lead to or
from it, or it is the root: all that is open already.
"""

from typing import Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

CLICK: Final = 64  # Prices are in fractions of a click.
CHORD_PRICE: Final = 2 * CLICK
ROOT: Final = 0  # A group is named by its first cell. This one is on the border.
NONE: Final = -1

# The bits of a cell's role, in a grid with a border. The border and a flagged mine have none.
UNFLAGGED: Final = 1
COVERED: Final = 2  # and safe
OPEN: Final = 4
ZERO: Final = 8  # and covered
FIXED: Final = 16  # It is chorded whatever else is.
FREE: Final = 32  # It may be chorded.

# The kinds of group.
MINE: Final = 1
LONE: Final = 2
HUB: Final = 3

# The tabulation's limits: what it can remember of its frontier, and how much memory it may take.
MOST_SLOTS: Final = 64
MOST_STATES: Final = 1 << 18
MOST_TRAIL: Final = 1 << 23

FEW_STATES: Final = 16  # So few are all compared with each other.
WORK_PER_STATE: Final = 8  # The unit is a comparison of two states.
WORK_PER_CHORD: Final = 200
# An order goes so far ahead to keep the frontier one slot narrower. The first that fits is taken.
CHORDS_PER_SLOT: Final = (10, 25, 60)


class ChordGraph(NamedTuple):
    """The chords that are worth a thought, row by row. Any entry of a row may be NONE."""

    base: int  # the clicks if none is chosen
    cells: NDArray[np.int32]  # (chords,)
    groups: NDArray[np.int32]  # (chords, 9): the mines, lone cells and hubs that each touches
    near: NDArray[np.int32]  # (chords, 8): the chords beside each, but for those on its hubs
    kinds: NDArray[np.uint8]  # (groups,)


class Choice(NamedTuple):
    """What a tabulation found. If it gave up, `chosen` is None."""

    chosen: NDArray[np.bool_] | None  # (chords,)
    cost: int  # in fractions of a click, and without the base
    work: int
