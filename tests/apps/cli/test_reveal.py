import json

import pytest

from deminer import Board
from deminer._io.formats import save

BOARD = ".....\n..*..\n.....\n....."
OPENED = ["B1E1B", "B1M1B", "B111B", "BBBBB"]


@pytest.mark.parametrize("format", ["text", "leetcode", "mbf", "npy"])
def test_a_click_on_a_file_of_any_format(command, tmp_path, format):
    save(Board.parse(BOARD), tmp_path / "board", format)
    status, out, err = command("reveal", tmp_path / "board", 3, 0)
    assert (status, out.splitlines(), err) == (0, OPENED, "")


@pytest.mark.parametrize("options", [(), ("--json",)])
def test_the_output_can_be_clicked_again(command, options):
    first = command("reveal", "-", 3, 0, *options, stdin=BOARD).out
    second = command("reveal", "-", 1, 2, *options, stdin=first).out
    third = command("reveal", "-", 0, 2, "--json", stdin=second).out
    assert json.loads(third) == [list(row) for row in ["B111B", "B1X1B", "B111B", "BBBBB"]]


@pytest.mark.parametrize(
    ("text", "row", "cause"),
    [
        (BOARD, 4, "outside"),
        (BOARD, -1, "(-1, 0) is outside"),
        (BOARD, -25, "(-25, 0) is outside"),
        (BOARD, "--jsno", "No such option"),
        ("2x1/1\n1?", 0, "position"),
        ("", 0, "input"),
    ],
)
def test_bad_input_gets_one_line(command, text, row, cause):
    status, out, err = command("reveal", "-", row, 0, stdin=text)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err
