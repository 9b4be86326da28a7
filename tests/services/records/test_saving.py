"""Games in progress: two windows, kills, a full disk, and what counts in the records."""

import errno
import json
import os
import shutil
import time

import numpy as np
import pytest

from deminer import Board, Game, Level, daily
from deminer._services.playing import ending, saving
from deminer._services.playing.attempt import Attempt, Dealer
from deminer._services.records import Record, _saves
from deminer.records import Records
from tests import DATA

BEGINNER = Level(9, 9, 10)


def begun():
    attempt = Attempt.on(Game(Board.parse("..*..*")))
    move(attempt, "reveal", 0)
    return attempt


def move(attempt, action, col):
    attempt.play(action, (0, col))
    return saving.save(attempt)


def resumed():
    return next(saving.in_progress())


def clearing(board):
    return "".join(f"{row} {col}\n" for row, col in np.argwhere(~board.mask))


@pytest.fixture
def clock(monkeypatch):
    """Stands still, until seconds are added to its one item."""
    now = [1000.0]
    monkeypatch.setattr(time, "perf_counter", lambda: now[0])
    return now


@pytest.fixture
def fill_disk(monkeypatch):
    def fail(*arguments, **keywords):
        raise OSError(errno.ENOSPC, "No space left on device")

    sound = _saves.append
    return lambda is_full: monkeypatch.setattr(_saves, "append", fail if is_full else sound)


@pytest.mark.skipif(os.name != "posix", reason="needs fork")
@pytest.mark.parametrize("disk", ["roomy", "full"])
def test_two_writers_that_are_killed_lose_no_saved_move_and_leave_no_drafts(tmp_path, disk):
    from tests.services.records import killing

    counts = killing.run(tmp_path, 20, 1, disk)
    assert (counts["lost"], counts["faults"]) == (0, [])
    assert counts["saved"] > 20
    assert (counts["unsaved"] > 0) == (disk == "full")


def test_a_window_that_is_behind_takes_up_the_other_s_moves_and_overwrites_none():
    here, there = begun(), resumed()
    assert (move(there, "flag", 2), move(here, "flag", 3)) == (True, False)
    assert here.game.position == there.game.position
    assert move(here, "flag", 5)
    assert [each.cell[1] for each in resumed().history.moves] == [0, 2, 5]


@pytest.mark.parametrize("is_filed", [False, True])
def test_a_game_has_one_ending(is_filed):
    here, there = begun(), resumed()
    move(there, "reveal", 2)
    if is_filed:
        Records().latest()
    assert (move(here, "reveal", 3), here.game.state) == (False, "lost")
    assert (len(Records().latest()), list(saving.saved())) == (1, [])


def test_help_and_time_in_one_window_count_in_the_other_and_refuse_no_move(clock):
    here, there = begun(), resumed()
    there.start_clock()
    clock[0] += 19
    assert (saving.use(there, "hint"), move(here, "flag", 2)) == (True, True)
    assert (resumed().seconds, "hint" in resumed().history.aids) == (19, True)


def test_a_game_whose_file_was_removed_is_saved_again():
    attempt = begun()
    shutil.rmtree(Records().folder)
    assert move(attempt, "flag", 2)
    assert resumed().record == attempt.record


def test_a_line_that_was_cut_short_is_dropped_and_written_over():
    attempt = begun()
    move(attempt, "flag", 2)
    whole = attempt.file.path.read_bytes()
    for length in range(whole.index(b"\n") + 1, len(whole), 7):
        attempt.file.path.write_bytes(whole[:length])
        assert move(resumed(), "flag", 5)
        assert [each.cell[1] for each in resumed().history.moves] == [0, 5]


def test_only_a_move_in_the_middle_of_a_game_does_not_wait_for_the_disk(monkeypatch, clock):
    waits = []
    monkeypatch.setattr(os, "fsync", waits.append)
    attempt = begun()
    attempt.start_clock()
    move(attempt, "flag", 5)
    assert len(waits) == 1
    clock[0] += 1
    saving.save_clock(attempt)
    move(attempt, "reveal", 2)
    assert len(waits) == 3


def test_moves_that_could_not_be_saved_are_saved_when_there_is_room(fill_disk):
    attempt = begun()
    fill_disk(True)
    move(attempt, "flag", 2)
    assert ("No space" in attempt.trouble, resumed().record.clicks) == (True, 1)
    fill_disk(False)
    assert move(attempt, "flag", 5)
    assert (attempt.trouble, resumed().record.clicks) == ("", 3)


