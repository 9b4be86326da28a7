"""Every public function, given odd arrays, odd numbers and extreme levels."""

import numpy as np
import pytest

import deminer as dm
from deminer import Board, DeminerError, Game, InvalidInput, Level, Position, render
from deminer._apps.cli._output import plain

BOARD = Board.parse("5x3/2\n..*..\n.....\n....*")
POSITION = Position.parse("5x3/2\n01???\n0112?\n0001?")
MASK, CELLS = BOARD.mask.astype(int), POSITION.cells.astype(int)
STRATEGIES = ["fast", "strong", "best"] if dm.BACKEND == "native" else ["fast"]

TAKES_AN_ARRAY = {
    "Board": (MASK, Board),
    "count_neighbours": (MASK, dm.count_neighbours),
    "count_neighbours of a stack": (np.stack([MASK] * 2), dm.count_neighbours),
    "bbbv": (MASK, dm.bbbv),
    "bbbv of a stack": (np.stack([MASK] * 2), dm.bbbv),
    "is_no_guess": (MASK, lambda mask: dm.is_no_guess(mask, (2, 0))),
    "from_position": (MASK, lambda mask: Game.from_position(POSITION, mask).to_json()),
    "solve_many": (np.stack([MASK] * 2), dm.solve_many),
    "fewest_clicks": (MASK, lambda mask: dm.fewest_clicks(mask).moves),
    "fewest_clicks_many": (np.stack([MASK] * 2), dm.fewest_clicks_many),
    "dumps": (np.stack([MASK] * 2), dm.dumps),
    "Position": (CELLS, lambda cells: Position(cells, 2)),
    "analyse_many": (np.stack([CELLS] * 2), lambda cells: dm.analyse_many(cells, 2)),
}


def disguises(array):
    """The same values in other dtypes and layouts."""
    unsigned = ("?", "u1", ">u2", "u8") if array.min() >= 0 else ()
    for dtype in ("i1", ">i4", "i8", "f2", ">f8", "g", "c8", *unsigned):
        typed = array.astype(dtype)
        yield typed
        yield np.asfortranarray(typed)
        yield np.flip(np.flip(typed).copy())
        yield np.repeat(typed, 3, axis=-1)[..., ::3]
        # Read-only, and not aligned.
        yield np.frombuffer(b"." + typed.tobytes(), dtype, offset=1).reshape(array.shape)
        if array.ndim == 3:
            yield np.broadcast_to(typed[0], array.shape)
    yield array.tolist()
    yield memoryview(array)
    yield np.ma.array(array)


def spoiled(array):
    """Arrays that are no grid, or that would pass for this one if narrowed."""
    for step in (256, -256, 2**16, 2**32, -(2**63) + 256, 0.5, 1e-9, np.nan, np.inf, 1j):
        yield array + step
    yield array.astype(np.uint64) + np.uint64(2**63)
    for dtype in ("U2", "S2", "m8[s]", "M8[s]", [("field", "i1")]):
        yield array.astype(dtype)
    yield array.astype(object) + 2**64
    yield from (array[..., :0], array[..., :0, :], array.ravel(), array[None, None])
    yield from ([], [[]], [[0, 1], [0]], [[None]], None, 1, "01", {0: 1}, iter(array))
    yield np.broadcast_to(np.int8(0), (*array.shape[:-2], 2**20, 2**20))
    rows = [[0] * 2**17] * 2**17
    yield rows if array.ndim == 2 else [rows]


@pytest.mark.parametrize("name", TAKES_AN_ARRAY)
def test_the_form_of_an_array_changes_nothing(name):
    array, call = TAKES_AN_ARRAY[name]
    expected = plain(call(array))
    for disguise in disguises(array):
        if name != "dumps" or isinstance(disguise, np.ndarray):  # Its lists hold boards.
            assert plain(call(disguise)) == expected, repr(disguise)


@pytest.mark.parametrize("name", TAKES_AN_ARRAY)
def test_a_spoiled_array_is_refused(name):
    array, call = TAKES_AN_ARRAY[name]
    for bad in spoiled(array):
        with pytest.raises(InvalidInput):
            call(bad)


