"""The commands `generate` and `metrics`."""

import datetime
import json
import re
from dataclasses import asdict

import numpy as np
import pytest

from deminer import Board, Position, render
from deminer._boards.generation import daily, generate, generate_many
from deminer._io.formats import load, load_all, save
from deminer.metrics import grade


def test_generate_prints_an_expert_board(command):
    assert command("generate", "--seed", 4) == (0, f"{generate('expert', seed=4)}\n", "")


def test_a_fresh_seed_is_reported(command):
    _, out, err = command("generate", "beginner")
    assert Board.parse(out) == generate("beginner", seed=int(re.fullmatch(r"seed (\d+)\n", err)[1]))


def test_every_option_reaches_the_board(command):
    line = "9x9/20 --no-guess --seed 1 --index 7 --first-click 0 8 --method repair --logic pairs"
    report = json.loads(command("generate", *line.split(), "--bbbv", 30, 35, "--json").out)
    options = {"no_guess": True, "seed": 1, "index": 7, "method": "repair", "logic": "pairs"}
    assert report == options | {
        "level": "9x9/20",
        "first_click": [0, 8],
        "start": "opening",
        "bbbv": [30, 35],
        "efficiency": None,
        "difficulty": None,
        "day": None,
        "count": 1,
        "format": "text",
        "output": None,
        "text": str(generate("9x9/20", (0, 8), bbbv=(30, 35), **options)),
    }


@pytest.mark.parametrize("name", ["boards.npz", "boards.txt"])
def test_a_batch_is_saved_with_its_first_click(command, tmp_path, name):
    line = "newbie --count 30 --no-guess --seed 2 --threads 2 --output"
    assert command("generate", *line.split(), tmp_path / name) == (0, "", "")
    boards = load_all(tmp_path / name)
    assert boards == list(map(Board, generate_many("newbie", 30, no_guess=True, seed=2)))
    assert {board.first_click for board in boards} == {(2, 2)}


def test_a_format_without_the_first_click_says_so(command, tmp_path):
    outcome = command("generate", "beginner", "--no-guess", "--seed", 1, "-o", tmp_path / "a.mbf")
    assert "first click, which is (4, 4)" in outcome.err
    assert load(tmp_path / "a.mbf") == generate("beginner", no_guess=True, seed=1)


def test_a_picture_is_written_by_its_suffix_or_its_name(command, tmp_path):
    pytest.importorskip("PIL")
    board, position = generate("beginner", seed=1), Position.parse("01???", 1)
    assert command("generate", "beginner", "--seed", 1, "-o", tmp_path / "b.PNG") == (0, "", "")
    assert (tmp_path / "b.PNG").read_bytes() == render.png(board)
    drawn = command("convert", "-", "--format", "svg", stdin=str(position)).out
    assert drawn.strip() == render.svg(position).strip()
    save(board, tmp_path / "b.svg")
    assert (tmp_path / "b.svg").read_text("utf-8").strip() == render.svg(board).strip()
    assert "one board" in command("generate", "--count", 2, "-o", tmp_path / "b.png").err


def test_several_boards_make_one_json_list(command, tmp_path):
    path, masks = tmp_path / "b.json", generate_many("beginner", 3, seed=1)
    assert command("generate", "beginner", "--seed", 1, "--count", 3, "-o", path).status == 0
    letters = np.array([each["board"] for each in json.loads(path.read_text())])
    assert np.array_equal(letters == "M", masks)
    assert load_all(path, kind="board") == list(map(Board, masks))


@pytest.mark.parametrize("words", ["generate --seed 1", "odds", "elude --seed 1"])
def test_every_level_may_follow_the_option(command, words):
    words = words.split()
    expected = command(*words, "newbie")
    assert command(*words, "--level", "newbie") == command(*words, "--level=newbie") == expected
    assert (expected.status, command(*words, "master", "--level", "newbie").status) == (0, 2)
    for rest in ([], ["--json"]):
        assert "--level needs a level" in command(*words, "--level", *rest).err


def test_an_interrupted_write_leaves_the_old_file(command, tmp_path, monkeypatch):
    def interrupt(file, **arrays):
        file.write(b"half")
        raise KeyboardInterrupt

    path = tmp_path / "boards.npz"
    path.write_bytes(b"old")
    monkeypatch.setattr(np, "savez", interrupt)
    assert command("generate", "--count", 5, "--output", path).status == 130
    assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], b"old")


def test_the_daily_board(command):
    report = json.loads(command("generate", "beginner", "--daily", "--json").out)
    assert report["text"] == str(daily("beginner", datetime.date.fromisoformat(report["day"])))
    outcome = command("generate", "beginner", "--day", "2031-03-09")
    assert Board.parse(outcome.out) == daily("beginner", datetime.date(2031, 3, 9))
    assert "2031-03-09" in outcome.err


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("--count 0", "--count"),
        ("--daily --seed 0", "--seed"),
        ("--daily --count 2", "--count"),
        ("--daily --first-click 0 0", "--first-click"),
        ("--day 2031-02-30", "2031-02-30"),
        ("--logic single", "no-guess"),
        ("--count 2 --format mbf", "holds one board"),
        ("--format npz --json", "--output"),
        ("--count 100000000 --no-guess --output absent/boards.npz", "absent"),
        ("--count 100000000 --no-guess --output .", "directory"),
        ("4x4/8 --no-guess", "only 7 cells"),
        ("beginner --bbbv 90 99", "71 safe cells"),
    ],
)
def test_generate_refuses_in_one_line(command, line, cause):
    status, out, err = command("generate", *line.split())
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err


def test_metrics_prints_a_table(command):
    assert command("metrics", "-", stdin="4x3/3\n.*..\n..*.\n...*\n").out.splitlines() == [
        "File            Item  Level  3BV  Openings  Islands  ZiNi",
        "standard input     0  4x3/3    6         1        2     5",
    ]


def test_metrics_covers_every_board_of_every_file(command, tmp_path):
    masks = generate_many("beginner", 3, seed=1)
    np.save(stack := tmp_path / "two.npy", masks[:2])
    save(Board(masks[2]), single := tmp_path / "one.mbf")
    assert json.loads(command("metrics", stack, single, "--json").out) == [
        {"file": str(file), "item": item, "level": "9x9/10", **asdict(Board(mask).metrics())}
        | dict.fromkeys(["logic", "pair_steps", "full_steps", "difficulty"])
        for file, item, mask in zip([stack, stack, single], [0, 1, 0], masks, strict=True)
    ]


def test_a_difficulty_is_generated_and_graded(command):
    text = command("generate", "beginner", "--difficulty", "hard", "--seed", 1).out
    board = generate("beginner", no_guess=True, difficulty="hard", seed=1)
    assert text == f"{board}\n"
    [row] = json.loads(command("metrics", "-", "--json", stdin=text).out)
    assert row.items() >= (asdict(grade(board)) | {"difficulty": "hard"}).items()


def test_metrics_grades_from_the_first_click_that_is_given_or_kept(command):
    def grades(*options):
        out = command("metrics", "-", *options, stdin="5x1/1 at 0,0\n..*..\n\n3x1/1\n*..\n").out
        return [line.split()[-3:] for line in out.splitlines()]

    assert grades() == [["Grade", "Pairs", "Full"], ["hard", "0", "1"], ["-", "-", "-"]]
    assert grades("--first-click", 0, 2)[1:] == [["guess", "0", "0"], ["easy", "0", "0"]]


def test_metrics_needs_a_board(command):
    status, out, err = command("metrics", "-", stdin="3x1/1\n1??\n")
    assert (status, out) == (2, "")
    assert "standard input" in err
