"""`generate(efficiency=...)`."""

import numpy as np
import pytest

from deminer import (
    GenerationFailed,
    InvalidInput,
    bbbv,
    fewest_clicks,
    generate,
    generate_many,
    is_no_guess,
)
from deminer._boards import efficiency


@pytest.mark.parametrize(
    ("options", "mines"),
    [
        ({"efficiency": (1.5, None)}, [9, 19, 22, 26, 37, 48, 51, 54, 64, 79]),
        (
            {"efficiency": (1.0, 1.0), "index": 2**64 - 1, "start": "any"},
            [18, 22, 27, 29, 34, 37, 43, 53, 71, 76],
        ),
        (
            {"efficiency": (1.3, 1.6), "no_guess": True, "bbbv": (15, 25)},
            [5, 17, 19, 21, 24, 33, 45, 47, 60, 77],
        ),
    ],
)
def test_golden_boards(options, mines):
    board = generate("beginner", seed=7, **options)
    low, high = options["efficiency"]
    assert low <= fewest_clicks(board).efficiency <= (high or 8)
    assert np.flatnonzero(board.mask).tolist() == mines
    if "no_guess" in options:
        assert is_no_guess(board)
        assert 15 <= bbbv(board) <= 25


def test_a_board_that_fits_is_kept():
    assert generate("beginner", seed=1, efficiency=(0, None)) == generate("beginner", seed=1)


def test_many_are_the_same_boards_and_count_from_their_first_click():
    options = {"first_click": (0, 0), "seed": 2, "efficiency": (1.3, None)}
    for k, mask in enumerate(generate_many("beginner", 4, index=3, threads=2, **options)):
        assert np.array_equal(mask, generate("beginner", index=3 + k, **options).mask)
        assert fewest_clicks(mask, (0, 0)).efficiency >= 1.3


def test_a_range_that_is_too_rare_fails(monkeypatch):
    with pytest.raises(GenerationFailed, match="the 200 that were tried lay from"):
        generate("4x4/3", seed=1, efficiency=(7, None))
    with pytest.raises(GenerationFailed, match=r"1\.5 stands for 150%"):
        generate("beginner", efficiency=(150, None))
    monkeypatch.setattr(efficiency, "_MOST_WORK", 100_000)
    with pytest.raises(GenerationFailed, match="try a wider range"):
        generate("beginner", seed=1, efficiency=(2.2, 2.3))
    with pytest.raises(GenerationFailed, match="none of those drawn had a 3BV that fits"):
        generate("beginner", seed=1, efficiency=(1, None), bbbv=(60, 70))


def test_a_board_that_cannot_be_proved_is_not_passed_over(monkeypatch):
    best = fewest_clicks(generate("intermediate", seed=1)).efficiency
    monkeypatch.setattr(efficiency, "_ALLOWANCES", (1,))
    with pytest.raises(GenerationFailed, match="to be proved"):
        generate("intermediate", seed=1, efficiency=(best, best))


@pytest.mark.parametrize("wanted", [(1, None), (1.7, None), (0, 1.25)])
def test_a_plan_and_its_bound_choose_the_board_that_the_optimum_does(monkeypatch, wanted):
    board = generate("beginner", seed=1, efficiency=wanted)
    monkeypatch.setattr(efficiency, "_ALLOWANCES", (1, 10**7))
    assert generate("beginner", seed=1, efficiency=wanted) == board


@pytest.mark.native
def test_a_candidate_that_is_too_wide_does_not_end_the_search():
    assert generate("40x40/330", seed=1, efficiency=(1.2, None)) == generate("40x40/330", seed=1)


@pytest.mark.parametrize("bad", [1.5, (1,), (None, 2), (2, 1), (-1, 1), (np.nan, 1), ("1", "2")])
def test_a_bad_range(bad):
    with pytest.raises(InvalidInput, match="efficiency"):
        generate("beginner", efficiency=bad)
