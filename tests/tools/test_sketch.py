"""Tracts and twins, worked out again from the probabilities."""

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


def sketched(level):
    """The open cells, the uncertain cells' risks, and the core's outline."""
    from tools.fit.native import compiled

    for position in stuck_in_play(level, 25):
        chances = analyse(position).probabilities
        risks = {cell: chances[cell] for cell in cells_where((chances > 0) & (chances < 1))}
        outline = compiled("fit_selfplay").outline(position.cells, position.mines)
        yield cells_where(position.cells >= 0), risks, outline


def tracts_of(clues, risks):
    left = set(risks)
    while left:
        tract = [left.pop()]
        for cell in tract:
            for centre in {cell} | (block_round(cell) & clues):
                tract += block_round(centre) & left
                left -= block_round(centre)
        yield tract


def test_tracts(level):
    counts = set()
    for clues, risks, (figure, mainland_risk, _) in sketched(level):
        mainland, *others = sorted(tracts_of(clues, risks), key=len, reverse=True)
        assert figure == pytest.approx(2 * (1 + len(others) / 2) ** 0.5 - 2)
        if all(len(mainland) > 2 * len(other) for other in others):
            lowest = min(risks[cell] for cell in mainland)
            assert mainland_risk == pytest.approx(6 * min(lowest, 0.5), abs=1e-3)
        counts.add(len(others))
    assert {0, 1} <= counts


def test_twins(level):
    agreed, with_twins = [], 0
    for clues, risks, (*_, twins) in sketched(level):
        boxes = {cell: frozenset(block_round(cell) & clues) for cell in risks}
        sizes = Counter(boxes.values())
        lone = Counter(
            round(65536 * risks[cell]) for cell, box in boxes.items() if box and sizes[box] == 1
        )
        for cell, real in twins.items():
            agreed.append(real == 48 * min(lone[round(65536 * risks[cell])], 5))
            with_twins += real > 48
    assert with_twins > 20
    assert np.mean(agreed) > 0.99  # The core tallies chances in a small table, where a few meet.
