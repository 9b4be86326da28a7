"""From a set of chords to the clicks that play it."""

import numpy as np
from numpy.typing import NDArray

from deminer._kernel.chord_graph import COVERED, FIXED, OPEN, UNFLAGGED, ZERO
from deminer._kernel.types import Action, Cell, Mask


def moves_of(grid: NDArray[np.uint8], chosen: Mask) -> list[tuple[Action, Cell]]:
    """Each chord comes as soon as its cell is open. Openings are clicked first, lone cells last."""
    width = grid.shape[1]
    steps = [down * width + right for down in (-1, 0, 1) for right in (-1, 0, 1) if down or right]
    roles, is_chosen = bytearray(grid.tobytes()), chosen.tobytes()
    moves: list[tuple[Action, Cell]] = []
    ready: list[int] = np.flatnonzero(chosen & (grid & OPEN > 0))[::-1].tolist()

    def click(action: Action, cell: int) -> None:
        moves.append((action, (cell // width - 1, cell % width - 1)))

    def uncover(cells: list[int]) -> None:
        while cells:
            cell = cells.pop()
            role = roles[cell]
            if role & COVERED:
                roles[cell] = OPEN
                if role & ZERO:
                    cells += [cell + step for step in steps]
                elif is_chosen[cell]:
                    ready.append(cell)

    def chord_all_that_are_ready() -> None:
        while ready:
            cell = ready.pop()
            around = [cell + step for step in steps]
            if any(roles[other] & COVERED for other in around):
                for other in around:
                    if roles[other] & UNFLAGGED:
                        roles[other] = 0
                        click("flag", other)
                click("chord", cell)
                uncover(around)

    uncover([cell + step for cell in np.flatnonzero(grid & FIXED).tolist() for step in steps])
    chord_all_that_are_ready()
    for starts in (grid & ZERO, chosen, grid & COVERED):
        for cell in np.flatnonzero(starts).tolist():
            if roles[cell] & COVERED:
                click("reveal", cell)
                uncover([cell])
                chord_all_that_are_ready()
    return moves
