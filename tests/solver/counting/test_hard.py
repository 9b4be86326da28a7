"""Positions that strain the counting: exact where that is promised, and sound everywhere."""

import json
import math
from functools import cache

import numpy as np
import pytest

import deminer
from deminer import EXPLODED, Position, analyse
from tests import hard
from tests.oracles import brute
from tests.oracles.sweep import count_layouts

KINDS = hard.EXPERT | hard.LARGE
native = pytest.mark.native

# Seeds and sizes at which the oracle, and the fallback where it takes part, are quick.
COUNTED = [
    pytest.param(hard.EXPERT["lattice"], 9, id="lattice", marks=native),
    pytest.param(hard.EXPERT["scattered"], 1, id="scattered"),
    pytest.param(hard.EXPERT["crowded"], 1, id="crowded"),
    pytest.param(hard.EXPERT["dense"], 1, id="dense"),
    pytest.param(lambda seed: hard.lattice("30x8/50", seed), 1, id="narrow lattice"),
    pytest.param(lambda seed: hard.lattice("300x3/180", seed), 1, id="short strip"),
    pytest.param(lambda seed: hard.many_fronts("50x50/500", 40, seed), 1, id="some fronts"),
]


@cache
def analysed(kind, seed):
    position, mask = KINDS[kind](seed)
    return analyse(position), mask


def test_the_oracle_agrees_with_brute_force():
    rng = np.random.default_rng(4)
    for _ in range(100):
        position, mask = brute.random_position(rng, 11)
        if mask.any() and rng.random() < 0.5:
            position = position.with_cell(tuple(np.argwhere(mask)[0]), EXPLODED)
        assert count_layouts(position) == len(brute.layouts(position))


@pytest.mark.parametrize(("make", "seed"), COUNTED)
def test_counts_and_chances_agree_with_the_oracle(make, seed):
    position, _ = make(seed)
    result, layouts = analyse(position), count_layouts(position)
    assert result.exact
    assert result.log10_layouts == pytest.approx(math.log10(layouts), abs=1e-9)
    doubt = np.where(result.probabilities % 1 > 0, result.probabilities, 0)
    cell = np.unravel_index(doubt.argmax(), doubt.shape)
    chance = count_layouts(position.with_cell(cell, EXPLODED)) / layouts
    assert 0 < chance < 1
    assert result.probabilities[cell] == pytest.approx(chance, abs=1e-11)


@native
@pytest.mark.parametrize(
    ("kind", "log10_layouts"),
    # From `count_layouts`, which takes some seconds for each.
    [("lattice", 23.095739232803), ("strip", 418.674624571441), ("many fronts", 1743.381511945312)],
)
def test_counts_at_full_size(kind, log10_layouts):
    assert analysed(kind, 1)[0].log10_layouts == pytest.approx(log10_layouts, abs=1e-9)


@native
@pytest.mark.parametrize("seed", [1, 2, 3])
@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind != "large lattice"])
def test_exact_chances_add_up_to_every_clue_and_to_the_total(kind, seed):
    result, _ = analysed(kind, seed)
    cells, chances = result.position.cells, np.nan_to_num(result.probabilities)
    around = np.lib.stride_tricks.sliding_window_view(np.pad(chances, 1), (3, 3)).sum((2, 3))
    assert result.exact
    np.testing.assert_allclose(around[cells >= 0], cells[cells >= 0], rtol=0, atol=1e-9)
    assert chances.sum() == pytest.approx(result.position.mines, abs=1e-7)


@pytest.mark.parametrize("kind", KINDS)
def test_certain_cells_are_true_of_the_board(kind):
    if deminer.BACKEND != "native" and kind in ("lattice", "large lattice", "large scattered"):
        pytest.skip("the fallback needs many seconds to spend its budget")
    result, mask = analysed(kind, 1)
    assert result.safe
    assert not mask[result.probabilities == 0].any()
    assert mask[result.probabilities == 1].all()


@native
@pytest.mark.parametrize("kind", ["lattice", "strip", "many fronts", "large scattered"])
def test_turning_the_board_turns_the_answer(kind):
    result, _ = analysed(kind, 2)
    turned = analyse(Position(np.rot90(result.position.cells), result.position.mines))
    assert turned.log10_layouts == pytest.approx(result.log10_layouts, abs=1e-9)
    expected = np.rot90(result.probabilities)
    np.testing.assert_allclose(turned.probabilities, expected, rtol=0, atol=1e-10)


@native
def test_a_large_lattice_is_estimated_and_says_so():
    result, mask = analysed("large lattice", 1)
    unsure = result.probabilities % 1 > 0
    assert not result.exact
    assert np.nansum(result.probabilities) == pytest.approx(result.position.mines, abs=0.5)
    error = np.mean((result.probabilities[unsure] - mask[unsure]) ** 2)
    assert error < mask[unsure].var()  # which is the error of the best flat guess


@native
def test_the_outside_samples(samples):
    for name, expected in json.loads((samples / "hard/expected.json").read_text()).items():
        result = analyse(Position.parse((samples / "hard" / name).read_text()))
        if "layout" in expected:
            assert all(expected["layout"][row][col] == "." for row, col in result.safe)
            assert all(expected["layout"][row][col] == "*" for row, col in result.certain_mines)
            continue
        assert result.exact
        assert result.log10_layouts == pytest.approx(expected["log10_layouts"], abs=1e-6)
        assert len(result.safe) == expected["safe"]
        assert len(result.certain_mines) == expected["certain_mines"]
        for row, col, chance in expected["probability_at"]:
            assert result.probabilities[row, col] == pytest.approx(chance, abs=1e-8)
