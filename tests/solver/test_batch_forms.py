import numpy as np
import pytest

from deminer import (
    EXPLODED,
    FLAG,
    InconsistentPosition,
    InvalidInput,
    Position,
    analyse,
    analyse_many,
    outcomes,
)
from deminer._solver.analysis import outcomes_many

POSITION = Position.parse("5x4/5\n01F??\n0113?\n????X\n?????")
CELLS = np.argwhere(np.ones(POSITION.shape))


def test_masked_positions_are_those_that_analyse_refuses():
    positions = [POSITION.with_cell((2, 2), number) for number in range(9)]
    stack = np.stack([position.cells for position in positions])
    found = analyse_many(stack, POSITION.mines, errors="mask", threads=2)
    assert 1 < found.consistent.sum() < 9
    assert found.exact.tolist() == found.consistent.tolist()
    for index, position in enumerate(positions):
        if found.consistent[index]:
            one = analyse(position)
            np.testing.assert_array_equal(found.probabilities[index], one.probabilities)
            assert found.log10_layouts[index] == one.log10_layouts
        else:
            assert np.isnan(found.probabilities[index]).all()
            with pytest.raises(InconsistentPosition):
                analyse(position)
    shares = 10 ** (found.log10_layouts - analyse(POSITION).log10_layouts)
    np.testing.assert_allclose(shares, outcomes(POSITION, (2, 2))[:9])

    with pytest.raises(InconsistentPosition, match=f"^position {found.consistent.argmin()}: no"):
        analyse_many(stack, POSITION.mines)
    with pytest.raises(InvalidInput, match="errors must be"):
        analyse_many(stack, POSITION.mines, errors="ignore")


@pytest.mark.parametrize("clicks", [CELLS, range(len(CELLS))])
def test_outcomes_many_is_outcomes(clicks):
    assert {FLAG, EXPLODED} < set(POSITION.cells.flat)
    stack, totals = np.stack([POSITION.cells] * len(CELLS)), 4 + np.arange(len(CELLS)) % 2
    expected = [
        outcomes(Position(POSITION.cells, total), cell)
        for total, cell in zip(totals, CELLS, strict=True)
    ]
    np.testing.assert_array_equal(outcomes_many(stack, totals, clicks, threads=2), expected)
    assert outcomes_many(stack[:0], 4, []).shape == (0, 10)


@pytest.mark.parametrize(
    ("mines", "clicks", "cause"),
    [
        (5, [1, 2, 3], r"shape \(2,\) or \(2, 2\)"),
        (5, [1.0, 2.0], "whole numbers"),
        (5, [(0, 0), (0, 5)], r"position 1: \(0, 5\) is outside"),
        (5, [-1, 0], "position 0: -1 is outside"),
        ([5, 0], [0, 0], "position 1: no layout fits"),
    ],
)
def test_outcomes_many_names_what_is_wrong(mines, clicks, cause):
    with pytest.raises(InvalidInput, match=cause):
        outcomes_many([POSITION.cells] * 2, mines, clicks)
