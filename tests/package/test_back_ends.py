"""The front ends are tested in depth on the core. Here each shows that it works on either."""

import json

import pytest

import deminer
from deminer import Position, coach
from tests.apps.web.serving import Server
from tests.io.replays import writers

POSITION = "5x3/2\n01???\n0112?\n0001?\n"
FIFTY_FIFTY = "3x2/1\n01?\n01?\n"
BOARD = "..*..\n.....\n....*\n"
QUESTION = {"cells": [[0, 1, -1]] * 3, "mines": 1}


@pytest.mark.parametrize(
    ("line", "stdin", "words"),
    [
        ("--version", "", f"({deminer.BACKEND})"),
        ("analyse -", POSITION, "Safe: (0, 3) and (0, 4)"),
        ("analyse - --win-chances", FIFTY_FIFTY, "50%"),
        ("hint -", POSITION, "(0, 3) is safe"),
        ("hint -", FIFTY_FIFTY, "(0, 2)"),
        ("solve -", BOARD, "Won, after 3 moves"),
        ("solve - --goal efficiency", BOARD, "The 3BV is 2, so the efficiency is"),
        ("hint - --goal efficiency", "4x4/1\n0111\n01??\n011?\n00??", "flag (1, 2) and chord"),
        ("simulate beginner --games 3 --seed 1 --goal efficiency", "", "an efficiency of"),
        ("metrics - --json", BOARD, '"bbbv": 2'),
        ("clicks -", BOARD, "2 clicks for a 3BV of 2"),
        ("reveal - 0 0", "..*\n...\n", "B1M"),
        ("convert - --mines 1", ". 1 #\n. 1 #\n", "01?\n01?"),
        ("generate beginner --no-guess --seed 1", "", "9x9/10"),
        ("simulate beginner --games 20 --seed 1", "", f"{deminer.BACKEND} back end"),
        ("compare one=fast other=fast --level beginner --games 20", "", "other"),
        ("engine", json.dumps(QUESTION | {"type": "best_move"}), '"cell":[0,2]'),
    ],
)
def test_a_command(command, line, stdin, words):
    outcome = command(*line.split(), stdin=stdin)
    assert outcome.status == 0, outcome.err
    assert words in outcome.out


@pytest.mark.parametrize("write", [writers.avf, writers.rmv, writers.evf, writers.mvf])
def test_a_replay_is_read_and_reviewed(write):
    replay = deminer.load_replay(write())
    assert (replay.board, replay.state) == (writers.BOARD, "won")
    assert deminer.review(replay).moves[0].verdict == "first"


def test_the_coach():
    position = Position.parse(POSITION)
    advice = coach.advise(position)
    assert coach.judge(position, advice.cell).verdict not in coach.MISTAKES
    assert coach.judge(position, (1, 4)).verdict == "needless guess"


def test_a_screenshot_is_read():
    pytest.importorskip("PIL")
    from tests.io.screenshot import pictures

    reading = deminer.read_screenshot(pictures.draw().image)
    assert (reading.position.cells == pictures.POSITION.cells).all()


def test_the_server(tmp_path):
    pytest.importorskip("uvicorn")
    with Server(tmp_path) as server:
        assert server.send("/analyse").status == 200
        for question in ("hint", "best_move", "evaluate"):
            assert server.send(f"/api/{question}", QUESTION).json["cell"] in ([0, 2], [2, 2])
