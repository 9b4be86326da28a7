"""Sweeps on bitboards must agree with the work lists, which `solve` and `count_steps` use."""

import numpy as np
import pytest

from deminer import HIDDEN, Board, generate, is_no_guess, solve, solve_many
from deminer._kernel import backend
from deminer._kernel.pure import analysis as plain_analysis
from deminer.errors import FalseProof

pytestmark = pytest.mark.native

# The limits of a tile from both sides and either way up, strips, and tiles that meet at corners.
LEVELS = [
    *("32x16/90", "33x16/90", "30x17/85", "16x32/90", "17x30/85", "61x29/260", "29x61/260"),
    *("6x16/16", "70x3/9", "3x70/9", "29x3/14", "9x9/16"),
]


def boards_of(level, count):
    return [generate(level, (0, 0), start="opening", seed=7, index=index) for index in range(count)]


@pytest.mark.parametrize("level", LEVELS)
def test_pairs_clear_just_the_boards_that_need_no_count(level):
    cleared = []
    for board in boards_of(level, 150):
        is_fair, _, full_steps = backend.generate.count_steps(board.mask.view(np.uint8), (0, 0))
        cleared.append(is_no_guess(board, logic="pairs"))
        assert cleared[-1] == (is_fair and not full_steps)
    assert any(cleared)
    assert not all(cleared)


@pytest.mark.parametrize(
    ("level", "index"), [("30x16/85", 968), ("30x16/85", 2454), ("7x16/20", 867), ("7x16/20", 1085)]
)
def test_the_rare_boards_that_need_clues_a_knights_move_apart_are_cleared(level, index):
    assert is_no_guess(generate(level, (0, 0), start="opening", seed=7, index=index), logic="pairs")


@pytest.mark.parametrize("level", LEVELS)
def test_games_take_the_same_guesses_either_way(level):
    boards = boards_of(level, 20)
    played = solve_many([board.mask for board in boards], (0, 0), strategy="fast")
    solutions = [solve(board, strategy="fast") for board in boards]
    assert played.won.tolist() == [solution.won for solution in solutions]
    assert played.guess_counts.tolist() == [len(solution.guesses) for solution in solutions]


@pytest.mark.parametrize("level", LEVELS)
def test_analysis_agrees_with_the_fallback_even_where_a_number_is_wrong(level):
    rng, verdicts = np.random.default_rng(7), set()
    for index, board in enumerate(boards_of(level, 6)):
        is_open = ~board.mask & (rng.random(board.mask.shape) < 0.85)
        cells = np.where(is_open, board.numbers.astype(np.int8), np.int8(HIDDEN))
        if index % 2:
            cells.flat[rng.choice(np.flatnonzero(is_open & (cells < 7)))] += 2
        found, expected = np.zeros((2, *cells.shape))
        question = cells, board.level.mines, False, 1.0
        fits = backend.analysis.analyse(*question, found) is not None
        assert fits == (plain_analysis.analyse(*question, expected) is not None)
        if fits:
            np.testing.assert_allclose(found, expected, atol=1e-12)
        verdicts.add(fits)
    assert verdicts == {False, True}


def play_misinformed(board, numbers):
    mask = Board.parse(board).mask
    cells = np.full(mask.shape, HIDDEN, np.int8)
    for cell, number in numbers.items():
        cells[cell] = number
    endings, guess_counts = np.empty(1, np.uint8), np.empty(1, np.int32)
    player = backend.play.Player(*mask.shape)
    player.play_many(mask[None].view(np.uint8), None, cells, endings, guess_counts)


def test_the_referee_refuses_a_mine_deep_in_the_sweeps():
    # The 0s lead to (0, 5). Its false 1 then puts a mine on (0, 6), and so none on (0, 8).
    with pytest.raises(FalseProof, match=r"\(0, 8\) safe"):
        play_misinformed("........*..", {(0, 0): 0, (0, 5): 1, (0, 7): 1})


def test_a_clue_that_the_sweeps_leave_unmet_is_an_error():
    with pytest.raises(FalseProof, match="does not agree"):
        play_misinformed("........*..*\n............", {(0, 0): 0, (0, 4): 1})
