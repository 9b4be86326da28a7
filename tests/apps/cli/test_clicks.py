"""`deminer clicks`, `metrics --fewest` and `generate --efficiency`."""

import json

import pytest

from deminer import Board, fewest_clicks, generate, render

CROSS = ".*.\n...\n.*.\n"


def test_the_plan_is_drawn_and_told(command):
    lines = command("clicks", "-", stdin=CROSS).out.splitlines()
    assert lines[1:4] == ["0|  1  F  1", "1|  2 b2  2", "2|  1  F  1"]
    assert lines[-2].startswith("4 clicks for a 3BV of 7, an efficiency of 175%")
    assert lines[-1] == "In order: open (1, 1), flag (0, 1), flag (2, 1), chord (1, 1)."


def test_json_from_a_first_click(command):
    told = json.loads(command("clicks", "-", "--first-click", 0, 0, "--json", stdin=CROSS).out)
    assert (told["clicks"], told["exact"], told["moves"][0]) == (5, True, ["reveal", [0, 0]])


def test_a_plan_that_is_not_proved_says_so(command):
    board = str(generate("intermediate", seed=1))
    assert "the best found" in command("clicks", "-", "--budget", 1e-9, stdin=board).out


def test_pictures(command, tmp_path):
    pytest.importorskip("PIL")
    plan = fewest_clicks(Board.parse(CROSS))
    for name in ("plan.png", "plan.svg"):
        assert command("clicks", "-", "-o", tmp_path / name, stdin=CROSS).status == 0
    assert (tmp_path / "plan.png").read_bytes() == render.png(plan) != render.png(plan.board)
    assert "-reveal1-chord4" in (tmp_path / "plan.svg").read_text()
    assert "suffix" in command("clicks", "-", "-o", tmp_path / "plan.txt", stdin=CROSS).err


def test_the_input_is_not_written_over(command, tmp_path):
    board = tmp_path / "board.svg"
    board.write_text(CROSS)
    assert "is the input" in command("clicks", board, "-o", board).err
    assert board.read_text() == CROSS


def test_metrics(command):
    assert command("metrics", "-", "--fewest", stdin=CROSS).out.split()[-2:] == ["4", "175%"]
    on_a_mine = command("metrics", "-", "--fewest", "--json", "--first-click", 0, 1, stdin=CROSS)
    assert json.loads(on_a_mine.out)[0]["fewest_clicks"] is None
    assert command("metrics", "-", "--fewest", stdin="2x1/2\n**\n").out.split()[-2:] == ["-", "-"]


@pytest.mark.parametrize(
    ("line", "high"),
    [
        ("beginner --efficiency 1.4", None),
        ("--efficiency 1.4 beginner", None),
        ("--efficiency=1.4 9x9/10", None),
        ("--efficiency 1.4 1.42 beginner", 1.42),
    ],
)
def test_the_high_end_of_the_efficiency_may_be_left_out(command, line, high):
    told = json.loads(command("generate", *line.split(), "--seed", 1, "--json").out)
    assert told["efficiency"] == [1.4, high]
    assert Board.parse(told["text"]) == generate("beginner", seed=1, efficiency=(1.4, high))
