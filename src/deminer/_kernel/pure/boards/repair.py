"""Moves mines until logic clears the board. Every choice here is frozen.

Logic plays until it sticks. A clue is then made easy, by emptying or filling the undecided cells
round it, and play goes on. That idea is Simon Tatham's, from his Mines. A move can spoil what was
deduced before it, so passes are repeated until one needs no move.

Choices rest only on which cells logic has decided, never on the order in which it found them.
"""

from collections.abc import Iterator
from typing import Final

from deminer._kernel.pure.base.rng import Rng
from deminer._kernel.pure.boards.fairness import Progress, Steps, play_in_steps, play_out
from deminer._kernel.pure.grid import block, cells_of, numbers_of
from deminer._kernel.types import Cell, Logic, Mask

# On larger boards the two-clue rule steers: it takes linear time, and has no budget to run out.
MOST_CELLS_FOR_FULL_LOGIC: Final = 1024
ROUNDS_PER_CELL: Final = 2
SITES_PER_EXTRA_MEND: Final = 32
CANDIDATES: Final = 4


def rounds(
    mask: Mask, first_click: Cell, logic: Logic, rng: Rng, full_steps: int = 0
) -> Iterator[bool]:
    """Repair `mask` in place. After each round, yield whether it has passed the check.

    If `full_steps` is not 0, a pass may take so many, and `logic` plays no part.
    """
    if logic == "full" and mask.size > MOST_CELLS_FOR_FULL_LOGIC:
        logic = "pairs"
    progress = Progress.at_start(mask, first_click)
    first_pass, mended, steps = True, False, Steps()
    for _ in range(ROUNDS_PER_CELL * mask.size):
        if full_steps:
            progress = play_in_steps(mask, progress, steps, full_steps)
        else:
            progress = play_out(mask, progress, logic)
        if not progress.clears(mask):
            _Round(mask, progress, first_click, rng).mend(first_pass)
            # A cell that changed is covered again.
            progress = Progress(progress.opened & ~mask, progress.marked & mask)
            mended = True
        elif mended:
            progress, steps = Progress.at_start(mask, first_click), Steps()
            first_pass = mended = False
        else:
            yield True
            return
        yield False


class _Round:
    def __init__(self, mask: Mask, progress: Progress, first_click: Cell, rng: Rng) -> None:
        self.mask, self.rng = mask, rng
        self.undecided = ~(progress.opened | progress.marked)
        # With no clue to mend, the undecided cells are walled in, and a mine of the wall must go.
        clues = progress.opened & _spread(self.undecided)
        self.walled_in = not clues.any()
        self.sites = cells_of(
            progress.marked & _spread(self.undecided) if self.walled_in else clues
        )

        # Trading with a cell that no clue sees spoils nothing, so those go first.
        unseen = self.undecided & ~_spread(clues)
        seen = ~unseen
        for cell in block(*first_click, *mask.shape):
            seen[cell] = False
        self.pools = {
            True: (cells_of(unseen & mask), cells_of(seen & mask)),
            False: (cells_of(unseen & ~mask), cells_of(seen & ~mask)),
        }

    def mend(self, first_pass: bool) -> None:
        # Always emptying would sweep the mines to the edges. Later passes do it anyway: they
        # make few moves, and filling is what keeps them from ending.
        ahead = self.mask[self.undecided]
        denser_ahead = int(ahead.sum()) * self.mask.size > int(self.mask.sum()) * ahead.size
        for _ in range(1 + len(self.sites) // SITES_PER_EXTRA_MEND):
            self.settle(self.sites[self.rng.below(len(self.sites))], first_pass and denser_ahead)

    def settle(self, site: Cell, fill_on_tie: bool) -> None:
        """Empty or fill the undecided cells round a clue, whichever moves fewer mines."""
        if self.walled_in:
            if self.mask[site]:
                self.trade(site, site)
            return
        cells = [cell for cell in block(*site, *self.mask.shape) if self.undecided[cell]]
        surplus = sum(1 if self.mask[cell] else -1 for cell in cells)
        fill = surplus > 0 or (surplus == 0 and fill_on_tie and bool(self.pools[True][0]))
        for cell in cells:
            if self.mask[cell] != fill:
                self.trade(cell, site)

    def trade(self, cell: Cell, site: Cell) -> None:
        """Swap `cell` with one of the other kind that does not touch `site`, if there is any."""
        wanted = not self.mask[cell]
        for pool in self.pools[wanted]:
            while pool:
                other = self.take(pool, wanted)
                if self.mask[other] == wanted and other not in block(*site, *self.mask.shape):
                    self.mask[cell], self.mask[other] = wanted, not wanted
                    return

    def take(self, pool: list[Cell], mined: bool) -> Cell:
        """Of a few candidates, the most crowded mine or the least crowded gap: it undoes clumps."""
        places = [self.rng.below(len(pool)) for _ in range(CANDIDATES)]
        best = (max if mined else min)(places, key=lambda place: self.crowding(pool[place]))
        pool[best], pool[-1] = pool[-1], pool[best]
        return pool.pop()

    def crowding(self, cell: Cell) -> int:
        """The mines that share an edge with the cell."""
        near = block(*cell, *self.mask.shape)
        return sum(bool(self.mask[r, c]) for r, c in near if (r == cell[0]) != (c == cell[1]))


def _spread(where: Mask) -> Mask:
    return where | (numbers_of(where) > 0)
