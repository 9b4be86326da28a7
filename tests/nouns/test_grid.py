import ctypes
import itertools
import json
import sys

import numpy as np
import pytest

from deminer import InvalidInput
from deminer._boards.grid import count_neighbors, count_neighbours, update_board
from deminer._kernel.pure import grid as pure
from tests.oracles import naive_grid as naive

SHAPES = [(1, 1), (1, 7), (7, 1), (2, 2), (16, 30), (3, 63), (4, 64), (5, 65), (130, 3), (9, 129)]


def lists(text):
    return [list(row) for row in text.split()]


def as_bytes(board):
    return np.array(board, "S1").view(np.uint8)


def random_letters(random, shape, density):
    """Open cells and opened mines too, strewn as no real game would leave them."""
    chances = [1 - 2 * density, density * 0.8, density * 0.2, density / 2, density / 2]
    return random.choice(np.frombuffer(b"EMXB3", np.uint8), shape, p=chances)


@pytest.fixture
def deep_stack():
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(10_000)
    yield
    sys.setrecursionlimit(limit)


@pytest.mark.parametrize("shape", [*SHAPES, (3, 95), (3, 96), (3, 97), (50, 2), (100, 1)])
@pytest.mark.parametrize("density", [0.3, 1])
def test_counts_match_naive_code(shape, density):
    mask = np.random.default_rng(1).random(shape) < density
    counts = count_neighbours(mask)
    assert counts.dtype == np.uint8
    assert counts.tolist() == naive.count_neighbours(mask.tolist())


@pytest.mark.native
@pytest.mark.parametrize("shape", [(1100, 1000), (1025, 1024), (1, 1_100_000), (40, 16, 30)])
def test_large_counts_match_the_fallback(shape):
    mask = np.random.default_rng(2).random(shape) < 0.4
    expected = np.empty(shape, np.uint8)
    pure.count_neighbours(mask, expected)
    assert np.array_equal(count_neighbours(mask), expected)


@pytest.mark.parametrize("dtype", [bool, "u1", "i1", ">i4", "f2", "f8", "c8"])
def test_any_dtype_and_strides_are_counted(dtype):
    mask = (np.random.default_rng(3).random((6, 10)) < 0.4).astype(dtype)
    for view in (mask, mask.T, mask[::-1, ::2], np.broadcast_to(mask[0], (3, 10)), mask.tolist()):
        assert count_neighbors(view).tolist() == naive.count_neighbours(view)


def test_the_masks_of_a_stack_do_not_touch():
    masks = np.random.default_rng(4).random((5, 3, 4)) < 0.5
    assert count_neighbours(masks).tolist() == [naive.count_neighbours(mask) for mask in masks]
    assert count_neighbours(masks[:0]).shape == (0, 3, 4)


def test_out_may_be_strided_or_the_mask_itself():
    mask = (np.random.default_rng(5).random((6, 50)) < 0.4).astype(np.uint8)
    expected = naive.count_neighbours(mask)
    for out in (np.empty_like(mask), np.empty((50, 6), np.uint8).T, mask):
        assert count_neighbours(mask, out) is out
        assert out.tolist() == expected


@pytest.mark.parametrize(
    ("mask", "cause"),
    [
        (np.array([[0, 1], [1, 2]], np.uint8), r"\(1, 1\) holds 2"),
        (np.array([[0, -1]], np.int8), "holds -1"),
        (np.array([[0, 255]], np.uint8).view(bool), "holds 255"),
        (np.pad(np.uint8([[9]]), ((200, 0), (200, 0))), r"\(200, 200\) holds 9"),
        ([[0.5]], "holds 0.5"),
        ([[0, 1], [0]], "equally long"),
        (np.zeros((0, 3), bool), "no cells"),
        (np.zeros(3, bool), "dimensions"),
        (np.zeros((1, 1, 1, 1), bool), "dimensions"),
        (np.broadcast_to(False, (20_000, 20_000)), "limit"),
    ],
)
def test_a_bad_mask_is_refused(mask, cause):
    with pytest.raises(InvalidInput, match=cause):
        count_neighbours(mask)


def test_a_bad_value_is_found_in_any_cell():
    for cell in np.ndindex(6, 41):
        mask = np.zeros((6, 41), np.uint8)
        mask[cell] = 2
        with pytest.raises(InvalidInput, match="holds 2"):
            count_neighbours(mask)


def test_a_bad_mask_leaves_out_alone():
    out = np.full((1, 2), 7, np.uint8)
    with pytest.raises(InvalidInput):
        count_neighbours(np.uint8([[1, 2]]), out)
    assert out.tolist() == [[7, 7]]


@pytest.mark.parametrize(
    "out",
    [[[0, 0]], np.zeros((1, 2)), np.zeros((2, 1), "u1"), np.broadcast_to(np.uint8(0), (1, 2))],
)
def test_a_bad_out_is_refused(out):
    with pytest.raises(InvalidInput, match="out "):
        count_neighbours([[0, 1]], out)


def test_the_leetcode_examples():
    board = lists("EEEEE EEMEE EEEEE EEEEE")
    first_row = board[0]
    assert update_board(board, (3, 0)) is board
    assert board[0] is first_row
    assert board == lists("B1E1B B1M1B B111B BBBBB")
    assert update_board(board, [1, 2]) == lists("B1E1B B1X1B B111B BBBBB")
    assert update_board(board, (0, 2)) == lists("B111B B1X1B B111B BBBBB")
    assert update_board(lists("EEE EME EEE"), (0, 0)) == lists("1EE EME EEE")
    assert update_board(lists("MMM MEX MMM"), (1, 1)) == lists("MMM M8X MMM")


