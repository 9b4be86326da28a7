"""The functions for compiled code, called through ctypes."""

import ctypes
import os
import platform
import runpy
import signal
import subprocess
import sys
from importlib import import_module
from types import SimpleNamespace

import numpy as np
import pytest

import deminer
from deminer import Game, Position, analyse, best_move, generate
from tests import ROOT
from tests.oracles import brute

pytestmark = pytest.mark.native


@pytest.fixture(scope="module")
def c():
    from deminer import capi

    functions = {name: capi.ctypes_function(name) for name in capi.__pyx_capi__}
    return SimpleNamespace(**vars(capi), **functions)


@pytest.fixture
def new(c):
    made = []

    def new(kind, *arguments):
        handle = ctypes.c_void_p()
        assert getattr(c, f"{kind}_new")(*arguments, ctypes.byref(handle)) == c.OK
        made.append((getattr(c, f"{kind}_free"), handle))
        return handle

    yield new
    for free, handle in made:
        free(handle)


def cells_of(c, game, shape):
    return np.frombuffer(ctypes.string_at(c.game_cells(game), np.prod(shape)), np.int8).reshape(
        shape
    )


def safe_cells(c, solver, room=1000):
    cells = np.empty(room, np.int32)
    count = c.solver_safe_cells(solver, cells.ctypes.data, room)
    return cells[:count].tolist() if count >= 0 else count


@pytest.mark.parametrize("start", ["any", "safe", "opening"])
def test_a_game_is_that_of_the_library(c, new, start):
    handle, rng = new("game", 7, 9), np.random.default_rng(1)
    for index in range(30):
        rule = getattr(c, f"START_{start.upper()}")
        assert c.game_deal(handle, 5, 11, rule, 2**64 - 1, index) == c.OK
        board = generate("9x7/5", (1, 2), start=start, seed=2**64 - 1, index=index)
        game = Game(deminer.Board(board.mask))
        for cell in rng.permutation(63).tolist():
            if game.over:
                break
            row, col = divmod(cell, 9)
            number = c.game_reveal(handle, cell)
            game.reveal(row, col)
            assert np.array_equal(cells_of(c, handle, (7, 9)), game.cells)
            assert number == (c.MINE if game.board.mask[row, col] else game.cells[row, col])
        assert c.game_state(handle) == list(deminer.State).index(game.state)


@pytest.mark.parametrize("strategy", ["fast", "strong", "best"])
def test_a_solver_that_is_told_a_game_answers_as_the_library_does(c, new, strategy):
    solver, chances = new("solver", 9, 12, getattr(c, strategy.upper())), np.empty((9, 12))
    for index in range(15):
        board = generate("12x9/22", (0, 0), seed=1, index=index)
        position = Position(np.full((9, 12), -1), 22)
        assert c.solver_start(solver, 22, None) == c.OK
        while (cell := c.solver_guess(solver)) != c.GAME_OVER:
            analysis, listed, place = analyse(position), safe_cells(c, solver), divmod(cell, 12)
            assert {divmod(each, 12) for each in listed} <= set(analysis.safe)
            assert bool(listed) == bool(analysis.safe)
            assert cell in listed or place == best_move(position, strategy=strategy).cell
            if cell % 3 == 0:
                assert c.solver_probabilities(solver, chances.ctypes.data) == c.OK
                np.testing.assert_allclose(chances, analysis.probabilities, atol=1e-12)
            if board.mask[place]:
                break
            assert c.solver_tell(solver, cell, board.numbers[place].item()) == c.OK
            position = position.with_cell(place, board.numbers[place])
        else:
            assert np.array_equal(position.cells < 0, board.mask)


