"""ZiNi: the clicks, flags and chords of a greedy player who knows the board.

A number's premium is the 3BV that a chord on it would solve, less the clicks that the chord takes.
The player chords the highest premium while that is no loss, and else clicks the next cell that
counts for 3BV. The rule, ties included, is the one that ms-toollib follows.
"""

from heapq import heappop, heappush

from deminer._kernel.interrupt import poll
from deminer._kernel.pure.boards.planes import Planes, bits_of


def count_zini(transposed: Planes) -> int:
    """Ties go to the first cell column by column, which is the lowest bit of the transpose."""
    return ZiniPlayer(transposed).play()


class ZiniPlayer:
    def __init__(self, planes: Planes) -> None:
        self.steps = [down * planes.stride + right for down in (-1, 0, 1) for right in (-1, 0, 1)]
        self.covered = set(bits_of(planes.safe))
        self.unflagged = set(bits_of(planes.mines))
        self.numbers = set(bits_of(planes.safe & ~planes.zeros))
        # Each unit of 3BV is a lone cell or the zeros of an opening, named by its first member.
        units = [[bit] for bit in bits_of(planes.lone)] + planes.groups(planes.zeros)
        self.unit_of = {bit: unit for unit in units for bit in unit}
        self.offers: list[tuple[int, int]] = []  # A heap of (-premium, cell), some outdated.
        self.chorded: list[int] = []

    def play(self) -> int:
        for cell in self.numbers:
            self.offer(cell)
        clicks = 0
        for plain in sorted(self.unit_of):
            while self.offers:
                loss, cell = heappop(self.offers)
                if -loss == self.premium(cell):
                    clicks += self.chord(cell)
            if plain in self.covered:
                self.reveal(plain)
                clicks += 1
        return clicks

    def block(self, cell: int) -> list[int]:
        return [cell + step for step in self.steps]

    def cost(self, cell: int) -> int:
        return (cell in self.covered) + len(self.unflagged.intersection(self.block(cell))) + 1

    def premium(self, cell: int) -> int:
        covered = self.covered.intersection(self.block(cell))
        units = {self.unit_of[other][0] for other in covered if other in self.unit_of}
        return len(units) - self.cost(cell)

    def offer(self, cell: int) -> None:
        poll()
        if (premium := self.premium(cell)) >= 0:
            heappush(self.offers, (-premium, cell))

    def chord(self, cell: int) -> int:
        clicks = self.cost(cell)
        self.chorded.append(cell)
        flags = self.unflagged.intersection(self.block(cell))
        self.unflagged -= flags
        self.offer_around(flags)
        for other in self.block(cell):
            if other in self.covered:
                self.reveal(other)
        return clicks

    def reveal(self, cell: int) -> None:
        opened = {cell}
        if cell not in self.numbers:
            opened.update(other for zero in self.unit_of[cell] for other in self.block(zero))
        self.covered -= opened
        self.offer_around(opened)

    def offer_around(self, changed: set[int]) -> None:
        near = {other for cell in changed for other in self.block(cell)}
        for cell in near & self.numbers:
            self.offer(cell)