def test_a_game_that_is_won_on_a_full_disk_keeps_its_save(command, fill_disk):
    begun()
    fill_disk(True)
    out = command("play", "--resume", stdin="0 3\n0 4").out
    assert ("cannot be saved: [Errno 28]" in out, out.endswith("You won.\n")) == (True, True)
    status, _, err = command("play", "--resume", stdin="0 3")
    assert (status, "No space" in err, "Game saved" in err) == (2, True, False)
    fill_disk(False)
    assert resumed().record.clicks == 1


def test_a_game_whose_ending_could_not_be_written_is_filed_once_it_is(fill_disk):
    attempt = begun()
    fill_disk(True)
    move(attempt, "reveal", 2)
    fill_disk(False)
    assert (Records().latest(), resumed().record.clicks) == ([], 1)
    saving.save(attempt)
    assert len(Records().latest()) == 1
    assert list((Records().folder / "playing").rglob("*.jsonl")) == []


@pytest.mark.parametrize("losses", [1, 2])
def test_a_loss_that_is_taken_back_on_a_full_disk_is_recorded_when_there_is_room(fill_disk, losses):
    attempt = saving.deal_daily(BEGINNER)
    fill_disk(True)
    for mine in np.argwhere(attempt.game.board.mask).tolist()[:losses]:
        attempt.play("reveal", tuple(mine))
        saving.save(attempt)
        attempt.take_back()
        saving.save(attempt)
    assert "No space" in attempt.trouble
    fill_disk(False)
    saving.save(attempt)
    assert [each.record for each in saving.saved()] == [attempt.record]
    [tally] = Records().standings()
    assert (tally.games, tally.won, len(Records().latest())) == (1, 0, losses)


@pytest.mark.parametrize(
    "damage", [lambda data: data + b"\0\n", lambda data: data[:-9], lambda data: b""]
)
def test_a_save_that_is_damaged_during_play_is_set_aside_and_written_afresh(damage):
    attempt = begun()
    move(attempt, "flag", 2)
    path = attempt.file.path
    path.write_bytes(damaged := damage(path.read_bytes()))
    assert (move(attempt, "reveal", 3), attempt.trouble) == (True, "")
    assert resumed().record == attempt.record
    move(attempt, "reveal", 4)
    assert Records().game().won
    assert [each.read_bytes() for each in path.with_name("damaged").iterdir()] == [damaged]


def test_two_windows_that_deal_the_daily_at_once_share_its_first_try(monkeypatch):
    def let_another_deal(*arguments):
        monkeypatch.setattr(saving, "daily", daily)
        windows.append(saving.deal_daily(BEGINNER))
        return daily(*arguments)

    windows = []
    monkeypatch.setattr(saving, "daily", let_another_deal)
    windows.append(saving.deal_daily(BEGINNER))
    assert len(list(saving.saved())) == 1
    assert [move(each, "flag", 0) for each in windows] == [True, False]


def test_version_2_of_a_save_is_read_and_written():
    sample = (DATA / "save-v2.jsonl").read_text()
    (folder := Records().folder / "playing").mkdir(parents=True)
    (folder / "sample.jsonl").write_text(sample)
    attempt = resumed()
    assert (attempt.title, attempt.seconds, attempt.game.mines_left) == ("6x4/4, seed 1", 12.5, 3)
    move(attempt, "flag", 5)
    assert (folder / "sample.jsonl").read_text().removeprefix(sample) == (
        '{"milliseconds":12500,"clicks":3,"aids":["hint","chosen board"],'
        '"moves":[[12500,"flag",0,5]]}\n'
    )


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('"version":2', '"version":3'),
        ('"flag"', '"dig"'),
        ('"clicks":2', '"clicks":-2'),
        ('{"milliseconds"', '{"millis'),
        ('"moves":[[1250', '"moves":7,"x":[[1250'),
        ('"flag",1,2]', '"reveal",1,2],[1250,"flag",0,5]'),
        ("\n", "\n[]\n"),
        ("\n", "\n7\n"),
        ("\n", ""),
    ],
)
def test_a_damaged_or_newer_save_is_reported_and_kept(command, old, new):
    text = (DATA / "save-v2.jsonl").read_text().replace(old, new)
    (folder := Records().folder / "playing").mkdir(parents=True)
    (path := folder / "sample.jsonl").write_text(text)
    status, _, err = command("play", "--resume")
    assert (status, f"{path} is damaged or too new" in err) == (2, True)
    begun()
    assert (command("records").status, resumed().record.clicks) == (0, 1)
    assert path.read_text() == text


