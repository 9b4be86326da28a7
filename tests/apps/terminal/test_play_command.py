import re
import signal
import subprocess
import sys

import numpy as np
import pytest

from deminer import LEVELS
from deminer._boards.generation import daily, generate
from deminer._services.playing import saving
from deminer._services.playing.attempt import Dealer
from deminer.game import Game


def latest():
    return next(saving.saved())


@pytest.fixture
def play(command, tmp_path):
    """Types lines, parted by semicolons, into a game on a board whose rows are parted by spaces."""

    def run(board, lines):
        (tmp_path / "board.txt").write_text(board.replace(" ", "\n"))
        outcome = command("play", tmp_path / "board.txt", stdin=lines.replace(";", "\n"))
        assert outcome.status == 0, outcome.err
        return outcome.out.splitlines()

    return run


def typed(cells):
    return "".join(f"{row} {col}\n" for row, col in cells)


@pytest.mark.parametrize(
    ("options", "keywords"),
    [
        ((), {"start": "opening"}),
        (("--start", "safe"), {"start": "safe"}),
        (("--no-guess",), {"no_guess": True}),
    ],
)
def test_a_seeded_game_is_won_through_a_pipe(command, options, keywords):
    board = generate("beginner", (4, 4), seed=5, **keywords)
    moves = typed([(4, 4), *np.argwhere(~board.mask)])
    status, out, err = command("play", "beginner", "--seed", 5, *options, stdin=moves)
    assert (status, err, out.splitlines()[-1]) == (0, "", "You won.")
    assert f"3BV {board.metrics().bbbv}," in out
    assert titles() == []


def test_the_daily_board_starts_with_its_first_click_open(command):
    board = daily("beginner")
    out = command("play", "beginner", "--daily", stdin=typed(np.argwhere(~board.mask))).out
    opened = np.count_nonzero(Game(board).cells >= 0)
    assert re.search(r"Cells left: (\d+)", out)[1] == str(81 - opened)
    assert out.endswith("You won.\n")


def test_a_level_with_no_room_for_an_opening_starts_safe(command):
    assert command("play", "2x2/3", stdin="1 1").out.endswith("You won.\n")


def test_flags_chords_and_the_score(play):
    *_, score, last = play("*... .... ..*.", "(1, 1);flag 0,0;f 2 2;CHORD (1, 1);2 3")
    assert last == "You won."
    assert re.fullmatch(r"Time \d+\.\d\d s, 3BV 3, 3BV/s .+, clicks 5, efficiency 60%\.", score)


def test_a_loss_shows_the_mines_and_a_verdict(play):
    *grid, verdict, score, last = play("..*..", "0 0;0 2;0 4")
    assert grid[-1].split() == ["0|", ".", "1", "*", "1", "."]
    assert verdict.startswith("A mistake: (0, 2) was provably a mine.")
    assert ("3BV 1 of 2," in score, last) == (True, "You lost.")


def test_a_losing_chord_is_judged_on_what_was_seen_before_it(play):
    verdict = play("*.. ...", "1 1;flag 0 1;chord 1 1")[-3]
    assert re.search(
        r"^A poor guess.*was 80\.0%.*flag at \(0, 1\) was wrong, and \(0, 0\) expl", verdict
    )


def test_hints(play, command):
    assert re.search(r"\(0, [34]\) is safe", play("..*..", "0 0;hint")[-1])
    assert re.search(r"best guess.*(50\.0%|50/50)", play("*..*", "0 1;hint")[-1])
    assert "25.0%" in play("*...", "hint")[-1]
    assert "first click is safe" in command("play", stdin="hint").out


@pytest.mark.parametrize(
    ("board", "row"),
    [("..*..", "0| ._1 *>S ?"), ("..*" + "." * 9, "0|  . _1  * >S" + "  ?" * 8)],
)
def test_a_hint_marks_its_clues_and_cells(play, board, row):
    *_, grid, key, _ = play(board, "0 0;hint")
    assert (grid, key) == (row, "> next move   _ clue   S safe   * mine")


def test_a_board_s_symbols_can_be_named(command, tmp_path):
    (tmp_path / "board.txt").write_text("aaa\naaz\n")
    options = "--symbols", "z=mine a=blank"
    assert "You lost" in command("play", tmp_path / "board.txt", *options, stdin="1 2").out
    assert "--symbols goes with --board" in command("play", *options).err


def test_too_many_flags_are_pointed_out(play):
    assert play("*..", "flag 0 0;flag 0 1")[-1] == "Mines left: -1. Too many flags: 2 for 1 mine."


@pytest.mark.parametrize(
    ("line", "help"),
    [
        ("dig 0 0", "Type ROW COL"),
        ("flag", "Type ROW COL"),
        ("0 0.5", "Type ROW COL"),
        ("0 9", "outside the board"),
        ("-1 0", "outside the board"),
        ("0 0", "already open"),
        ("flag 0 0", "already open"),
        ("0 4", "is flagged"),
        ("chord 0 3", "is covered"),
        ("chord 0 1", "shows 1, but has 0 flags"),
        ("chord 0 0", "nothing left"),
    ],
)
def test_a_mistake_gets_one_line_and_only_a_move_costs_a_click(play, line, help):
    clean, messy = play("..*..", "0 0;flag 0 4"), play("..*..", f"0 0;flag 0 4;{line}")
    assert messy[:-1] == clean
    assert help in messy[-1]
    assert latest().record.clicks == (2 if help.startswith(("Type", "outside")) else 3)