def test_any_numbers_in_any_order_get_the_right_answer_or_a_code(c, new):
    rng, refused = np.random.default_rng(2), 0
    for _ in range(300):
        position, _ = brute.random_position(rng)
        cells = position.cells.copy()
        if rng.random() < 0.5:
            cells.flat[rng.integers(cells.size)] = rng.integers(9)
        solver, chances = new("solver", *cells.shape, c.STRONG), np.empty(cells.shape)
        c.solver_start(solver, position.mines, None)
        for cell in rng.permutation(np.flatnonzero(cells >= 0)).tolist():
            c.solver_tell(solver, cell, cells.flat[cell].item())
            c.solver_guess(solver)
        masks = brute.layouts(Position(cells, position.mines))
        code = c.solver_probabilities(solver, chances.ctypes.data)
        assert code == (c.OK if len(masks) else c.INCONSISTENT)
        if len(masks):
            np.testing.assert_allclose(chances, np.where(cells < 0, masks.mean(0), np.nan))
        refused += not len(masks)
    assert refused > 50


# The first four are swept as bitboards, where the processor allows.
@pytest.mark.parametrize("level", ["30x16/80", "7x16/18", "29x3/12", "9x1/2", "31x5/22", "6x9/8"])
@pytest.mark.parametrize("lies", [0, 0.05])
def test_questions_may_come_at_any_point_of_a_game(c, new, level, lies):
    rng, size, refused = np.random.default_rng(3), deminer.Level.parse(level), 0
    solver, chances = new("solver", *size.shape, c.FAST), np.empty(size.shape)
    for index in range(40):
        board, cells = generate(level, seed=3, index=index), np.full(size.shape, -1, np.int8)
        cells[board.mask & (rng.random(size.shape) < 0.1)] = deminer.EXPLODED
        c.solver_start(solver, size.mines, cells.ctypes.data)
        while (unopened := np.flatnonzero((cells < 0) & ~board.mask)).size:
            listed = safe_cells(c, solver, int(rng.choice([2, 1000])))
            try:
                analysis = analyse(Position(cells, size.mines))
            except deminer.InconsistentPosition:
                assert c.solver_probabilities(solver, chances.ctypes.data) == c.INCONSISTENT
                refused += 1
                break
            assert (analysis.probabilities.flat[listed] == 0).all()
            assert len(set(listed)) == len(listed) >= bool(analysis.safe)
            if rng.random() < 0.15:
                assert c.solver_probabilities(solver, chances.ctypes.data) == c.OK
                np.testing.assert_allclose(chances, analysis.probabilities, atol=1e-12)
            told = [cell for cell in listed if rng.random() < 0.9]
            if not listed or rng.random() < 0.1:
                told.append(int(rng.choice(unopened)))
            for cell in dict.fromkeys(told):
                lying = rng.random() < lies
                cells.flat[cell] = rng.integers(9) if lying else board.numbers.flat[cell]
                c.solver_tell(solver, cell, cells.flat[cell].item())
    assert bool(refused) == bool(lies)


@pytest.mark.parametrize("width", [5, 10])
def test_a_plain_contradiction_is_seen_at_once(c, new, width):
    solver = new("solver", 3, width, c.FAST)
    c.solver_start(solver, 4, None)
    assert c.solver_tell(solver, 0, 3) == c.solver_tell(solver, width - 1, 0) == c.OK
    assert safe_cells(c, solver)
    assert c.solver_tell(solver, 1, 2) == c.INCONSISTENT
    c.solver_start(solver, 4, None)
    assert c.solver_tell(solver, 0, 4) == c.solver_tell(solver, width - 1, 0) == c.OK
    assert safe_cells(c, solver) == c.INCONSISTENT


def test_a_solver_starts_from_a_position(c, new):
    position, solver = Position.parse("01F??\n0112?\n0001?", 2), new("solver", 3, 5, c.FAST)
    assert c.solver_start(solver, 2, position.cells.ctypes.data) == c.OK
    assert (safe_cells(c, solver), len(safe_cells(c, solver, 1))) == ([3], 1)
    assert c.solver_tell(solver, 1, 1) == c.OK
    assert c.solver_tell(solver, 1, 2) == safe_cells(c, solver) == c.INCONSISTENT


def test_the_book_does_not_name_an_exploded_cell(c, new):
    solver, cells = new("solver", 16, 30, c.BEST), np.full(480, deminer.HIDDEN, np.int8)
    cells[0] = 1
    c.solver_start(solver, 99, cells.ctypes.data)
    cells[c.solver_guess(solver)] = deminer.EXPLODED
    c.solver_start(solver, 99, cells.ctypes.data)
    assert cells[c.solver_guess(solver)] == deminer.HIDDEN


