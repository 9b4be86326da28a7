import datetime
import hashlib
import time
from types import SimpleNamespace

import numpy as np
import pytest

from deminer import Board, BudgetExceeded, GenerationFailed, InvalidInput, Level
from deminer._boards import generation
from deminer._boards.generation import daily, generate, generate_many, is_no_guess
from deminer._kernel.pure import generate as pure
from deminer._kernel.pure.boards import fairness
from deminer.game import Game
from deminer.metrics import bbbv
from tests.oracles.naive_logic import is_fair
from tests.oracles.uniformity import around, assert_uniform, layouts

LOGICS = ("single", "pairs", "full")
METHODS = ("uniform", "repair", "auto")

FAIR_4X4_9 = """
    ..**/..**/.*.*/.*** ..**/..**/..**/**.* ..**/..**/...*/**** ..**/...*/*..*/****
    ..**/...*/..**/**** ..*./..**/**.*/.*** ..*./..**/.*.*/**** ...*/..**/**.*/.***
    ...*/..**/.*.*/**** ...*/..**/..**/**** ...*/...*/***./**** ...*/...*/**.*/****
    ...*/...*/*.**/**** ...*/...*/.***/**** ..../..**/**.*/****
"""


def board(rows):
    return Board.parse(rows.replace("/", "\n"))


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(generation, "_MOST_CELLS_DRAWN", 2**17)
    monkeypatch.setattr(generation, "_MOST_CELLS_SOLVED", 2**13)


@pytest.mark.parametrize("level", ["4x4/3", "5x4/4", "6x3/4", "2x7/3", "9x1/2", "3x3/7", "5x5/3"])
def test_the_verdict_agrees_with_brute_force(level):
    rng = np.random.default_rng(0)
    for seed in range(100):
        click = tuple(map(int, rng.integers(Level.parse(level).shape)))
        start = "opening" if seed % 4 and level != "3x3/7" else "any"
        mask = generate(level, click, start=start, seed=seed).mask
        for logic in LOGICS:
            assert is_no_guess(mask, click, logic=logic) == is_fair(mask, click, logic)


@pytest.mark.parametrize("logic", ["single", "pairs"])
def test_the_local_rules_agree_with_brute_force_on_wider_boards(logic):
    masks = generate_many("8x7/11", 60, start="opening", seed=1)
    verdicts = [is_no_guess(mask, logic=logic) for mask in masks]
    assert verdicts == [is_fair(mask, (3, 4), logic) for mask in masks]
    assert 0 < sum(verdicts) < len(masks)


@pytest.mark.parametrize(
    ("rows", "easiest"),
    [
        ("..../..../...*", "single"),
        ("...../...../.*.*.", "pairs"),
        ("..*.", "full"),
        ("...../...../..*../..*.*", None),
        ("*.", None),
        (".*", "single"),
        (".", "single"),
    ],
)
def test_each_level_of_logic_clears_more(rows, easiest):
    passing = [logic for logic in LOGICS if is_no_guess(board(rows), (0, 0), logic=logic)]
    assert passing == list(LOGICS[LOGICS.index(easiest) :] if easiest else [])


def test_the_first_click_defaults_to_the_boards_own_and_then_to_the_centre():
    mask = board("..*..").mask
    assert is_no_guess(Board(mask, (0, 0))) is True
    assert is_no_guess(Board(mask)) is False
    assert is_no_guess(Board(mask, (0, 0)), (0, 2)) is False


@pytest.mark.parametrize(
    "arguments",
    [([[0, 2]],), ([[0, 1]], (0, 2)), ([[0, 1]], (-1, 0)), (np.zeros((1001, 1000), bool),)],
)
def test_bad_boards_and_clicks_are_refused(arguments):
    with pytest.raises(InvalidInput):
        is_no_guess(*arguments)


def test_an_unknown_logic_is_refused():
    with pytest.raises(InvalidInput, match="'hard'"):
        is_no_guess([[0, 1]], logic="hard")


def test_an_estimate_is_never_taken_for_a_verdict(monkeypatch):
    monkeypatch.setattr(fairness, "infer", lambda known: SimpleNamespace(exact=None))
    with pytest.raises(BudgetExceeded):
        pure.is_no_guess(board("..*.").mask, (0, 0), "full")


