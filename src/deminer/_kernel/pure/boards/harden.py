"""Moves mines until a fair board is hard enough. Every choice here is frozen.

Of the fair boards of a small level, fewer than one in 10,000 is evil. So this climbs: it moves a
mine at random, and keeps the move if logic still clears the board, and with no less effort.
"""

from collections.abc import Iterator
from typing import Final

from deminer._kernel.difficulty import Demand
from deminer._kernel.pure.base.rng import Rng
from deminer._kernel.pure.boards.fairness import steps_to_clear
from deminer._kernel.pure.grid import block
from deminer._kernel.types import Cell, Mask

# One mine matters little on a larger board, where a fresh repair is the quicker way.
MOST_CELLS: Final = 1024
PICKS: Final = 8192


def rounds(mask: Mask, first_click: Cell, demand: Demand, rng: Rng) -> Iterator[None]:
    """Harden `mask` in place, as far as it goes. Yield after each move that is tried."""
    if mask.size > MOST_CELLS:
        return
    height, width = mask.shape
    opening = set(block(*first_click, height, width))
    best = steps_to_clear(mask, first_click, demand.most_full_steps)
    assert best is not None
    for _ in range(PICKS):
        if demand.is_met(best.pairs, best.full):
            return
        one, other = (divmod(rng.below(mask.size), width) for _ in range(2))
        if mask[one] == mask[other] or one in opening or other in opening:
            continue
        mask[one], mask[other] = mask[other], mask[one]
        steps = steps_to_clear(mask, first_click, demand.most_full_steps)
        # Pair steps settle ties, since boards with many are nearer to another full step.
        if steps is not None and (steps.full, steps.pairs) >= (best.full, best.pairs):
            best = steps
        else:
            mask[one], mask[other] = mask[other], mask[one]
        yield
