import numpy as np
import pytest

from deminer import (
    FLAG,
    GameOver,
    InconsistentPosition,
    InvalidInput,
    Position,
    analyse,
    explain,
    hint,
)
from tests.oracles import brute
from tests.solver.counting.test_fragments import fragment
from tests.solver.explanation.checking import assert_proved


def test_reasons_hold_whatever_lies_past_the_cut():
    rng, kinds, unseen = np.random.default_rng(1), set(), 0
    for _ in range(200):
        position = brute.random_fragment(rng)
        flags = (position.cells < 0) & (rng.random(position.shape) < 0.2)
        position = Position(np.where(flags, FLAG, position.cells), None, position.cut)
        analysis = analyse(position)
        for row, col in analysis.safe + analysis.certain_mines:
            found = explain(position, (row, col))
            masks = brute.fragment_layouts(position, found.clues)
            assert set(masks[:, row + 1, col + 1].tolist()) == {found.risk}
            assert not found.uses_count
            assert_proved(position, found)
            kinds.add(found.logic)
            unseen += " past the " in found.text
    assert kinds == {"single", "pairs", "full"}
    assert unseen > 5


def test_a_hint_is_safe_or_else_the_safest():
    rng = np.random.default_rng(2)
    for _ in range(150):
        position = brute.random_fragment(rng)
        chances = analyse(position, density=0.3).probabilities
        if (chances < 1).any() and position.cells.max() >= 0:
            found = hint(position, density=0.3)
            assert found.risk == chances[found.cell] == pytest.approx(np.nanmin(chances))
            assert ("at a density of 30.0%" in found.text) == (found.risk > 0)


def test_an_unseen_cell_is_named_by_its_side():
    found = explain(fragment("2?20? 11100 ??000", "top,bottom"), (0, 1))
    assert found.text == (
        "(0, 1) is a mine: the 2 at (0, 2) has just 2 places for its mines now that 2 cells past "
        "the top edge are safe. 2 cells past the top edge are safe: the 0 at (0, 3) touches no "
        "mine."
    )
    assert [(step.cells, step.clues) for step in found.steps] == [(((0, 1),), ((0, 2), (0, 3)))]


def test_the_density_can_change_the_guess():
    position = fragment("?1?? ????")
    assert hint(position, density=0.1).cell == (0, 3)
    assert hint(position, density=0.3).cell == (0, 0)
    assert explain(position, (0, 3), density=0.1).text.endswith("10.0%, at a density of 10.0%.")


def test_an_untouched_fragment():
    assert hint(fragment("??? ???")).text == "Nothing is open yet: start at (0, 0)."
    found = hint(fragment("??? ???", "left,top"))
    assert (found.cell, found.risk) == ((1, 2), 99 / 480)


@pytest.mark.parametrize("grid", ["1?", "4x1/1\n0?1X", "00"])
def test_a_finished_fragment_has_no_hint(grid):
    with pytest.raises(GameOver):
        hint(fragment(grid))


def test_a_cell_past_the_cut_cannot_be_asked_about():
    with pytest.raises(InvalidInput, match="outside"):
        explain(fragment("0?", "left"), (0, -1))


def test_a_conflict_names_its_clues_in_the_fragment_s_own_rows():
    with pytest.raises(InconsistentPosition, match=r"the 0 at \(0, 0\) and the 3 at \(0, 1\)"):
        hint(fragment("03?", "left,top"))