@pytest.mark.parametrize("method", METHODS)
def test_a_crowded_level_gives_only_its_fair_boards(method):
    boards = {generate("4x4/9", (0, 0), no_guess=True, seed=s, method=method) for s in range(200)}
    assert boards <= set(map(board, FAIR_4X4_9.split()))
    assert method == "repair" or len(boards) == 15


@pytest.mark.parametrize("logic", LOGICS)
def test_uniform_gives_exactly_the_fair_boards_equally_often(logic):
    every = layouts(Level(4, 4, 2), around((0, 0)))
    fair = [mask for mask in every if is_fair(mask, (0, 0), logic)]
    options = {"no_guess": True, "method": "uniform", "logic": logic, "seed": 1, "threads": 1}
    assert_uniform(generate_many("4x4/2", 20 * len(fair), (0, 0), **options), fair)


@pytest.mark.parametrize("logic", LOGICS)
@pytest.mark.parametrize("level", ["9x9/33", "12x5/15", "20x2/10", "1x15/4", "6x6/26", "3x3/0"])
def test_repaired_boards_keep_their_promises(level, logic):
    for seed in range(3):
        made = generate(
            level, (seed % 2, 0), no_guess=True, method="repair", logic=logic, seed=seed
        )
        assert (made.level, made.first_click) == (Level.parse(level), (seed % 2, 0))
        assert not around(made.first_click) & set(map(tuple, made.coordinates))
        assert is_no_guess(made, logic=logic)


def test_repair_leaves_a_fair_board_alone():
    drawn = generate_many("beginner", 20, start="opening", seed=2)
    repaired = generate_many("beginner", 20, no_guess=True, method="repair", seed=2)
    unchanged = (drawn == repaired).all(axis=(1, 2)).tolist()
    assert unchanged == [is_no_guess(mask) for mask in drawn]
    assert not all(unchanged)


GOLDEN = [
    ("expert", {"method": "uniform"}, "d436c58b052c4bb1"),
    ("intermediate", {"method": "uniform", "logic": "single"}, "61fab1a35cebdd7a"),
    ("intermediate", {"method": "uniform", "logic": "pairs", "bbbv": (40, 50)}, "61fab1a35cebdd7a"),
    ("16x16/80", {"method": "repair"}, "498eebbc2f088619"),
    (
        "16x16/80",
        {"method": "repair", "logic": "pairs", "first_click": (0, 15)},
        "982b38095e7d1fe6",
    ),
    ("16x16/80", {"method": "repair", "logic": "single"}, "12892feedd5d4a58"),
    ("master", {"method": "repair", "bbbv": (30, 40)}, "f965768ff10a0bd2"),
    ("41x25/280", {"method": "repair"}, "8eedb85375a3551e"),
    ("master", {"method": "auto"}, "10fa665c1f2cd169"),
    ("12x12/65", {"method": "auto"}, "9610d800c61b1285"),
    ("41x25/290", {"method": "auto", "logic": "pairs"}, "2598705bd3166d97"),
]


@pytest.mark.parametrize(("level", "options", "digest"), GOLDEN)
def test_golden_boards(level, options, digest):
    masks = generate_many(level, 2, no_guess=True, seed=1, index=5, threads=1, **options)
    assert hashlib.sha256(masks).hexdigest()[:16] == digest


@pytest.mark.native
@pytest.mark.parametrize("logic", LOGICS)
@pytest.mark.parametrize("level", ["9x9/40", "25x3/22", "2x20/12", "17x1/5", "5x5/14"])
def test_the_back_ends_repair_and_give_up_alike(level, logic):
    from deminer._kernel.core import generate as core

    level = Level.parse(level)
    results = []
    for backend in (core, pure):
        out = np.zeros((6, *level.shape), bool)
        limits = {"repair_from": 3, "most_attempts": 5, "most_solves": 60}
        failure = backend.sift(out, level.mines, (0, 1), 1, 8, 0, bbbv=None, logic=logic, **limits)
        results.append((failure, out[: failure[0] if failure else None].tobytes()))
    assert results[0] == results[1]


@pytest.mark.native
@pytest.mark.parametrize("level", ["30x16/170", "30x16/300", "100x100/2000", "120x120/4300"])
def test_dense_and_large_levels(level):
    made = generate(level, no_guess=True, seed=0)
    assert made.level == Level.parse(level)
    assert is_no_guess(made)


