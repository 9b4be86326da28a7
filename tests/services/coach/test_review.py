import csv
import io
import json
import math
import sys

import numpy as np
import pytest

import deminer
from deminer import Board, Game, InvalidInput, coach
from deminer._apps import cli
from deminer._services.coach import report
from deminer._services.playing.attempt import Dealer
from deminer.replays import Replay, dumps_replay, load_replay, save_replay
from tests import DATA
from tests.io.replays import writers

BOARD = Board.parse(".....\n.....\n*.**.\n....*")
CLICKS = [(0, "reveal", (0, 0)), (900, "flag", (2, 2)), (3000, "reveal", (3, 0))]
LOST = [*CLICKS, (3500, "reveal", (2, 2)), (3600, "flag", (2, 2)), (4000, "reveal", (2, 2))]


def replay(moves=LOST, **keywords):
    return Replay.from_moves(BOARD, moves, **keywords)


def test_a_game_is_judged_move_by_move():
    found = coach.review(replay())
    assert [(move.index, move.verdict, move.pause, move.fatal) for move in found.moves] == [
        (0, "first", 0, False),
        (2, "poor guess", 2100, False),
        (4, "blunder", 400, True),
    ]
    assert (found.luck, found.moves[1].move) == (0, CLICKS[2])
    assert found.time_spent == {"safe": 0, "guesses": 2500, "flags": 1500}
    assert [move.index for move in found.key_moves(1)] == [4]
    assert found.win_chances()[:2] == [None, pytest.approx(0.5)]
    assert coach.review(replay(CLICKS)).luck == pytest.approx(0.8)


@pytest.mark.parametrize("seed", range(4))
def test_the_review_agrees_with_judging_each_position_afresh(seed):
    board, rng = deminer.generate("6x6/7", (0, 0), seed=seed), np.random.default_rng(seed)
    game, moves = Game(Board(board.mask)), []
    while not game.over:
        cell = tuple(rng.integers(6, size=2).tolist())
        action = "flag" if board.mask[cell] else "chord" if game.cells[cell] >= 0 else "reveal"
        getattr(game, action)(*cell)
        moves.append((len(moves), action, cell))
    played = Replay.from_moves(board, moves)
    found = coach.review(played, effort=0.05)
    afresh = [
        coach.judge(before, move.cell, move.action, effort=0.05)
        for before, move, _ in played.steps()
        if move.action != "flag"
    ]
    assert [(m.cell, m.text, m.better) for m in found.moves] == [
        (m.cell, m.text, m.better) for m in afresh
    ]
    assert found.luck == pytest.approx(math.prod(move.survival for move in afresh))


def test_the_verdict_does_not_depend_on_where_the_mines_were():
    other = Board.parse(".....\n.....\n*.**.\n*....")
    lucky, unlucky = (coach.review(Replay.from_moves(b, CLICKS)).moves[-1] for b in (BOARD, other))
    assert (lucky.fatal, unlucky.fatal) == (False, True)
    assert (lucky.text, lucky.win_chance) == (unlucky.text, unlucky.win_chance)


def test_a_first_click_is_a_risk_only_without_a_promise():
    assert coach.review(replay(CLICKS[:1])).luck == 1
    assert coach.review(replay(CLICKS[:1]), start="any").luck == pytest.approx(0.8)
    assert coach.review(replay([(0, "reveal", (2, 0))])).luck == pytest.approx(0.8)


def test_games_with_nothing_to_judge_say_so():
    moved = coach.review(replay(mode="lucky"))
    assert (moved.moves, moved.luck) == ((), None)
    assert "moves mines" in report.paragraphs(moved)[0]
    assert report.paragraphs(coach.review(replay([]))) == ["No cell was opened."]
    with pytest.raises(InvalidInput, match="load_replay"):
        coach.review("game.avf")


@pytest.fixture
def folder(tmp_path):
    (games := tmp_path / "games" / "june").mkdir(parents=True)
    save_replay(replay(player="=cmd()\x1b[2J"), games / "a.evf")
    save_replay(replay(CLICKS, player="李"), games / "c.rawvf")
    (games / "b.evf").write_bytes((games / "a.evf").read_bytes()[:60])
    (games / "notes.txt").write_text("not a replay")
    return games


def test_the_command_shows_the_moves_that_mattered(command, folder):
    status, out, err = command("review", folder / "a.evf")
    assert (status, err, "\x1b" in out) == (0, "", False)
    assert "Move 3, at 3.0 s: a poor guess." in out
    assert "a blunder, which lost the game" in out
    assert "2.1 s before move 3" in out
    found = json.loads(command("review", "-", "--json", stdin=(folder / "a.evf").read_bytes()).out)
    assert (found["lost_by"], found["moves"][1]["better"]) == ("blunder", [2, 0])


