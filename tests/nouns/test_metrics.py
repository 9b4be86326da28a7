import json
from dataclasses import asdict, astuple

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from deminer import EXPLODED, FLAG, HIDDEN, Board, InvalidInput, Level
from deminer._boards.generation import generate, generate_many
from deminer._boards.metrics import solved_bbbv
from deminer._kernel.pure import metrics as pure
from deminer.metrics import bbbv
from tests.oracles.uniformity import around


class Naive:
    """The definitions, followed to the letter."""

    def __init__(self, mask):
        self.mines = {cell for cell in np.ndindex(mask.shape) if mask[cell]}
        self.safe = set(np.ndindex(mask.shape)) - self.mines
        self.zeros = {cell for cell in self.safe if not around(cell) & self.mines}
        self.lone = {cell for cell in self.safe if not around(cell) & self.zeros}
        self.openings = self.groups(self.zeros)

    def groups(self, cells):
        groups = []
        for cell in cells:
            touching = [group for group in groups if group & around(cell)]
            groups = [group for group in groups if group not in touching]
            groups.append({cell}.union(*touching))
        return groups

    def opened_by(self, cell):
        zeros = next((opening for opening in self.openings if cell in opening), ())
        return {cell}.union(*map(around, zeros)) & self.safe

    def zini(self):
        covered, unflagged, clicks = set(self.safe), set(self.mines), 0

        def cost(cell):
            return len(around(cell) & unflagged) + 1 + (cell in covered)

        def premium(cell):
            near = around(cell) & covered
            return len(near & self.lone) + sum(bool(near & o) for o in self.openings) - cost(cell)

        by_columns = sorted(self.safe, key=lambda cell: cell[::-1])
        while covered:
            best = max((c for c in by_columns if c not in self.zeros), key=premium, default=None)
            if best is not None and premium(best) >= 0:
                clicks += cost(best)
                unflagged -= around(best)
                covered.difference_update(*map(self.opened_by, around(best)))
            else:
                clicks += 1
                units = covered & (self.zeros | self.lone)
                covered -= self.opened_by(next(c for c in by_columns if c in units))
        return clicks

    def metrics(self):
        openings = len(self.openings)
        return openings + len(self.lone), openings, len(self.groups(self.lone)), self.zini()


@st.composite
def boards(draw, tallest, widest):
    height, width = draw(st.integers(1, tallest)), draw(st.integers(1, widest))
    mines = round(height * width * draw(st.sampled_from([0.03, 0.1, 0.15, 0.2, 0.4, 0, 1])))
    return generate(Level(width, height, mines), start="any", seed=draw(st.integers(0, 999)))


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (".*.. ..*. ...*", (6, 1, 2, 5)),
        ("...*. ....* ..... *.... .*...", (3, 1, 2, 3)),
        (".", (1, 1, 0, 1)),
        ("*", (0, 0, 0, 0)),
        ("..*..", (2, 2, 0, 2)),
        ("... .*. ...", (8, 0, 1, 5)),
    ],
)
def test_small_boards(rows, expected):
    assert astuple(Board.parse(rows.replace(" ", "\n")).metrics()) == expected


@given(boards(10, 10) | boards(2, 70))
def test_metrics_follow_their_definitions(board):
    expected = Naive(board.mask).metrics()
    assert astuple(board.metrics()) == expected
    assert bbbv(board.mask) == bbbv(board) == expected[0]


@pytest.mark.native
@pytest.mark.parametrize("width", [1, 7, 30, 31, 32, 33, 62, 63, 64, 65, 127, 128, 200])
def test_the_back_ends_agree_across_word_boundaries(width):
    for percent in (4, 12, 22):
        board = generate(Level(width, 16, 16 * width * percent // 100), start="any", seed=width)
        assert astuple(board.metrics()) == pure.measure(board.mask)


@pytest.mark.native
@pytest.mark.parametrize("shape", [(7, 7), (9, 9), (16, 30), (8, 63), (8, 64), (7, 200), (70, 8)])
def test_openings_with_and_without_holes_are_counted(shape):
    densities = np.linspace(0.01, 0.2, 150).reshape(-1, 1, 1)
    masks = np.random.default_rng(1).random((len(densities), *shape)) < densities
    assert bbbv(masks).tolist() == pure.count_bbbv(masks).tolist()


@pytest.mark.parametrize("width", [7, 63, 64, 65, 200])
def test_an_opening_round_a_wall_of_any_length_is_one(width):
    mask = np.zeros((7, width), bool)
    mask[3, 3:-3] = True
    assert bbbv(mask) == 1


def test_the_outside_samples(samples):
    expected = json.loads((samples / "expected.json").read_text())
    known = [entry for entry in expected.values() if "zini" in entry]
    assert len(known) > 10
    for entry in known:
        metrics = asdict(Board.parse("\n".join(entry["layout"])).metrics())
        assert metrics == {name: entry[name] for name in metrics}


def test_one_huge_opening():
    assert astuple(Board.from_coordinates(200, 200, [(0, 0)]).metrics()) == (1, 1, 0, 1)


def test_a_stack_gives_an_array_and_a_mask_an_int():
    masks = generate_many("intermediate", 20, seed=1)
    singles = [bbbv(mask) for mask in masks]
    assert {type(value) for value in singles} == {int}
    assert bbbv(masks).tolist() == singles
    assert bbbv(masks.astype(float).transpose(0, 2, 1)[::-1]).tolist() == singles[::-1]
    assert bbbv(masks[:0]).shape == (0,)


@pytest.mark.parametrize("mask", [[], [0, 1], [[0, 2]], [[0], [0, 1]], "..*"])
def test_bad_masks_are_refused(mask):
    with pytest.raises(InvalidInput):
        bbbv(mask)


@pytest.mark.parametrize("dtype", [bool, "u1", "i1"])
def test_a_bad_value_is_found_in_any_cell(dtype):
    for cell in np.ndindex(2, 3, 35):
        masks = np.zeros((2, 3, 35), np.uint8)
        masks[cell] = 2
        for given_masks in (masks, masks[cell[0]]):
            with pytest.raises(InvalidInput, match="holds 2"):
                bbbv(given_masks.view(dtype))


@pytest.mark.parametrize(
    ("clicks", "expected"),
    [([(1, 2)], 0), ([(1, 2), (0, 4)], 1), ([(0, 0)], 1), ([(0, 0), (0, 4), (0, 3)], 2)],
)
def test_an_unfinished_game_scores_what_it_solved(clicks, expected):
    mask = Board.parse("...*.\n....*\n.....\n*....\n.*...").mask
    cells = np.full(mask.shape, HIDDEN)
    for click in clicks:
        cells[click] = EXPLODED
        for cell in Naive(mask).opened_by(click):
            cells[cell] = len(around(cell) & Naive(mask).mines)
    assert solved_bbbv(mask, cells) == expected


@given(boards(12, 40), st.sampled_from([0, 0.02, 0.1, 1]))
def test_an_opening_is_solved_only_with_all_its_rim(board, share_flagged):
    naive = Naive(board.mask)
    flagged = np.random.default_rng(0).random(board.mask.shape) < share_flagged
    done = {cell for cell in naive.safe if not flagged[cell]}
    openings = sum(naive.opened_by(min(zeros)) <= done for zeros in naive.openings)
    cells = np.where(flagged | board.mask, FLAG, 0)
    assert solved_bbbv(board.mask, cells) == openings + len(naive.lone & done)


def test_cells_of_another_shape_are_refused():
    with pytest.raises(InvalidInput, match="shape"):
        solved_bbbv([[0, 1]], [[1], [HIDDEN]])