@pytest.mark.parametrize("dealer", [Dealer("hard"), Dealer(start="safe"), Dealer(start="any")])
def test_a_game_that_is_saved_before_its_mines_are_laid_gets_the_same_ones(dealer):
    attempt = dealer.deal(BEGINNER)
    move(attempt, "flag", 0)
    again = resumed()
    for each in (attempt, again):
        each.play("reveal", (4, 4))
    assert (again.game.board, again.dealer) == (attempt.game.board, dealer)


def test_a_daily_board_counts_by_its_first_try(command):
    board = daily(BEGINNER)
    command("play", "beginner", "--daily", stdin="{} {}".format(*np.argwhere(board.mask)[0]))
    assert "seen before" in command("play", "beginner", "--daily", stdin=clearing(board)).out
    [tally] = Records().standings()
    assert (tally.kind, tally.games, tally.won, Records().streak().current) == ("daily", 1, 0, 0)


def test_a_daily_board_that_was_only_looked_at_is_still_the_first_try(command):
    assert "Game saved" in command("play", "beginner", "--daily").err
    out = command("play", "beginner", "--daily", stdin=clearing(daily(BEGINNER))).out
    assert ("A new best time!" in out, Records().streak().current) == (True, 1)


def test_the_time_spent_on_a_daily_s_opening_counts_and_ranks_among_dailies(clock, command):
    attempt = saving.deal_daily(BEGINNER)
    attempt.start_clock()
    clock[0] += 40
    saving.give_up(attempt)  # With no move made, it stays.
    command("play", "beginner", "--daily", stdin=clearing(daily(BEGINNER)))
    assert [game.milliseconds for game in Records().best(BEGINNER, "daily")] == [40_000]
    assert Records().best(BEGINNER, "no guess") == []


def test_the_clock_waits_for_open_cells_and_an_idle_one_is_saved_ever_more_rarely(clock):
    attempt = Dealer().deal(BEGINNER)
    attempt.start_clock()
    clock[0] += 5
    move(attempt, "reveal", 0)
    for step, saved in [(1, 1), (1, 2), (5998, 6000), (9, 6000), (2, 6011)]:
        clock[0] += step
        saving.save_clock(attempt)
        assert resumed().seconds == saved


def test_a_game_that_is_given_up_counts_as_played_once_it_has_begun(command):
    flagged, opened = (Dealer().deal(BEGINNER, seed) for seed in (1, 2))
    move(flagged, "flag", 0)
    move(opened, "reveal", 0)
    for attempt in (flagged, opened):
        saving.give_up(attempt)
    [tally] = Records().standings()
    assert (tally.games, tally.won, list(saving.saved())) == (1, 0, [])
    assert "given up" in command("records", "beginner").out
    assert "unfinished" in command("review", "--last").out


def test_a_game_that_starts_with_open_cells_has_one_speed(clock, command):
    attempt = saving.deal_daily(BEGINNER)
    attempt.start_clock()
    clock[0] += 8
    saving.save(attempt)
    board = daily(BEGINNER)
    speed = (board.metrics().bbbv - Game(board).solved_bbbv) / 8
    assert f"3BV/s {speed:.2f}," in command("play", "--resume", stdin=clearing(board)).out
    assert f" {speed:.2f} " in command("records", "beginner").out
    assert json.loads(command("review", "--last", "--json").out)["bbbv_per_second"] == speed


def test_a_fresh_game_is_ranked_and_told_of_the_best_time():
    def win(attempt, milliseconds):
        attempt.record.milliseconds = milliseconds
        attempt.play("reveal", (4, 4))
        for cell in np.argwhere(~attempt.game.board.mask).tolist():
            if not attempt.is_over:
                attempt.play("reveal", tuple(cell))
        saving.save(attempt)
        return ending.standing(attempt)

    first, second = (Dealer().deal(BEGINNER) for _ in range(2))
    second.record.clicks = 10_000
    assert win(first, 50_000) == "A new best time! A new best efficiency!"
    best = first.record.figures().words()["efficiency"]
    assert win(second, 60_000) == f"Your best time is 50.00 s. Your best efficiency is {best}."
    assert win(first.again(), 1) == "Not ranked: seen before."
    assert Records().game(1) == Record.from_json(first.record.to_json())
