"""What stands round a typed grid is never taken for cells, and only a shown loss ends the game."""

import re

import pytest

from deminer import InvalidInput, Position, loads
from tools import check_typed

CROPS = ["? ? ?\n1 2 1\n0 0 0", "???\n121\n000", "xxx\n121\n...", "#,#,#\n1,2,1\n0,0,0"]


@pytest.mark.parametrize("crop", CROPS)
@pytest.mark.parametrize("size", ["9x9", "9 x 9", "8X8", "16×16", "30x16", "9*9", "20x20", "9 9"])
@pytest.mark.parametrize("layout", ["{size}\n{crop}", "{crop}\n{size}", "Help!\n{size}\n\n{crop}"])
def test_another_size_is_no_row(crop, size, layout):
    with pytest.raises(InvalidInput, match=f"size says {re.escape(size)}, but the grid is 3x3"):
        loads(layout.format(size=size, crop=crop), mines="unknown")


def test_a_row_that_looks_like_a_size_is_read_under_the_grids_size():
    rows = "11x11\n11111\n00000"
    with pytest.raises(InvalidInput, match="if it is a row, put 5x3 above"):
        loads(rows, mines="unknown")
    assert loads(f"5x3\n{rows}", mines="unknown").shape == (3, 5)


@pytest.mark.parametrize("read", [loads, Position.parse])
@pytest.mark.parametrize(
    ("text", "x", "lost"),
    [
        ("3x3/2\n1 x ?\n1 2 ?\n0 1 ?", "x", "3x3/2\n1X?\n12?\n01?"),
        ("3x3/2\n1x?\n12?\n01?", "x", "3x3/2\n1X?\n12?\n01?"),
        ("5x2/3\n1 X 2 X ?\n1 1 2 ? ?", "X", "5x2/3\n1X2X?\n112??"),
    ],
)
def test_an_x_that_deminer_did_not_write_is_asked_about(read, text, x, lost):
    with pytest.raises(InvalidInput, match=f'line 2.*"{x}=flag" or --symbols "{x}=exploded"'):
        read(text)
    assert str(read(text, symbols=f"{x}=flag")) == lost.replace("X", "F")
    assert str(read(text, symbols=f"{x}=exploded")) == lost
    assert str(loads(text, format="text")) == lost
    for saved in (lost, lost.replace("\n", "\r\n\r\n  ")):
        assert str(read(saved)) == lost


def test_metasweepers_10_is_covered_and_its_11_a_flag():
    text = "[[0, 0, 0, 0, 1, 10],\n [0, 0, 0, 0, 11, 1],\n [0, 0, 0, 0, 0, 0]]"
    assert str(loads(text, mines=1)) == "6x3/1\n00001?\n0000F1\n000000"


@pytest.mark.parametrize("name", ["", " ", "board = "])
@pytest.mark.parametrize(("width", "height"), [(3, 2), (4, 4), (9, 9), (30, 16)])
def test_a_list_of_covered_cells_is_no_numbered_format(name, width, height):
    text = name + str([[10] * width] * height).replace("],", "],\n")
    assert loads(text, mines=1).cells.tolist() == [[-1] * width] * height


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("1: #310\n2: 2#10\n3: 1110\n4: 0000\n5: 0111", "?310 2?10 1110 0000 0111"),
        ("  1 2 3 4\n1 0 0 0 0\n2 1 2 2 1\n3 2 ? F 2", "0000 1221 2?F2"),
        ("Puzzle #12\n? ? ?\n1 2 1\n0 0 0", "??? 121 000"),
        ("Puzzle #12\n###\n121\n000", "??? 121 000"),
    ],
)
def test_labels_and_titles_leave_no_cells(text, rows):
    assert str(loads(text, mines="unknown")).split("\n")[1:] == rows.split()


@pytest.mark.parametrize(("refused", "fails"), [(7, False), (8, True)])
def test_the_check_of_crops_fails_if_over_7_percent_are_refused(monkeypatch, refused, fails):
    verdicts = ["refused"] * refused + ["right"] * (100 - refused)
    monkeypatch.setattr(check_typed, "judge", lambda *_, **__: verdicts.pop())
    monkeypatch.setattr("sys.argv", ["check_typed", "--crops", "--texts=100"])
    with pytest.raises(SystemExit) as ending:
        check_typed.main()
    assert ending.value.code == fails
