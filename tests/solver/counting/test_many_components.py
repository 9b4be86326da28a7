"""Thousands of components, whose series the core joins with their tails dropped."""

from math import comb, log10

import numpy as np
import pytest

from deminer import Position, analyse, outcomes, sample
from tests import hard
from tests.oracles.brute import numbers_of

pytestmark = pytest.mark.native

BLOCKS, INTERIOR = 1500, 4000


def strip(mines):
    """Each ?1?1? holds one mine in its middle, or two at its ends."""
    return Position.parse("?1?1?" * BLOCKS + "?" * INTERIOR, mines)


def ways_by_doubles(mines):
    """The layouts in which 0, 1, ... blocks hold two mines."""
    return [
        comb(BLOCKS, doubles) * comb(INTERIOR, mines - BLOCKS - doubles)
        for doubles in range(min(BLOCKS, mines - BLOCKS) + 1)
    ]


@pytest.mark.parametrize("mines", [1600, 3000, 3001, 4000, 5499, 5500])
def test_the_chances_are_those_of_the_formula(mines):
    ways, analysis = ways_by_doubles(mines), analyse(strip(mines))
    doubles = sum(count * way for count, way in enumerate(ways)) / sum(ways)
    assert analysis.exact
    assert analysis.log10_layouts == pytest.approx(log10(sum(ways)), abs=1e-9)
    expected = [doubles / BLOCKS, 1 - doubles / BLOCKS, (mines - BLOCKS - doubles) / INTERIOR]
    assert analysis.probabilities[0, [500, 502, -1]] == pytest.approx(expected, abs=1e-12)


def test_samples_have_the_formula_s_mean_and_spread():
    ways = ways_by_doubles(4000)
    total, counts = sum(ways), np.arange(len(ways))
    chances = np.array([way / total for way in ways])
    mean = chances @ counts
    spread = (chances @ (counts - mean) ** 2) ** 0.5
    masks = sample(strip(4000), 1600, seed=1)
    doubles = masks[:, 0, : 5 * BLOCKS : 5].sum(1)
    assert (masks.sum((1, 2)) == 4000).all()
    assert doubles.mean() == pytest.approx(mean, abs=4 * spread / 40)
    assert doubles.std() == pytest.approx(spread, rel=0.08)


def test_a_large_board_with_scattered_clues_is_exact():
    position, mask = hard.scattered("500x500/50000", 0.1, seed=1)
    analysis, clues = analyse(position), position.cells >= 0
    risks = np.nan_to_num(analysis.probabilities)
    assert analysis.exact
    assert risks.sum() == pytest.approx(50_000, abs=1e-6)
    assert mask[risks == 1].all()
    assert not mask[risks == 0].any()
    assert (numbers_of(sample(position, 1, seed=1)[0]) == position.cells)[clues].all()
    cell = tuple(np.argwhere((risks > 0.3) & (risks < 0.4))[0])
    assert outcomes(position, cell).sum() == pytest.approx(1, abs=1e-9)