def test_an_empty_stack_gives_empty_results():
    stack = np.zeros((0, 3, 5), np.int8)
    assert dm.count_neighbours(stack).shape == stack.shape
    assert dm.analyse_many(stack, 2).probabilities.shape == stack.shape
    assert dm.sample(POSITION, 0).shape == dm.generate_many("5x3/2", 0).shape == stack.shape
    assert dm.bbbv(stack).shape == dm.solve_many(stack).won.shape == (0,)


# Each works with 1.
TAKES_A_NUMBER = {
    "Level width": lambda n: Level(n, 2, 0),
    "Level height": lambda n: Level(2, n, 0),
    "Level mines": lambda n: Level(2, 2, n),
    "Board click": lambda n: Board(MASK, (n, 0)),
    "from_coordinates width": lambda n: Board.from_coordinates(n, 2, []),
    "from_coordinates cell": lambda n: Board.from_coordinates(2, 2, [(0, n)]),
    "Position mines": lambda n: Position(CELLS, n),
    "Position.parse mines": lambda n: Position.parse("1?", n),
    "with_cell cell": lambda n: POSITION.with_cell((n, 0), 1),
    "with_cell value": lambda n: POSITION.with_cell((0, 0), n),
    "update_board": lambda n: dm.update_board([["E", "M"]], (0, n)),
    "generate click": lambda n: dm.generate("newbie", (n, n)),
    "generate seed": lambda n: dm.generate("newbie", seed=n),
    "generate index": lambda n: dm.generate("newbie", index=n),
    "generate bbbv": lambda n: dm.generate("2x1/1", bbbv=(n, n)),
    "generate_many count": lambda n: dm.generate_many("newbie", n),
    "generate_many threads": lambda n: dm.generate_many("newbie", 2, threads=n),
    "is_no_guess": lambda n: dm.is_no_guess(BOARD, (n, 0)),
    "Game seed": lambda n: Game("newbie", (0, 0), seed=n),
    "Game index": lambda n: Game("newbie", (0, 0), index=n),
    "reveal": lambda n: Game(BOARD).reveal(n, 0),
    "flag": lambda n: Game(BOARD).flag(0, n),
    "chord": lambda n: Game(BOARD).chord(n, n),
    "analyse_many mines": lambda n: dm.analyse_many([[[1, -1]]], n),
    "analyse_many totals": lambda n: dm.analyse_many([[[1, -1]]], [n]),
    "analyse_many threads": lambda n: dm.analyse_many([CELLS], 2, threads=n),
    "outcomes": lambda n: dm.outcomes(POSITION, (n, 4)),
    "sample count": lambda n: dm.sample(POSITION, n),
    "sample seed": lambda n: dm.sample(POSITION, 1, seed=n),
    "explain": lambda n: dm.explain(POSITION, (n, 4)),
    "solve": lambda n: dm.solve(BOARD, (n, 0)),
    "solve_many click": lambda n: dm.solve_many([MASK], (n, 0)),
    "solve_many threads": lambda n: dm.solve_many([MASK], threads=n),
    "simulate games": lambda n: dm.simulate("newbie", n, record=True),
    "simulate click": lambda n: dm.simulate("newbie", 1, first_click=(0, n)),
    "simulate index": lambda n: dm.simulate("newbie", 1, index=n),
    "simulate threads": lambda n: dm.simulate("newbie", 1, threads=n),
    "compare games": lambda n: dm.compare({"bot": "fast"}, "newbie", n),
    "compare seed": lambda n: dm.compare({"bot": "fast"}, "newbie", 1, seed=n),
    "odds flagged": lambda n: dm.odds("newbie", n),
    "odds revealed": lambda n: dm.odds("newbie", 0, n),
    "loads mines": lambda n: dm.loads("1?", mines=n),
    "dumps click": lambda n: dm.dumps(MASK[None], first_click=(n, 0)),
}
NEVER_RIGHT = [
    -4,
    -(2**32) + 1,
    -(2**64) + 1,
    2**64 + 1,
    10**5000,
    np.int8(-128),
    1.0,
    np.nan,
    "1",
    1j,
]
# These are 1 when cut to 8, 16, 32 or 63 bits.
WRAPPING = [2**8 + 1, 2**16 + 1, 2**32 + 1, np.uint64(2**63 + 1)]
MAY_BE_LARGE = ("seed", "index", "count", "games", "threads", "width", "height")