@pytest.mark.parametrize("letter", "BX18")
def test_a_click_on_an_open_cell_changes_nothing(letter):
    assert update_board([[letter, "E"]], (0, 0)) == [[letter, "E"]]


def test_every_small_empty_board_opens_whole_from_every_cell():
    for shape in itertools.product(range(1, 13), repeat=2):
        for cell in np.ndindex(shape):
            assert (update_board(np.full(shape, b"E"), cell) == b"B").all()


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("density", [0.01, 0.06, 0.4])
@pytest.mark.usefixtures("deep_stack")
def test_clicks_match_the_recursive_reveal(shape, density):
    random = np.random.default_rng(6)
    board = random_letters(random, shape, density)
    expected = board.view("S1").astype(str).tolist()
    for _ in range(12):
        cell = tuple(random.integers(shape))
        assert np.array_equal(update_board(board, cell), as_bytes(naive.reveal(expected, *cell)))


@pytest.mark.native
@pytest.mark.parametrize("density", [0.005, 0.05, 0.08, 0.45])
def test_large_clicks_match_the_fallback_on_any_strides(density):
    random = np.random.default_rng(7)
    for view in (lambda a: a, np.transpose, lambda a: a[::-1, ::-2], lambda a: a[3:-3, 5:133]):
        whole = random_letters(random, (140, 200), density)
        expected = whole.copy()
        for _ in range(8):
            cell = tuple(random.integers(view(whole).shape))
            update_board(view(whole), cell)
            pure.update_board(view(expected), *cell)
        assert np.array_equal(whole, expected)


@pytest.mark.native
def test_a_click_on_very_long_rows_matches_the_fallback():
    board = random_letters(np.random.default_rng(8), (6, 2100), 0.004)
    expected = board.copy()
    for col in range(0, 2100, 300):
        update_board(board, (2, col))
        pure.update_board(expected, 2, col)
    assert np.array_equal(board, expected)


def test_a_flood_crosses_from_word_to_word_by_a_corner():
    for first, second in itertools.permutations([(0, 63), (1, 64)]):
        for view in (lambda a: a, np.flipud):
            board = np.full((2, 128), b"B")
            view(board)[first] = view(board)[second] = b"E"
            assert (update_board(view(board), first) == b"B").all()


def test_a_flood_follows_a_winding_path_one_cell_wide():
    board = np.full((9, 199), b"E")
    board[:-1, 1::4] = board[1:, 3::4] = b"B"
    assert (update_board(board, (0, 0)) == b"B").all()


def test_other_buffers_are_changed_in_place():
    data = bytearray(b"EEEEEM")
    for board in (memoryview(data).cast("B", (2, 3)), (ctypes.c_char * 3 * 2).from_buffer(data)):
        data[:] = b"EEEEEM"
        assert update_board(board, (0, 0)) is board
        assert data == b"B1EB1M"


def test_a_copy_leaves_the_board_alone():
    board = lists("EEM")
    assert update_board(board, (0, 0), copy=True) == lists("B1M")
    assert board == lists("EEM")
    read_only = np.frombuffer(b"EEM", "S1").reshape(1, 3)
    assert update_board(read_only, (0, 0), copy=True).tolist() == [[b"B", b"1", b"M"]]


def test_rows_that_are_one_list_come_apart():
    assert update_board([["E", "M"]] * 3, (0, 0)) == lists("2M EM EM")


@pytest.mark.parametrize(
    ("board", "click", "cause"),
    [
        ([], (0, 0), "no cells"),
        ([[]], (0, 0), "no cells"),
        (lists("EE E"), (0, 0), "row 1 has 1 cells"),
        (["EE"], (0, 0), "row 0 must be a list"),
        (lists("EE E0"), (0, 0), r"\(1, 1\) holds '0'"),
        ([["E", "", "EE"]], (0, 0), r"\(0, 1\) holds ''"),
        ([["E", ["E"]]], (0, 0), r"holds \['E'\]"),
        ([["E", "é"]], (0, 0), "holds 'é'"),
        (lists("EE"), (0, 2), "outside"),
        (lists("EE"), (-1, 0), "outside"),
        (lists("EE"), (0, 0.0), "whole number"),
        (lists("EE"), 0, "pair"),
        (None, (0, 0), "not None"),
        (bytearray(b"EE"), (0, 0), "2 dimensions"),
        (np.full((1, 1), "E"), (0, 0), "ASCII bytes"),
        (np.zeros((0, 2), np.uint8), (0, 0), "no cells"),
        (np.frombuffer(b"EE", np.uint8).reshape(1, 2), (0, 0), "read-only"),
        (np.broadcast_to(np.uint8(69), (20_000, 20_000)), (0, 0), "limit"),
    ],
)
def test_bad_input_is_refused_and_changes_nothing(board, click, cause):
    before = repr(board)
    with pytest.raises(InvalidInput, match=cause):
        update_board(board, click)
    assert repr(board) == before


@pytest.mark.parametrize("col", [40, 69])
def test_every_unknown_byte_is_refused(col):
    for byte in set(range(256)) - set(b"MEBX12345678"):
        board = np.full((2, 70), ord("E"), np.uint8)
        board[1, col] = byte
        with pytest.raises(InvalidInput, match=rf"\(1, {col}\)"):
            update_board(board, (0, 0))
        assert np.count_nonzero(board == ord("E")) == 139


def test_the_leetcode_sample_is_what_its_click_gives(samples):
    after = json.loads((samples / "leetcode" / "12x7.json").read_text())
    before = [["M" if letter == "M" else "E" for letter in row] for row in after]
    assert update_board(before, (0, 0)) == after