def test_an_exploded_corner_is_not_the_first_click(c, new):
    solver, cells = new("solver", 1, 3, c.FAST), np.array([-3, -1, -1], np.int8)
    c.solver_start(solver, 2, cells.ctypes.data)
    assert c.solver_guess(solver) in (1, 2)


def test_wrong_calls_get_a_code(c, new):
    game, solver, out = (
        new("game", 3, 3),
        new("solver", 3, 3, c.FAST),
        ctypes.byref(ctypes.c_void_p()),
    )
    twos, nines = bytes([2] * 9), bytes([9] * 9)
    assert {
        c.game_new(0, 3, out),
        c.game_new(2**16, 2**16, out),
        c.game_new(3, 3, None),
        c.solver_new(3, 3, 3, out),
        c.game_reveal(game, 0),
        c.game_reveal(None, 0),
        c.game_deal(game, 1, 4, c.START_OPENING, 0, 0),
        c.game_deal(game, 9, 0, c.START_ANY, 0, 0),
        c.game_deal(game, 1, 9, c.START_SAFE, 0, 0),
        c.game_deal(game, 1, 0, 3, 0, 0),
        c.game_lay(game, twos),
        c.game_lay(game, bytes([1] * 9)),
        c.solver_tell(solver, 0, 1),
        c.solver_guess(solver),
        c.solver_guess(None),
        c.solver_start(solver, 10, None),
        c.solver_start(solver, 1, nines),
    } == {c.INVALID}
    assert c.game_lay(game, bytes([1] + [0] * 8)) == c.solver_start(solver, 1, None) == c.OK
    assert {
        c.game_reveal(game, -1),
        c.solver_tell(solver, 9, 1),
        c.solver_tell(solver, 0, 9),
        c.solver_safe_cells(solver, None, 1),
        c.solver_probabilities(solver, None),
    } == {c.INVALID}
    assert (c.game_reveal(game, 0), c.game_reveal(game, 1)) == (c.MINE, c.GAME_OVER)
    assert c.error_text(c.GAME_OVER) == b"the game is over"


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs a timer that signals")
def test_ctrl_c_stops_a_long_count_and_then_reaches_python(c, new):
    board, codes = generate("300x300/27000", seed=1), []
    cells = np.full(board.mask.shape, -1, np.int8)
    cells[1::2, 1::2] = np.where(board.mask, -1, board.numbers.astype(np.int8))[1::2, 1::2]
    solver, chances = new("solver", 300, 300, c.FAST), np.empty(cells.shape)
    c.solver_start(solver, 27000, cells.ctypes.data)
    before = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    try:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0.01)
        with pytest.raises(KeyboardInterrupt):  # No Python runs between the call and the list.
            codes.extend(map(c.solver_probabilities, [solver], [chances.ctypes.data]))
    finally:
        signal.signal(signal.SIGVTALRM, before)
    assert codes == [c.INTERRUPTED]


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="tunes glibc's allocator")
@pytest.mark.skipif("asan" in os.environ.get("LD_PRELOAD", ""), reason="ASan maps memory ahead")
def test_a_solver_that_ran_out_of_memory_is_right_when_asked_again():
    variables = os.environ | {"MALLOC_MMAP_THRESHOLD_": "4096", "MALLOC_TOP_PAD_": "0"}
    command = [sys.executable, "-m", "tests.apps.capi.starve"]
    child = subprocess.run(command, cwd=ROOT, env=variables, capture_output=True, text=True)
    if child.returncode == import_module("tests.apps.capi.starve").CAPS_ARE_IGNORED:
        pytest.skip("this system ignores caps on memory")
    assert child.returncode == 0, child.stderr


def test_without_the_core_the_stand_in_says_so():
    with pytest.raises(deminer.BackendUnavailable, match="compiled core"):
        runpy.run_path(str(ROOT / "src/deminer/capi.py"))
