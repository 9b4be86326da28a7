"""Estimates just past the budget, against the exact count that a larger budget gives."""

import time
from functools import partial

import numpy as np

from bench.table import Row, duration
from bench.timing import in_child
from deminer import analyse
from tests import hard

SEEDS = range(101, 113)  # No tuning has seen these.
LARGER_BUDGET = 10
KINDS = {
    "Holed lattice, 38x38/290": partial(hard.holed_lattice, "38x38/290"),
    "Lattice, 27x27/150": partial(hard.lattice, "27x27/150"),
    "Sparse lattice, 45x45/260": partial(hard.lattice, "45x45/260"),
}


def measure(make):
    """For each position just past the budget: the time, and the errors in points of its worst cell
    and of the cell that looks safest."""
    found = []
    for seed in SEEDS:
        position, _ = make(seed)
        began = time.process_time()
        estimate = analyse(position)
        seconds = time.process_time() - began
        if not estimate.exact and (truth := analyse(position, budget=LARGER_BUDGET)).exact:
            shown = estimate.probabilities
            errors = 100 * abs(shown - truth.probabilities)
            safest = np.nanargmin(np.where(shown > 0, shown, np.nan))
            found.append((seconds, np.nanmax(errors), errors.flat[safest]))
    return np.array(found)


def bench_estimates(rows):
    for kind, make in KINDS.items():
        seconds, cells, moves = in_child(measure, make).T
        rows.append(
            Row(
                f"{kind}: {len(seconds)} estimates",
                duration(seconds.mean()),
                result=f"worst cell {cells.max():.1f} points off, safest {moves.max():.1f}",
                target="15 and 3 points",
                met=bool(cells.max() <= 15 and moves.max() <= 3),
            )
        )
