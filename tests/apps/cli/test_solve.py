import json
import re

import pytest

from deminer import Board
from deminer._boards.generation import generate
from deminer._solver.analysis import analyse
from deminer._solver.consistency import proves
from deminer._solver.strategy import solve
from deminer.game import Game


@pytest.mark.parametrize("seed", range(4))
def test_each_move_has_its_reason_or_its_risk(command, seed):
    report = json.loads(command("solve", "--level", "9x9/16", "--seed", seed, "--json").out)
    board = generate("9x9/16", (0, 0), seed=seed)
    solution = solve(board)
    assert (Board.parse(report["board"]), report["seed"]) == (board, seed)
    assert report["won"] == solution.won
    assert [tuple(step["cell"]) for step in report["steps"]] == solution.moves
    game = Game(board)
    for cell, step in zip(solution.moves[1:], report["steps"][1:], strict=True):
        if cell in solution.guesses:
            assert step["risk"] == analyse(game.position).probabilities[cell] > 0
        else:
            assert proves(game.position, step["clues"], cell, count=step["uses_count"])
        game.reveal(*cell)


def test_a_file_is_played_from_its_own_first_click(command):
    status, out, _ = command("solve", "-", stdin="4x2/1 at 0,0\n..*.\n....\n")
    assert status == 0
    assert "1. (0, 0) is the first click.\n2. (0, 3) is safe" in out
    assert re.search(r"\(\d, 2\) is a guess: it is (an unavoidable 50/50|as safe.* 50.0%)", out)


def test_a_mine_is_proved_only_once(command):
    out = command("solve", "--level", "beginner", "--no-guess", "--seed", 1).out
    proved = re.findall(r"(\(\d, \d\)) is a mine:", out)
    assert len(proved) == len(set(proved)) > 0
    assert out.endswith("with 0 guesses.\n")


def test_a_first_click_on_a_mine_loses(command):
    out = command("solve", "-", "--first-click", 0, 2, stdin="3x1/1\n..*\n").out
    assert out.endswith("Lost at (0, 2), after 1 move with 0 guesses.\n")


@pytest.mark.parametrize("level", ["beginner", "Beginner", "9x9/10"])
def test_a_level_may_stand_in_place_of_the_file(command, level):
    assert command("solve", level, "--seed", 1) == command("solve", "--level", level, "--seed", 1)
    assert "do not fit" in command("solve", "2x2/9").err


def test_a_file_comes_before_the_level_of_its_name(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "expert").write_text("3x1/1\n..*\n")
    assert command("solve", "expert").out.startswith("3x1/1")


def test_a_fresh_seed_is_reported(command):
    first = command("solve", "--level", "newbie").out
    assert command("solve", "--level", "newbie", "--seed", first.split()[2]).out == first


@pytest.mark.parametrize(
    ("arguments", "stdin"),
    [
        ("- --seed 1", "3x1/1\n..*"),
        ("-", "3x1/1\n01?"),
        ("-", "2x1/2\n**"),
        ("--from mbf", ""),
        ("--level 2000x2000/1", ""),
        ("--start late", ""),
        ("--first-click 16 0", ""),
        ("--strategy lucky", ""),
    ],
)
def test_bad_input_prints_one_line(command, arguments, stdin):
    status, out, err = command("solve", *arguments.split(), stdin=stdin)
    assert (status, out, err.count("\n")) == (2, "", 1)
