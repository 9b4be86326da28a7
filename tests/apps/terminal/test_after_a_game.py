import io
import json
import shutil
import sys

import numpy as np
import pytest

from deminer import Game, Level, daily, generate, grade
from deminer._apps.terminal import plain, saving
from deminer._services.playing import recording
from deminer._services.playing.attempt import Rules
from deminer._services.records import TakeBack
from deminer.records import Records
from tests import DATA

WILD_CLICK = ("play", "beginner", "--start", "safe", "--seed", 8), "0 0\n2 1\n2 3\n1 3\n"


def clearing(board):
    return "".join(f"{row} {col}\n" for row, col in np.argwhere(~board.mask))


def win(attempt):
    attempt.play("reveal", (4, 4))
    for cell in np.argwhere(~attempt.game.board.mask).tolist():
        if not attempt.game.over:
            attempt.play("reveal", tuple(cell))
    return attempt


def test_the_game_and_the_review_give_one_verdict(command):
    verdict = command(*WILD_CLICK[0], stdin=WILD_CLICK[1]).out.splitlines()[-3]
    last = json.loads(command("review", "--last", "--json").out)["moves"][-1]
    assert (last["verdict"], verdict.startswith("A poor guess")) == ("poor guess", True)
    assert verdict.endswith(last["text"])


def test_a_person_is_offered_the_review_a_take_back_and_the_board_again(monkeypatch, capsys):
    class Keyboard(io.TextIOWrapper):
        def isatty(self):
            return True

    lines = f"undo\n{WILD_CLICK[1]}review\nundo\nundo\nundo\nundo\n1 3\nagain\n"
    monkeypatch.setattr(sys, "stdin", Keyboard(io.BytesIO(lines.encode())))
    played = [Rules("safe").deal(Level(9, 9, 10), 8)]
    plain.play(played)
    out, (first, second) = capsys.readouterr().out, played
    assert ("which lost the game" in out, out.count("only once a game has been lost")) == (True, 2)
    assert [move.cell for move in Records().game().history.moves] == [(0, 0), (1, 3)]
    assert sum(isinstance(event, TakeBack) for event in first.history.events) == 3
    assert [standing.games for standing in Records().standings()] == [1]
    assert second.game.position == Game("beginner", (0, 0), seed=8).position
    assert (second.title, second.history.aids) == (first.title, {"seen before"})


def test_a_fresh_game_is_ranked_and_told_of_the_best_time():
    first, second = (win(Rules().deal(Level(9, 9, 10))) for _ in range(2))
    first.banked_seconds, second.banked_seconds = 50, 60
    told = [recording.record(attempt) for attempt in (first, second, second)]
    assert told == ["A new best time!", "Your best is 50.00 s.", ""]
    assert recording.record(win(first.again())) == "Not ranked: seen before."


def test_the_daily_board_is_ranked_only_at_first_sight(command):
    command("play", "intermediate", "--daily")
    for level, told in (("beginner", "A new best time!"), ("intermediate", "seen before")):
        assert told in command("play", level, "--daily", stdin=clearing(daily(level))).out
    assert "Daily streak: 1 day" in command("records").out


def test_a_difficulty_is_dealt_saved_and_ranked_apart(command):
    command("play", "--difficulty", "medium", "--seed", 3, stdin="4 4\nhint")
    board = generate("beginner", (4, 4), no_guess=True, difficulty="medium", seed=3)
    assert (saving.load().game.board, grade(board).logic) == (board, "pairs")
    assert "medium, seed 3" in command("play", "--resume", stdin=clearing(board)).out
    record = Records().game()
    assert (record.kind, record.history.aids) == ("medium", {"hint", "chosen board"})
    assert (record.history.moves[0].cell, record.to_replay().won) == ((4, 4), True)
    assert "--difficulty cannot" in command("play", "--daily", "--difficulty", "easy").err


@pytest.mark.parametrize(("version", "moves_before"), [(1, 0), (2, 2)])
def test_a_save_of_each_version_is_played_on_and_reviewed(command, version, moves_before):
    saving.save_path().parent.mkdir(parents=True)
    shutil.copy(DATA / f"play-v{version}.json", saving.save_path())
    attempt = saving.load()
    assert len(attempt.history.moves) == moves_before
    assert ("unrecorded start" in attempt.history.aids) == (version == 1)
    won = command("play", "--resume", stdin=clearing(attempt.game.board)).out
    assert won.endswith("You won.\n")
    assert json.loads(command("review", "--last", "--json").out)["won"]


def test_records_that_cannot_be_written_do_not_stop_play(command):
    Records().folder.parent.mkdir(parents=True)
    Records().folder.write_text("a file in the folder's place")
    status, out, _ = command("play", "beginner", "--daily", stdin=clearing(daily("beginner")))
    assert (status, "could not be recorded" in out, out.endswith("You won.\n")) == (0, True, True)


def test_a_save_that_lacks_a_move_opens_whole_without_them():
    saving.save_path().parent.mkdir(parents=True)
    text = (DATA / "play-v2.json").read_text()
    saving.save_path().write_text(text.replace(', [1250, "flag", 1, 2]', ""))
    attempt = saving.load()
    assert (attempt.game.mines_left, attempt.history.aids) == (3, {"unrecorded start"})