def test_batches_do_not_depend_on_threads():
    masks = generate_many("specialist", 12, no_guess=True, seed=3, index=2, threads=3)
    singles = [generate("specialist", no_guess=True, seed=3, index=k) for k in range(2, 14)]
    assert list(map(Board, masks)) == singles


def test_a_game_is_fair_from_the_cell_that_is_clicked():
    game = Game("intermediate", no_guess=True, seed=5)
    game.reveal(15, 1)
    assert game.board == generate("intermediate", (15, 1), no_guess=True, seed=5)
    assert is_no_guess(game.board, (15, 1))


def test_the_bbbv_filter_is_inclusive_and_uniform():
    allowed = [mask for mask in layouts(Level(4, 3, 2), {(1, 2)}) if 3 <= bbbv(mask) <= 5]
    assert {3, 5} <= set(bbbv(allowed))
    assert_uniform(generate_many("4x3/2", 30 * len(allowed), bbbv=(3, 5), seed=1), allowed)


def test_a_range_that_excludes_nothing_changes_nothing():
    assert generate("expert", seed=1, bbbv=(0, 10**30)) == generate("expert", seed=1)


@pytest.mark.parametrize("method", METHODS)
def test_the_filter_holds_for_no_guess_boards(method):
    masks = generate_many("beginner", 4, no_guess=True, method=method, bbbv=(24, 26), seed=1)
    assert all(24 <= bbbv(mask) <= 26 and is_no_guess(mask) for mask in masks)


@pytest.mark.usefixtures("impatient")
@pytest.mark.parametrize(
    ("level", "options", "message"),
    [
        ("beginner", {"bbbv": (72, 99)}, "only 71 safe cells"),
        ("beginner", {"bbbv": (0, 0)}, "3BV of 0 to 0 in .* attempts .*seed 7.*wider bbbv"),
        ("beginner", {"bbbv": (70, 71), "no_guess": True}, "wider bbbv range, or method 'uniform'"),
        ("30x16/200", {"no_guess": True, "method": "uniform"}, "fewer mines, or method 'repair'"),
        ("5x2/1", {"no_guess": True, "method": "repair"}, "method repair"),
        ("5x2/1", {"no_guess": True, "logic": "pairs"}, "no no-guess board of 5x2/1.*logic 'full'"),
    ],
)
def test_an_impossible_request_says_what_to_change(level, options, message):
    with pytest.raises(GenerationFailed, match=message):
        generate(level, seed=7, **options)
    with pytest.raises(GenerationFailed, match=message):
        generate_many(level, 4, seed=7, threads=2, **options)


@pytest.mark.parametrize(
    ("level", "day", "digest"),
    [("expert", "2031-03-09", "8f77ca9826fc5bbe"), ("beginner", "2000-02-29", "555a99275ab741e6")],
)
def test_golden_daily_boards(level, day, digest):
    made = daily(level, datetime.date.fromisoformat(day))
    assert hashlib.sha256(made.mask).hexdigest()[:16] == digest
    assert is_no_guess(made)


@pytest.mark.skipif(not hasattr(time, "tzset"), reason="the time zone cannot be set")
@pytest.mark.parametrize("zone", ["SST11", "UTC0", "LINT-14"])
def test_the_day_turns_at_midnight_utc(zone, monkeypatch):
    class Clock(datetime.datetime):
        @classmethod
        def now(cls, tz=None):
            return cls.fromtimestamp(1930818600, tz)  # 2031-03-09 10:30 UTC

    expected = daily("beginner", datetime.date(2031, 3, 9))
    try:
        with monkeypatch.context() as patch:
            patch.setenv("TZ", zone)
            time.tzset()
            patch.setattr(datetime, "datetime", Clock)
            assert (Clock.now().day == 9) == (zone == "UTC0")
            assert daily("beginner") == daily("beginner", Clock.now().astimezone()) == expected
    finally:
        time.tzset()
    assert daily("beginner", datetime.date(2031, 3, 10)) != expected


@pytest.mark.parametrize("day", ["2031-03-09", 5, datetime.datetime(2031, 3, 9, 23)])
def test_a_doubtful_day_is_refused(day):
    with pytest.raises(InvalidInput):
        daily("beginner", day)
