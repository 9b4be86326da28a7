import json
import signal
import threading

import numpy as np
import pytest

from deminer import InvalidInput, generate, simulate, solve
from deminer.simulation import wilson_interval


@pytest.mark.parametrize(
    ("start", "click"), [("safe", (0, 0)), ("opening", (2, 2)), ("any", (0, 0))]
)
def test_game_k_is_played_on_board_k(start, click):
    result = simulate("8x8/14", 30, start=start, seed=3, index=100, record=True)
    boards = [generate("8x8/14", click, start=start, seed=3, index=100 + k) for k in range(30)]
    assert result.won.tolist() == [solve(board, click).won for board in boards]
    assert (result.games, result.wins, result.first_click) == (30, result.won.sum(), click)
    assert result.interval[0] <= result.win_rate <= result.interval[1]


def test_threads_change_nothing():
    runs = [simulate("8x8/14", 100, seed=4, threads=n, record=True).won for n in (1, 2, 5)]
    assert np.array_equal(runs[0], runs[1])
    assert np.array_equal(runs[0], runs[2])


def test_a_fresh_seed_is_reported():
    first = simulate("8x8/14", 30, record=True)
    assert first.seed < 2**53
    assert np.array_equal(simulate("8x8/14", 30, seed=first.seed, record=True).won, first.won)


def test_progress_rises_to_the_total():
    calls = []
    simulate("5x5/3", 50, threads=2, progress=lambda *call: calls.append(call))
    assert calls == sorted(calls)
    assert calls[-1] == (50, 50)


def test_the_wilson_interval():
    assert wilson_interval(81, 263) == pytest.approx((0.2553, 0.3662), abs=1e-4)
    assert wilson_interval(0, 20) == (0, pytest.approx(0.1611, abs=1e-4))
    assert wilson_interval(20, 20) == (pytest.approx(0.8389, abs=1e-4), 1)


@pytest.mark.native
def test_fast_wins_its_share_of_expert_games():
    assert 0.37 < simulate("expert", 20_000, strategy="fast", seed=9).win_rate < 0.40


@pytest.mark.parametrize("threads", [1, 2])
def test_ctrl_c_stops_a_run_that_would_never_end(threads):
    before = threading.active_count()
    alarm = threading.Timer(0.2, signal.raise_signal, [signal.SIGINT])
    with pytest.raises(KeyboardInterrupt):  # noqa: PT012
        alarm.start()
        simulate("300x300/9000", 10**12, threads=threads)
    alarm.join()
    assert threading.active_count() == before


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"games": 0}, "games"),
        ({"games": 1.5}, "games"),
        ({"threads": 0}, "threads"),
        ({"seed": -1}, "seed"),
        ({"index": 2**64 - 1}, "index"),
        ({"start": "corner"}, "start"),
        ({"first_click": (9, 0)}, "outside"),
        ({"progress": 3}, "progress"),
        ({"level": "2x2/4", "start": "any"}, "all mines"),
        ({"level": "2000x2000/4"}, "limit"),
    ],
)
def test_bad_arguments(arguments, cause):
    with pytest.raises(InvalidInput, match=cause):
        simulate(**{"level": "beginner", "games": 2} | arguments)


def test_the_command(command):
    expected = simulate("beginner", 40, seed=2)
    arguments = ("simulate", "beginner", "--games", 40, "--seed", 2)
    assert f"Win rate  {expected.win_rate:.2%} (95% interval" in command(*arguments).out
    printed = json.loads(command(*arguments, "--json").out)
    assert (printed["wins"], printed["seed"]) == (expected.wins, 2)
    assert printed["interval"] == list(expected.interval)


@pytest.mark.parametrize("arguments", [["hard"], ["--games", "many"], ["--strategy", "\x1b[2J"]])
def test_the_command_answers_bad_input_in_one_plain_line(command, arguments):
    status, out, err = command("simulate", *arguments)
    assert (status, out) == (2, "")
    assert err.removesuffix("\n").isprintable()
