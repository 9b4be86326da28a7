"""The features of regions and linked cells, worked out again from the probabilities."""

import shutil
from collections import Counter
from itertools import product

import numpy as np
import pytest

from deminer import analyse
from tests.solver.guessing.positions import stuck_in_play

pytest.importorskip("Cython")
pytestmark = [
    pytest.mark.native,
    pytest.mark.skipif(not shutil.which("cc"), reason="needs a C compiler"),
    pytest.mark.parametrize("level", ["expert", "9x9/20", "40x6/45"]),
]


def block_round(cell):
    return set(product(*(range(index - 1, index + 2) for index in cell)))


def cells_where(mask):
    return set(map(tuple, np.argwhere(mask).tolist()))


def extracted(level):
    """The open cells, the uncertain cells' risks, and some of the core's features."""
    from tools.fit.native import selfplay

    for position in stuck_in_play(level, 25):
        chances = analyse(position).probabilities
        risks = {cell: chances[cell] for cell in cells_where((chances > 0) & (chances < 1))}
        features = selfplay.sample_features(position.cells, position.mines)
        yield cells_where(position.cells >= 0), risks, features


def regions_of(clues, risks):
    left = set(risks)
    while left:
        region = [left.pop()]
        for cell in region:
            for centre in {cell} | (block_round(cell) & clues):
                region += block_round(centre) & left
                left -= block_round(centre)
        yield region


def test_regions(level):
    counts = set()
    for clues, risks, (feature, largest_risk, _) in extracted(level):
        largest, *others = sorted(regions_of(clues, risks), key=len, reverse=True)
        assert feature == pytest.approx(2 * (1 + len(others) / 2) ** 0.5 - 2)
        if all(len(largest) > 2 * len(other) for other in others):
            lowest = min(risks[cell] for cell in largest)
            assert largest_risk == pytest.approx(6 * min(lowest, 0.5), abs=1e-3)
        counts.add(len(others))
    assert {0, 1} <= counts


def test_linked_cells(level):
    agreed, with_links = [], 0
    for clues, risks, (*_, linked) in extracted(level):
        boxes = {cell: frozenset(block_round(cell) & clues) for cell in risks}
        sizes = Counter(boxes.values())
        lone = Counter(
            round(65536 * risks[cell]) for cell, box in boxes.items() if box and sizes[box] == 1
        )
        for cell, feature in linked.items():
            agreed.append(feature == 48 * min(lone[round(65536 * risks[cell])], 5))
            with_links += feature > 48
    assert with_links > 20
    assert np.mean(agreed) > 0.99  # The core tallies chances in a small table, where a few meet.
