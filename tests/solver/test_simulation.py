import gc
import json
import signal
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from deminer import Game, InvalidInput, best_move, generate, simulate, solve
from deminer._solver.simulation import Interrupted, wilson_interval
from tests import bots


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
def test_ctrl_c_stops_a_run_that_would_never_end(threads, request):
    gc.disable()  # Hypothesis hooks the collector, and Python drops what such a hook raises.
    request.addfinalizer(gc.enable)
    before = threading.active_count()
    alarm = threading.Timer(0.2, signal.raise_signal, [signal.SIGINT])
    with pytest.raises(KeyboardInterrupt):  # noqa: PT012
        alarm.start()
        simulate("300x300/9000", 10**12, threads=threads)
    alarm.join()
    assert threading.active_count() == before


def test_ctrl_c_keeps_the_games_that_were_finished():
    def progress(done, total):
        raise KeyboardInterrupt

    with pytest.raises(Interrupted) as caught:
        simulate("6x6/7", 10**6, strategy="fast", seed=1, progress=progress, record=True)
    partial = caught.value.result
    whole = simulate("6x6/7", partial.games, strategy="fast", seed=1, record=True)
    assert (partial.wins, partial.interval) == (whole.wins, whole.interval)
    assert np.array_equal(partial.won, whole.won)


def test_a_function_that_asks_a_strategy_wins_the_same_games():
    def bot(position):
        return best_move(position, strategy="fast").cell

    runs = [simulate("5x4/5", 30, strategy=s, seed=6, record=True) for s in (bot, "fast")]
    assert runs[0].won.tolist() == runs[1].won.tolist()
    assert runs[0].strategy.endswith(".bot")


@pytest.mark.parametrize("form", [list, tuple, np.array])
def test_a_list_is_played_in_order_until_the_game_ends(form):
    board, seen = generate("6x5/9", (0, 0), seed=2), []
    safe, mines = np.argwhere(~board.mask).tolist(), board.coordinates.tolist()

    def wins(cells):
        def bot(position):
            seen.append(position)
            return form(cells)

        return simulate("6x5/9", 1, strategy=bot, seed=2).wins

    assert (wins(safe + safe + mines), wins(mines[:1] + safe)) == (1, 0)
    assert seen == [Game(board).position] * 2


@pytest.mark.parametrize("pooled", [False, True])
def test_a_bot_is_never_called_from_two_threads_at_once(pooled):
    busy = threading.Lock()

    def bot(position):
        assert busy.acquire(blocking=False)
        time.sleep(0.001)
        busy.release()
        return bots.reckless(position)

    with ThreadPoolExecutor(4) as pool:
        result = simulate("5x4/5", 30, strategy=bot, threads=4, executor=pool if pooled else None)
    assert result.games == 30


def test_a_bots_exception_propagates():
    with pytest.raises(ZeroDivisionError):
        simulate("9x9/60", 3, strategy=lambda position: 1 / 0)


@pytest.mark.parametrize(
    ("move", "cause"),
    [
        (None, "not None"),
        ("12", "not '12'"),
        ((-1, 0), "outside"),
        ((1.0, 2), "whole number"),
        ((1, 2, 3), "pair"),
        ([(0, 0), None], "pair"),
        (81, "81 is outside"),
        (-1, "outside"),
        (True, "not True"),
        ((0, 0), "opens no cell"),
        ([], "opens no cell"),
    ],
)
def test_a_bots_bad_move_is_an_error(move, cause):
    with pytest.raises(InvalidInput, match=cause):
        simulate("9x9/60", 3, strategy=lambda position: move, seed=1)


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
        ({"executor": "cluster"}, "executor"),
        ({"executor": ThreadPoolExecutor}, "executor"),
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
    text = command(*arguments).out
    assert f"Win rate  {expected.win_rate:.2%} (95% interval" in text
    assert f"Guesses   {expected.guesses_per_game:.2f} a game" in text
    assert f"50/50s    {expected.forced_loss_rate:.2%} of games" in text
    printed = json.loads(command(*arguments, "--json").out)
    assert (printed["wins"], printed["seed"]) == (expected.wins, 2)
    assert printed["guesses_per_game"] == expected.guesses_per_game
    assert printed["forced_loss_rate"] == expected.forced_loss_rate
    assert printed["interval"] == list(expected.interval)


def test_the_command_plays_a_function_and_prints_its_games_on_ctrl_c(
    command, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    (tmp_path / "tired.py").write_text(
        "games = [1, 2, 3]\n"
        "def play(position):\n"
        "    if not games:\n"
        "        raise KeyboardInterrupt\n"
        "    print(games.pop())\n"
        "    return [divmod(cell, 9) for cell in range(81)]\n"
    )
    status, out, err = command("simulate", "9x9/60", "--strategy", "tired:play", "--json")
    assert (status, json.loads(out)["games"], json.loads(out)["strategy"]) == (130, 3, "tired:play")
    assert err.startswith("3\n2\n1\nInterrupted")


@pytest.mark.parametrize(
    "arguments",
    [["hard"], ["--games", "many"], ["--strategy", "\x1b[2J"], ["--strategy", "math:pi"]],
)
def test_the_command_answers_bad_input_in_one_plain_line(command, arguments, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    status, out, err = command("simulate", *arguments)
    assert (status, out) == (2, "")
    assert err.removesuffix("\n").isprintable()
