"""Reads a position's clues as they are asked for, so that a reason costs what it touches."""

from collections import deque
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Final

import numpy as np

from deminer._kernel.sides import Cut, Side, extend
from deminer._kernel.types import EXPLODED, FLAG, HIDDEN, Cell, Cells, Mask
from deminer.position import Position

_WALL: Final = 127  # round the grid: neither a clue nor a place


class Clues:
    """A clue is an open number. Its places are its other neighbours, flagged or not.

    Just past a cut side lie unseen places, in row or column -1 or in the one after the last.
    The `right_flags` and the exploded cells are plain mines, which need no proof.
    """

    def __init__(
        self, cells: Cells, mines: int | None, cut: Cut = (), right_flags: Mask | None = None
    ) -> None:
        self.shown = cells
        self.cells = cells if right_flags is None else np.where(right_flags, EXPLODED, cells)
        self.mines = mines
        self.cut = cut
        extended, (top, left) = extend(self.cells, cut)
        walled = np.full((len(extended) + 2, extended.shape[1] + 2), _WALL, np.int8)
        walled[1:-1, 1:-1] = extended
        self._values = walled.ravel().data
        self._stride: int = walled.shape[1]
        self._origin: int = (top + 1) * self._stride + left + 1
        self._block = [(r, c, r * self._stride + c) for r in (-1, 0, 1) for c in (-1, 0, 1)]
        self._places: dict[Cell, frozenset[Cell]] = {}

    @cached_property
    def position(self) -> Position:
        """The position with its plain mines exploded, which is how the solver is told of them."""
        return Position(self.cells, self.mines, self.cut)

    def value(self, cell: Cell) -> int:
        return self._values[self._origin + cell[0] * self._stride + cell[1]]

    def is_plain_mine(self, place: Cell) -> bool:
        return self.value(place) == EXPLODED

    def is_flagged(self, place: Cell) -> bool:
        return (HIDDEN if self.sides_past(place) else self.shown.item(place)) == FLAG

    def sides_past(self, place: Cell) -> list[Side]:
        """The cut sides that hide a place: none if it is in sight, and two at a corner."""
        (row, col), (height, width) = place, self.cells.shape
        past = {"left": col < 0, "top": row < 0, "right": col == width, "bottom": row == height}
        return [side for side in self.cut if past[side]]

    def in_sight(self, places: Iterable[Cell]) -> list[Cell]:
        return sorted(place for place in places if not (self.cut and self.sides_past(place)))

    def is_clue(self, cell: Cell) -> bool:
        height, width = self.cells.shape
        return 0 <= cell[0] < height and 0 <= cell[1] < width and self.value(cell) >= 0

    def places(self, clue: Cell) -> frozenset[Cell]:
        places = self._places.get(clue)
        if places is None:
            places = self._places[clue] = frozenset(self._around(clue, EXPLODED, HIDDEN))
        return places

    def touching(self, place: Cell) -> list[Cell]:
        return self._around(place, 0, _WALL - 1)

    def linked_to(self, places: Iterable[Cell]) -> Iterator[Cell]:
        """The clues that touch `places`, then those that share a place with these, and so on."""
        queue = deque(places)
        seen = set(queue)
        while queue:
            for clue in self.touching(queue.popleft()):
                if clue not in seen:
                    fresh = self.places(clue) - seen
                    seen.update(fresh, [clue])
                    queue += sorted([cell for cell in fresh if self.value(cell) != EXPLODED])
                    yield clue

    def _around(self, cell: Cell, low: int, high: int) -> list[Cell]:
        """The cells of its 3x3 block whose values are in `low..high`, in reading order."""
        (row, col), values = cell, self._values
        centre = self._origin + row * self._stride + col
        return [
            (row + down, col + right)
            for down, right, step in self._block
            if low <= values[centre + step] <= high
        ]


class Sight:
    """The clues as a reader sees them partway through a proof, less the mines that are known."""

    def __init__(self, clues: Clues, mines: Iterable[Cell] = (), safe: Iterable[Cell] = ()) -> None:
        self.clues = clues
        self.mines = set(mines)  # those that have been proved, and so not the plain ones
        self.safe = set(safe)

    def learn(self, cells: Iterable[Cell], are_mines: bool) -> None:
        (self.mines if are_mines else self.safe).update(cells)

    def proved_beside(self, clues: Iterable[Cell]) -> set[Cell]:
        places = (place for clue in clues for place in self.clues.places(clue))
        return {place for place in places if place in self.mines or place in self.safe}

    def mines_beside(self, clue: Cell) -> set[Cell]:
        places = self.clues.places(clue)
        return {place for place in places if place in self.mines or self.clues.is_plain_mine(place)}

    def need(self, clue: Cell) -> int:
        return self.clues.value(clue) - len(self.mines_beside(clue))

    def room(self, clue: Cell) -> frozenset[Cell]:
        """The clue's places that are still in question."""
        return self.clues.places(clue) - self.mines_beside(clue) - self.safe
