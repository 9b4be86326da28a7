"""What a player knows: the position, and all that has been proved from it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from deminer._kernel.pure.grid import cells_of
from deminer._kernel.types import EXPLODED, FLAG, Cell, Cells


class Contradiction(Exception):
    """No layout fits. `clue` cannot be met, or is None if the mine count is at fault."""

    def __init__(self, clue: Cell | None) -> None:
        self.clue = clue


@dataclass
class Clue:
    """`need` of the undecided `cells` are mines."""

    cells: set[Cell]
    need: int


class Knowledge:
    def __init__(self, cells: Cells, mines: int, trust_flags: bool = False) -> None:
        self.height, self.width = cells.shape
        self.mines_left = mines  # among the undecided cells
        self.undecided = set(cells_of(cells < 0))
        self.safe: set[Cell] = set()  # proved, and still covered
        self.mines: set[Cell] = set()
        self.clues: dict[Cell, Clue] = {}
        self.changed: set[Cell] = set()  # clues that the one-clue rule has yet to see
        self.unpaired: set[Cell] = set()  # and the two-clue rule
        self.prove(cells_of((cells == EXPLODED) | (trust_flags & (cells == FLAG))), mines=True)
        for cell in cells_of((cells >= 0) & (cells <= 8)):
            self.open(cell, int(cells[cell]))

    @property
    def is_cleared(self) -> bool:
        """Whether only mines are left undecided."""
        return len(self.undecided) == self.mines_left

    def neighbours(self, cell: Cell) -> Iterator[Cell]:
        for row in range(max(cell[0] - 1, 0), min(cell[0] + 2, self.height)):
            for col in range(max(cell[1] - 1, 0), min(cell[1] + 2, self.width)):
                if (row, col) != cell:
                    yield row, col

    def clues_beside(self, cell: Cell) -> list[Cell]:
        return [other for other in self.neighbours(cell) if other in self.clues]

    def open(self, cell: Cell, number: int) -> None:
        self.prove([cell], mines=False)
        self.safe.discard(cell)
        around = set(self.neighbours(cell))
        self.clues[cell] = Clue(around & self.undecided, number - len(around & self.mines))
        self.changed.add(cell)

    def prove(self, cells: Iterable[Cell], *, mines: bool) -> None:
        """Decide those of the cells that are still undecided."""
        for cell in self.undecided.intersection(cells):
            self.undecided.remove(cell)
            (self.mines if mines else self.safe).add(cell)
            self.mines_left -= mines
            for other in self.clues_beside(cell):
                self.clues[other].cells.remove(cell)
                self.clues[other].need -= mines
                self.changed.add(other)
