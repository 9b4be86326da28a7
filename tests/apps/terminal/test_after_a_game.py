import io
import json
import sys

import numpy as np

from deminer import Board, Game, Level, daily, fewest_clicks, generate, grade
from deminer._apps.terminal import pages, plain
from deminer._services.coach import review
from deminer._services.playing import saving
from deminer._services.playing.attempt import Attempt, Dealer
from deminer._services.records import TakeBack
from deminer.records import Records

WILD_CLICK = ("play", "beginner", "--start", "safe", "--seed", 8), "0 0\n2 1\n2 3\n1 3\n"


def clearing(board):
    return "".join(f"{row} {col}\n" for row, col in np.argwhere(~board.mask))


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
    played = [Dealer(start="safe").deal(Level(9, 9, 10), 8)]
    plain.play(played)
    out, (first, second) = capsys.readouterr().out, played
    assert ("which lost the game" in out, out.count("only once a game has been lost")) == (True, 2)
    assert [move.cell for move in Records().game().history.moves] == [(0, 0), (1, 3)]
    assert sum(isinstance(event, TakeBack) for event in first.history.events) == 3
    assert [standing.games for standing in Records().standings()] == [1]
    assert second.game.position == Game("beginner", (0, 0), seed=8).position
    assert (second.title, second.history.aids) == (first.title, {"seen before"})


def test_a_fatal_chord_s_mine_and_wrong_flag_are_marked(monkeypatch, capsys):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"0 0\nflag 0 1\nchord 0 0")))
    plain.play([attempt := Attempt.on(Game(Board.parse("...\n*.*")))])
    assert "0| 1 ! ?\n1| X 2 ?\nX exploded   ! wrong flag\n" in capsys.readouterr().out
    marks = pages.of_review(review(attempt.record))[-1].marks
    assert (marks[1, 0], marks[0, 1]) == ("X", "!")


def test_a_win_s_clicks_stand_beside_the_fewest(command):
    board = daily("beginner")
    out = command("play", "beginner", "--daily", stdin=clearing(board)).out
    assert f"from that start are {fewest_clicks(board).clicks - 1}:" in out


def test_a_difficulty_is_dealt_saved_and_ranked_apart(command):
    command("play", "--difficulty", "medium", "--seed", 3, stdin="4 4\nhint")
    board = generate("beginner", (4, 4), no_guess=True, difficulty="medium", seed=3)
    assert (next(saving.saved()).game.board, grade(board).logic) == (board, "pairs")
    assert "medium, seed 3" in command("play", "--resume", stdin=clearing(board)).out
    record = Records().game()
    assert (record.kind, record.history.aids) == ("medium", {"hint", "chosen board"})
    assert (record.history.moves[0].cell, record.to_replay().won) == ((4, 4), True)
    assert "--difficulty cannot" in command("play", "--daily", "--difficulty", "easy").err


def test_records_that_cannot_be_written_do_not_stop_play(command):
    Records().folder.parent.mkdir(parents=True)
    Records().folder.write_text("a file in the folder's place")
    status, out, _ = command("play", "beginner", "--daily", stdin=clearing(daily("beginner")))
    assert (status, "cannot be saved" in out, out.endswith("You won.\n")) == (0, True, True)