def test_bytes_that_are_not_text_get_help(command):
    assert command("play", stdin=b"\xff\xfe\x00\n").out.splitlines()[-1].startswith("Type ROW")


def test_a_file_with_open_cells_goes_on_from_them(play):
    *_, score, last = play('[["B","1","M","E","E"]]', "0 4")
    assert (last, score.endswith("clicks 1, efficiency 100%.")) == ("You won.", True)


@pytest.mark.parametrize("ending", ["", ";quit;0 4"])
def test_leaving_saves_and_finishing_clears_the_save(play, command, ending):
    play("..*..", f"0 0{ending}")
    assert "--resume" in command("play", "--resume", stdin="flag 0 2").err
    out = command("play", "--resume", stdin="0 4").out
    assert "clicks 3," in out
    assert out.endswith("You won.\n")
    assert titles() == []


def test_an_untouched_or_finished_game_leaves_the_save_alone(play):
    play("..*..", "0 0")
    play("*..", "quit")
    play("*..", "0 2")
    assert titles() == ["5x1/1"]


def titles():
    return [attempt.title for attempt in saving.saved()]


def test_a_new_game_offers_the_saved_one_and_does_not_take_its_place(command):
    command("play", "expert", "--seed", 7, stdin="8 8")
    expert = latest().game.position
    err = command("play", "--seed", 1, stdin="flag 0 0").err
    assert err.startswith("You have a saved game (expert 30x16/99, seed 7)")
    assert "Earlier games are kept too" in err
    listed = command("play", "--saved").out.splitlines()
    assert [line.split(":")[0] for line in listed] == [
        "1. beginner 9x9/10, seed 1",
        "2. expert 30x16/99, seed 7",
    ]
    assert list(saving.saved())[1].game.position == expert


@pytest.mark.parametrize("choice", ["2", "expert", "--level expert"])
def test_an_earlier_game_is_resumed_by_its_number_or_level(command, choice):
    for level in ("expert", "beginner"):
        command("play", level, "--seed", 1, stdin="flag 0 0")
    assert "Mines left: 97" in command("play", "--resume", *choice.split(), stdin="flag 0 1").out
    assert titles() == ["expert 30x16/99, seed 1", "beginner 9x9/10, seed 1"]
    for absent in (0, 3, "master"):
        assert "no saved game" in command("play", "--resume", absent).err


def test_saves_that_are_made_within_one_tick_of_the_disk_keep_their_order():
    attempts = [Dealer().deal(LEVELS["beginner"], seed) for seed in range(2)]
    for attempt in attempts * 20:
        attempt.play("flag", (0, 0))
        saving.save(attempt)
        assert latest().record.id == attempt.record.id


def test_finishing_a_game_brings_up_the_one_before(play, command):
    play("..*...", "0 0")
    play("..*..", "0 0")
    assert command("play", "--resume", stdin="0 4").out.endswith("You won.\n")
    assert command("play", "--resume", stdin="0 5").out.endswith("You won.\n")
    assert command("play", "--saved") == (0, "", "There is no saved game.\n")


def test_a_terminal_that_is_behind_is_shown_the_game_as_it_stands(play, command, monkeypatch):
    def lines():
        (there := latest()).play("flag", (0, 2))
        saving.save(there)
        yield "flag 0 3"

    play("..*..", "0 0")
    monkeypatch.setattr("deminer._apps.terminal.typed.lines", lines)
    out = command("play", "--resume").out
    assert (saving.ELSEWHERE in out, out.splitlines()[-2]) == (True, "0| . 1 F ? ?")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--resume", "no saved game"),
        ("--resume --daily", "--daily cannot"),
        ("--resume nonsense", "unknown level"),
        ("--daily --seed 0", "--seed cannot"),
        ("--board x --no-guess", "--no-guess cannot"),
        ("--board nowhere.txt", "nowhere.txt"),
        ("--board -", "standard input"),
        ("--from text", "--board"),
        ("--start corner", "'corner'"),
        ("--no-guess --start any", "opening"),
        ("2x2/4", "do not fit"),
    ],
)
def test_bad_arguments_get_one_line(command, arguments, cause):
    status, out, err = command("play", *arguments.split())
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_a_signal_loses_no_move_and_leaves_no_traceback(name):
    number = getattr(signal, name)
    with subprocess.Popen(
        [sys.executable, "-m", "deminer", "play", "--seed", "1"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as game:
        print("flag 0 0", file=game.stdin, flush=True)
        assert any("Mines left: 9" in line for line in game.stdout)
        game.send_signal(number)
        ending = (-number, "") if name == "SIGKILL" else (128 + number, "Game saved")
        assert (game.wait(), game.stderr.read()[:10]) == ending
    assert latest().game.mines_left == 9
