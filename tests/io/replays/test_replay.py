import datetime
import pickle
import random

import numpy as np
import pytest

from deminer import EXPLODED, FLAG, Board, Game, InvalidInput, generate
from deminer._io.replays import WRITTEN_FORMATS
from deminer._kernel.pure import playback as pure
from deminer.replays import Replay, dumps_replay, load_replay, save_replay
from tests.io.replays.writers import BOARD, WIN, evf, rawvf, script

each_format = pytest.mark.parametrize("format", WRITTEN_FORMATS)


def play(words, **header):
    return load_replay(rawvf(script(words), **header))


def random_games(count):
    """Clicks of every kind, some of them off the board, on boards that last a while."""
    rng = random.Random(3)
    words = ["lc lr", "rc rr", "rc rr", "rc lc lr rr", "lc rc rr lr", "sc lr", "mc mr", "mt"]
    words += ["lc", "lr", "rc", "rr", "sc", "mv"]
    for index in range(count):
        board = generate("7x6/6", (0, 0), seed=index)
        kinds = " ".join(rng.choices(words, k=40)).split()
        events, (x, y) = [], (3, 3)
        for step, kind in enumerate(kinds):
            if rng.random() < 0.4:
                x, y = rng.randrange(-6, 118), rng.randrange(-6, 102)
            events.append((170 * step - 500, kind, x, y))
        on = ["On", "Off"]
        yield load_replay(rawvf(events, board, Marks=rng.choice(on), SuperClick=rng.choice(on)))


@pytest.mark.parametrize(
    ("words", "clicks"),  # left, right, double and effective, after the first click
    [
        ("lc04 lr", (1, 0, 0, 0)),  # on an open cell
        ("lc99 lr", (1, 0, 0, 0)),  # off the board
        ("lr31 rr", (0, 0, 0, 0)),  # Neither was held.
        ("lc31 lc lr lr", (1, 0, 0, 1)),
        ("rc00 rr rc rr rc rr", (0, 3, 0, 1)),  # Only a mine's first flag is effective.
        ("rc31 rr lc lr", (1, 1, 0, 0)),  # A flag guards its cell.
        ("rc00 lc01 lr rr", (0, 1, 1, 2)),  # the 1.5 click
        ("rc01 lc lr rr", (0, 0, 1, 0)),  # The idle right click is taken back.
        ("rc01 rr lc rc lr rr", (0, 1, 1, 0)),
        ("rc01 mc mr rr", (0, 1, 1, 0)),
        ("lc01 rc rr lr31", (0, 0, 1, 0)),  # The left button is spent.
        ("rc99 lc lr rr", (0, 0, 0, 0)),
        ("rc00 rr sc01 lr", (0, 1, 1, 2)),
    ],
)
def test_clicks_are_counted_as_the_rankings_do(words, clicks):
    counts = play(f"lc04 lr {words}").statistics
    assert (counts.left - 1, counts.right, counts.double, counts.effective - 1) == clicks


def test_clicks_before_the_start_count_only_while_a_flag_stands():
    replay = play("lc99 lr rc00 rr rc rr rc30 rr mc mr lc04 lr")
    counts = replay.statistics
    assert (counts.left, counts.right, counts.double, counts.effective) == (1, 1, 1, 2)
    assert [move.milliseconds for move in replay.moves] == [0] * 4
    assert replay.track.milliseconds[0] == -1100


def test_question_marks_are_covered_cells():
    words = "lc04 lr rc31 rr rc rr rc rr"
    assert play(words).statistics.flags == 1
    assert play(words, Marks="On").statistics.flags == 0
    assert play(f"mt {words}").moves == play(words, Marks="On").moves
    assert play("lc04 lr rc31 rr rc rr lc lr", Marks="On").moves[-1][1:] == ("reveal", (3, 1))


def test_superclick_makes_a_left_click_a_chord():
    assert play("lc04 lr rc00 rr lc01 lr", SuperClick="On").moves[-1].action == "chord"