@pytest.mark.parametrize("name", TAKES_A_NUMBER)
def test_a_number_is_taken_whole_or_refused(name):
    call = TAKES_A_NUMBER[name]
    for one in (1, np.uint8(1), np.int64(1), np.uint64(1)):
        call(one)
    for number in NEVER_RIGHT + ([] if name.endswith(MAY_BE_LARGE) else WRAPPING):
        with pytest.raises(DeminerError):
            call(number)


@pytest.mark.parametrize(
    "number", [-1, 0, np.nan, -(10**5000), "1", None], ids=lambda n: type(n).__name__
)
def test_a_budget_or_a_timeout_must_be_above_zero(number):
    with pytest.raises(InvalidInput):
        dm.analyse(POSITION, budget=number)
    with pytest.raises(InvalidInput):
        dm.sample(POSITION, 1, budget=number)
    with pytest.raises(InvalidInput):
        dm.compare({"bot": "fast"}, "newbie", 1, timeout=number)


@pytest.mark.parametrize(
    "budget", [10**5000, np.inf, np.float16(2), np.uint8(2), 1e-300], ids=lambda n: type(n).__name__
)
def test_any_budget_above_zero_gives_sound_answers(budget):
    assert dm.analyse(POSITION, budget=budget).safe == dm.analyse(POSITION).safe


def test_more_results_than_any_memory_holds_are_a_memory_error():
    for call in (dm.generate_many, lambda level, count: dm.sample(POSITION, count)):
        with pytest.raises(MemoryError):
            call("5x3/2", 2**58)


EXTREMES = [
    "1x1/0",
    "2x1/1",
    "1x2/1",
    "300x1/0",
    "120x1/12",
    "1x120/12",
    "70x2/12",
    "1x300/299",
    "9x9/0",
    "9x9/80",
    "9x9/79",
    "9x9/1",
]
NO_ROOM_FOR_AN_OPENING = ["2x1/1", "1x2/1", "1x300/299", "9x9/80", "9x9/79"]


@pytest.mark.parametrize("level", EXTREMES)
@pytest.mark.parametrize("strategy", STRATEGIES)
def test_the_bots_agree_with_the_game_on_extreme_levels(level, strategy):
    masks = dm.generate_many(level, 3, (0, 0), seed=1)
    won = dm.simulate(level, 3, strategy=strategy, seed=1, record=True).won
    assert won.tolist() == dm.solve_many(masks, strategy=strategy).won.tolist()
    for mask, expected in zip(masks, won, strict=True):
        game, solution = Game(Board(mask)), dm.solve(Board(mask), strategy=strategy)
        for move in solution.moves:
            if move in solution.guesses:
                assert dm.best_move(game.position, strategy=strategy).cell == move
            game.reveal(*move)
        assert (solution.won, game.state) == (expected, "won" if expected else "lost")


@pytest.mark.parametrize("level", [each for each in EXTREMES if each not in NO_ROOM_FOR_AN_OPENING])
def test_an_extreme_level_has_a_board_that_needs_no_guess(level):
    board = dm.generate(level, no_guess=True, seed=1)
    solution = dm.solve(board)
    assert (board.level, dm.is_no_guess(board)) == (Level.parse(level), True)
    assert (solution.won, solution.guesses) == (True, [])


@pytest.mark.parametrize("level", NO_ROOM_FOR_AN_OPENING)
def test_a_no_guess_board_needs_room_for_its_opening(level):
    with pytest.raises(InvalidInput, match="do not fit"):
        dm.generate(level, no_guess=True, seed=1)


@pytest.mark.parametrize("level", EXTREMES)
def test_everything_else_works_on_extreme_levels(level):
    board = dm.generate(level, (0, 0), seed=1)
    mines, last = board.level.mines, tuple(side - 1 for side in board.level.shape)
    assert board.metrics().bbbv == dm.bbbv(board.mask) > 0
    assert dm.odds(level).remaining_mines == mines
    for game in (Game(Board(board.mask)), Game(board)):
        position = game.position
        assert np.nansum(dm.analyse(position).probabilities) == pytest.approx(mines)
        assert dm.outcomes(position, last).sum() == pytest.approx(1)
        assert dm.explain(position, last).cell == last
        Game.from_position(position, dm.sample(position, 1, seed=1)[0])
        if not game.over:
            assert dm.hint(position).risk < 1
        assert render.svg(dm.analyse(position)).startswith("<svg")
        for thing in (board, position):
            assert dm.loads(dm.dumps(thing)) == dm.loads(dm.dumps(thing, "npz")) == thing