def test_a_folder_gets_a_row_a_game_and_goes_past_a_bad_file(command, folder, tmp_path):
    status, out, err = command("review", folder.parent, "--csv", tmp_path / "rows.csv")
    assert (status, err.count("\n"), "b.evf" in err, "notes.txt" in err) == (0, 2, True, True)
    assert [line.split()[0] for line in out.splitlines()[:3]] == ["File", "a.evf", "c.rawvf"]
    assert "The losses came from 1 blunder." in out
    rows = list(csv.DictReader(io.StringIO((tmp_path / "rows.csv").read_text("utf-8-sig"))))
    assert [(row["player"], row["poor_guess"]) for row in rows] == [
        ("'=cmd()\\x1b[2J", "1"),
        ("李", "1"),
    ]
    found = json.loads(command("review", folder, folder / "gone.avf", "--json").out)
    assert (len(found["games"]), len(found["errors"]), found["habits"]["games"]) == (2, 2, 2)
    assert command("review", folder / "b.evf", folder / "notes.txt").status == 2


def test_a_game_that_is_in_a_folder_three_times_counts_once(command, tmp_path):
    for name in ("a.evf", "a (1).evf", "a.rawvf"):
        save_replay(replay(), tmp_path / name)
    found = json.loads(command("review", tmp_path, "--json").out)
    first = f"the same game as {tmp_path / 'a (1).evf'}"
    assert (len(found["games"]), list(found["passed_over"].values())) == (1, [first, first])
    (tmp_path / "mine.json").write_bytes((DATA / "record-v1.json").read_bytes())
    (tmp_path / "other.json").write_text("{}")
    out, err = command("review", tmp_path)[1:]
    assert ("mine.json" in out, "other.json: no replay" in err) == (True, True)


def test_each_game_of_a_file_gets_its_row(command, tmp_path):
    games = (dumps_replay(each, "evf") for each in (replay(), replay(CLICKS)))
    (path := tmp_path / "two.evfs").write_bytes(writers.evfs(*games))
    found = json.loads(command("review", path, "--json").out)["games"]
    assert [game["file"] for game in found] == [f"{path}#1", f"{path}#2"]
    assert json.loads(command("review", f"{path}#2", "--json").out) == found[1]
    assert "has no game 3" in command("review", f"{path}#3").err
    assert "need a guess: 2 games" in command("review", path, "--no-guess").out


def test_a_record_and_the_command_can_say_that_a_board_needs_no_guess(command, folder):
    attempt = Dealer("no guess").deal(deminer.LEVELS["intermediate"], seed=3)
    attempt.play("reveal", (4, 4))
    attempt.play("reveal", deminer.hint(attempt.game.position).cell)
    assert coach.review(attempt.record).win_chances() == [None, 1]
    assert "needs a guess" in command("review", folder / "a.evf", "--no-guess").out


def test_the_plot_holds_the_win_chance_and_each_guess(command, folder, tmp_path):
    pytest.importorskip("matplotlib")
    from deminer.coach.plot import plot

    axes = plot(coach.review(replay())).axes[0]
    assert axes.lines[0].get_xydata()[[0, -1]].tolist() == [[3, pytest.approx(0.5)], [6, 0]]
    assert axes.get_legend_handles_labels()[1][2:] == ["poor guess", "blunder"]
    assert command("review", folder / "c.rawvf", "--plot", tmp_path / "a.svg").status == 0
    assert b"<svg" in (tmp_path / "a.svg").read_bytes()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("", "give replay files"),
        ("a.evf --last", "give replay files"),
        ("--last", "no game has been finished"),
        ("b.evf", "b.evf"),
        ("gone.avf", "gone.avf"),
        (". --plot a.png", "one game"),
        ("--csv a.evf c.rawvf", "named as a replay"),
        ("a.evf --csv - --json", "standard output"),
        ("a.evf --effort 0", "effort"),
    ],
)
def test_bad_arguments_get_one_line(command, folder, monkeypatch, arguments, cause):
    monkeypatch.chdir(folder)
    status, out, err = command("review", *arguments.split())
    assert (status, out, err.count("\n"), cause in err) == (2, "", 1, True)


def test_real_games_are_reviewed(samples):
    paths = sorted((samples / "replays").glob("*-8x8-*"))
    assert paths
    for played in map(load_replay, paths[:: 1 if deminer.BACKEND == "native" else 5]):
        found = coach.review(played, effort=0.1)
        assert report.paragraphs(found)
        if not played.mines_moved:
            assert len(found.moves) == sum(move.action != "flag" for move in played.moves)
            assert found.luck > 0 or not played.won


def test_standard_input_may_hold_a_record_or_be_closed(command, monkeypatch, capsys):
    sample = DATA / "record-v1.json"
    assert command("review", "-", stdin=sample.read_bytes()).out == command("review", sample).out
    assert "standard input: this is no AVF" in command("review", "-", stdin="x").err
    monkeypatch.setattr(sys, "stdin", None)
    assert (cli.run(["review", "-"]), "closed" in capsys.readouterr().err) == (2, True)