def test_a_wrong_chord_loses_and_later_events_are_ignored():
    replay = play("lc04 lr rc10 rr mc01 mr lc31 lr")
    assert (replay.state, replay.won, replay.milliseconds) == ("lost", False, 400)
    assert replay.position_after(3).cells[:2, 0].tolist() == [EXPLODED, FLAG]
    assert (replay.statistics.effective, replay.statistics.no_flags) == (2, True)
    assert play("lc00 lr").board.first_click is None


def test_an_opening_is_solved_once_its_zeros_are_open():
    assert play("rc01 rr lc04 lr").statistics.solved_bbbv == 1  # a flag on the rim
    assert play("rc02 rr lc04 lr").statistics.solved_bbbv == 0  # on a zero


def test_the_ratios():
    board = generate("8x8/10", (0, 0), no_guess=True, seed=1)
    moves = [(0, "reveal", (0, 0)), (1000, "chord", (0, 0)), (2000, "reveal", (0, 0))]
    counts = Replay.from_moves(board, moves).statistics
    assert (counts.solved_bbbv, counts.effective, counts.clicks) == (1, 1, 3)
    assert (counts.bbbv_per_second, counts.throughput, counts.rqp) == (0.5, 1, 4)
    assert counts.ioe == counts.correctness == 1 / 3
    assert counts.stnb == pytest.approx(36 / 2**1.7 / counts.bbbv**0.5)
    at_once = Replay.from_moves(board, moves[:1]).statistics
    assert at_once.bbbv_per_second is at_once.stnb is load_replay(rawvf()).statistics.stnb is None


def test_the_clock_never_goes_back_and_the_path_is_in_cells_of_16_pixels():
    events = [(-50, "lc", 140, 0), (20, "lr", 140, 0), (90, "mv", -1, 0), (85, "rc", 100, 30)]
    replay = load_replay(rawvf(events, SquareSize=32))
    assert replay.track.milliseconds.tolist() == [-70, 0, 70, 70]
    assert replay.track.x.tolist() == [4.375, 4.375, -1 / 32, 3.125]
    assert replay.track.left.tolist() == [True, False, False, False]
    assert replay.track.right.tolist() == [False, False, False, True]
    assert replay.statistics.path == 25


def test_steps_and_positions_are_those_of_a_game():
    for replay in random_games(25):
        game = Game(Board(replay.board.mask))
        for count, (before, move, after) in enumerate(replay.steps()):
            assert before == game.position == replay.position_after(count) != after
            getattr(game, move.action)(*move.cell)
            assert after == game.position
        assert game.state == replay.state
        assert replay.statistics.flags == 6 - game.mines_left
    with pytest.raises(InvalidInput, match="at most"):
        replay.position_after(len(replay.moves) + 1)


@pytest.mark.native
def test_the_back_ends_play_alike():
    from deminer._kernel.core import playback as core

    rng = np.random.default_rng(4)
    for _ in range(400):
        mask = rng.random(rng.integers(1, 8, 2)) < 0.12
        events = rng.integers(-2, 5 * mask.shape[0] + 2, (120, 4))
        events[:, 1] = rng.choice([1, 2, 3, 4, 4, 5, 5, 6, 7, 8, 13, 14], 120)
        rules, results = (5, rng.random() < 0.5, rng.random() < 0.3), []
        for backend in (core, pure):
            cells, effects = np.empty(mask.shape, np.int8), np.zeros(120, np.uint8)
            counts = backend.play(mask, events, cells, effects, *rules)
            results.append((counts, cells.tolist(), effects.tolist()))
        assert results[0] == results[1]


@each_format
def test_any_game_is_written_with_its_moves(format):
    for replay in random_games(60):
        again = load_replay(dumps_replay(replay, format))
        assert (again.board, again.moves, again.state) == (replay.board, replay.moves, replay.state)
        if format == "rawvf":
            assert again.statistics == replay.statistics
        assert again.statistics.left == replay.statistics.left
        assert again.statistics.double == replay.statistics.double


