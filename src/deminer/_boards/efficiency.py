"""Boards whose best efficiency is in a range: the first that fits of a stream of candidates."""

import hashlib
import math
from collections.abc import Callable, Iterator
from typing import Any, Final, TypeAlias

import numpy as np

from deminer._boards.clicking import Clearing
from deminer._boards.metrics import bbbv
from deminer._kernel import backend
from deminer._kernel.checks import show
from deminer._kernel.interrupt import poll
from deminer._kernel.types import Cell, Mask
from deminer.errors import GenerationFailed, InvalidInput

Efficiency: TypeAlias = tuple[float, float | None]
Draw: TypeAlias = Callable[[int, int, int], Mask]  # some boards: their seed, first index and count

_MOST_EFFICIENCY: Final = 8  # No click solves more of the 3BV.
_MOST_CELLS_AT_ONCE: Final = 1 << 16

# When a search gives up. Raising these changes no board: it only turns errors into boards.
_MOST_WORK: Final = 600_000_000 if backend.BACKEND == "native" else 10_000_000
# For one candidate, each in turn: a rough plan and its bound place most of the hard ones.
_ALLOWANCES: Final = (
    (4_000_000, 60_000_000, 1_000_000_000) if backend.BACKEND == "native" else (20_000_000,)
)
_FAIR_SAMPLE: Final = 200
_WORK_PER_CELL: Final = 100  # to find a candidate's graph
_WORK_PER_BOARD: Final = 3000


def as_efficiency(value: Any) -> Efficiency:
    try:
        low, high = value
    except (TypeError, ValueError):
        raise InvalidInput(f"efficiency must be a (low, high) pair, not {show(value)}") from None
    low = _as_ratio(low, "low", 0.0)
    if low > _MOST_EFFICIENCY:
        raise GenerationFailed(
            f"no board has an efficiency of {low:g} or more: it is a ratio, so 1.5 stands for 150%"
        )
    high = math.inf if high is None else _as_ratio(high, "high", low)
    return low, None if high == math.inf else high


def _as_ratio(value: Any, end: str, least: float) -> float:
    is_number = isinstance(value, float | int | np.floating | np.integer)
    if not is_number or isinstance(value, bool) or not value >= least:
        raise InvalidInput(
            f"the {end} end of efficiency must be a number of at least {least:g}, not {show(value)}"
        )
    return float(min(value, 10**300) if isinstance(value, int) else value)


def find_board(
    draw: Draw,
    work_per_draw: int,
    seed: int,
    index: int,
    first_click: Cell | None,
    efficiency: Efficiency,
    bbbv_range: tuple[int, int] | None,
) -> Mask:
    """Each candidate is proved to be in the range or out of it, so no budget has a say."""
    low, high = efficiency[0], math.inf if efficiency[1] is None else efficiency[1]
    least_bbbv, most_bbbv = bbbv_range or (0, math.inf)
    work, seen = 0, []
    for mask, value in _candidates(draw, seed, index):
        poll()
        if value and least_bbbv <= value <= most_bbbv:
            reached, spent = _place(Clearing(mask, None, first_click), value, low, high)
            if low <= reached <= high:
                return mask
            seen.append(reached)
            work += spent + _WORK_PER_BOARD + _WORK_PER_CELL * mask.size
        work += work_per_draw
        if work > _MOST_WORK or (len(seen) == _FAIR_SAMPLE and _is_far_from(seen, low, high)):
            break
    raise GenerationFailed(_explain_failure(efficiency, seen, seed, index))


def _place(clearing: Clearing, value: int, low: float, high: float) -> tuple[float, int]:
    """A plan's efficiency, which is in the range just if the best is; and the work that it took."""
    work = 0
    for allowance in _ALLOWANCES:
        chords = clearing.search(allowance)
        work += chords.work
        least, most = value / clearing.clicks(chords), value / max(chords.lower_bound, 1)
        if most < low or least > high or low <= least <= most <= high:
            return least, work
        if work > _MOST_WORK:
            break
    raise GenerationFailed(
        f"a board that was drawn has a best efficiency from {least:.3f} to {most:.3f}, and is too "
        "wide for it to be proved in the range or out of it: try another seed or a smaller level"
    )


def _is_far_from(seen: list[float], low: float, high: float) -> bool:
    """Whether the range lies further from all that were seen than they lie from each other."""
    spread = max(max(seen) - min(seen), 0.5)
    return low > max(seen) + spread or high < min(seen) - spread


def _candidates(draw: Draw, seed: int, index: int) -> Iterator[tuple[Mask, int]]:
    """Each with its 3BV: the board of this index, then those of a seed made from it and `seed`.

    Frozen, since boards depend on it.
    """
    first = draw(seed, index, 1)[0]
    yield first, bbbv(first)
    own = int.from_bytes(hashlib.sha256(seed.to_bytes(8) + index.to_bytes(8)).digest()[:8])
    drawn = 0
    while True:
        size = max(min(drawn // 4, _MOST_CELLS_AT_ONCE // first.size), 1)
        masks = draw(own, drawn, size)
        yield from zip(masks, bbbv(masks).tolist(), strict=True)
        drawn += size


def _explain_failure(efficiency: Efficiency, seen: list[float], seed: int, index: int) -> str:
    low, high = efficiency
    wanted = f"{low:g} or more" if high is None else f"{low:g} to {high:g}"
    text = f"found no board with a best efficiency of {wanted} (seed {seed}, index {index}): "
    if not seen:
        return text + "none of those drawn had a 3BV that fits"
    longer = ", or the compiled core, which searches longer" * (backend.BACKEND == "python")
    return (
        f"{text}the {len(seen):,} that were tried lay from {min(seen):.3f} to {max(seen):.3f}, "
        f"so try a wider range{longer}"
    )