@each_format
def test_a_file_keeps_all_that_is_known(format, tmp_path):
    events = [(0, "pf", 8, 56), *WIN[:-2], *((70_000 + time, *rest) for time, *rest in WIN[-2:])]
    replay = load_replay(evf(events, name="扫雷者\u3000Å".encode(), mode=9))
    save_replay(replay, path := tmp_path / f"game.{format.upper()}")
    for again in (load_replay(path), pickle.loads(pickle.dumps(replay))):
        for name in ("board", "moves", "statistics", "player", "program", "mode", "started"):
            assert getattr(again, name) == getattr(replay, name)


@each_format
def test_a_name_stays_text(format):
    name = "a\0\nMines: 9\r\x1b[2J"
    replay = Replay.from_moves(BOARD, [], player=name)
    assert replay.player == name
    assert repr(replay).isprintable()
    again = load_replay(dumps_replay(replay, format))
    assert (again.board, again.state, again.moves) == (BOARD, "ready", ())
    assert "Mines: 9" in again.player


@each_format
def test_a_replay_from_moves(format):
    moves = load_replay(rawvf()).moves
    started = datetime.datetime(2031, 3, 9, tzinfo=datetime.UTC)
    late = [(5000 + time, *rest) for time, *rest in moves]
    replay = Replay.from_moves(BOARD, late, started=started, mode="no guess")
    assert (replay.moves, replay.won, replay.milliseconds) == (moves, True, 3400)
    assert replay.track is replay.statistics.path is replay.format is None
    again = load_replay(dumps_replay(replay, format))
    assert (again.moves, again.started, again.mode) == (moves, started, "no guess")


def test_what_evf_cannot_hold_goes_to_rawvf_and_spoils_no_file(tmp_path):
    wide = Replay.from_moves(Board.from_coordinates(5000, 1, [(0, 9)]), [(0, "reveal", (0, 4999))])
    slow = Replay.from_moves(BOARD, [(0, "reveal", (0, 4)), (2**32, "flag", (0, 0))])
    (path := tmp_path / "game.evf").write_bytes(b"kept")
    for replay in (wide, slow):
        with pytest.raises(InvalidInput, match="write RAWVF instead"):
            save_replay(replay, path)
        assert load_replay(dumps_replay(replay, "rawvf")).moves == replay.moves
    with pytest.raises(InvalidInput, match="one of evf, rawvf, not 'avf'"):
        save_replay(slow, tmp_path / "game.avf")
    assert [(one.name, one.read_bytes()) for one in tmp_path.iterdir()] == [("game.evf", b"kept")]


def test_evf_leaves_out_a_middle_click_that_ends_off_the_board():
    again = load_replay(dumps_replay(play("lc04 lr mc01 mr99 mc01 mr"), "evf"))
    assert again.track.middle.tolist() == [False, False, False, False, True, False]


def test_evf_gets_cells_of_a_size_that_it_can_hold():
    replay = load_replay(rawvf([(0, "lc", 4, 0), (0, "lr", 4, 0)], SquareSize=1))
    assert load_replay(dumps_replay(replay, "evf")).moves == ((0, "reveal", (0, 4)),)


@pytest.mark.parametrize(
    ("moves", "cause"),
    [
        ([(0, "reveal")], "move 0 must be"),
        ([(0, "open", (0, 0))], "action of move 0"),
        ([(0, "flag", (4, 0))], "outside the board"),
        ([(5, "flag", (0, 0)), (4, "flag", (0, 0))], "time of move 1 must be at least 5"),
        ([(0, "reveal", (0, 0)), (1, "flag", (1, 1))], "move 1 comes after the game was lost"),
        (None, "moves must be"),
    ],
)
def test_bad_moves_are_refused(moves, cause):
    with pytest.raises(InvalidInput, match=cause):
        Replay.from_moves(BOARD, moves)
