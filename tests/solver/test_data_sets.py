import tracemalloc

import numpy as np
import pytest

import deminer as dm
from deminer import BatchBot, Game, Interrupted, InvalidInput, play_positions
from tests import bots

NATIVE = dm.BACKEND == "native"
STRATEGIES = ["fast", "strong"] if NATIVE else ["fast"]
BOTS = (
    [bots.careful, BatchBot(bots.safest, guesses_only=True), BatchBot(bots.safest, size=5)]
    if NATIVE
    else []
)


def rows(found):
    arrays = found.games, found.cells, found.clicks, found.won
    return list(zip(*(array.tolist() for array in arrays), strict=True))


def by_hand(level, games, strategy, guesses_only, first_click, index=0, **rules):
    for number in range(games):
        board = dm.generate(level, first_click, index=index + number, **rules)
        solution, game = dm.solve(board, first_click, strategy=strategy), Game(board, first_click)
        for cell in solution.moves[1:]:
            if cell in solution.guesses or not guesses_only:
                yield number, game.cells.tolist(), list(cell), solution.won
            assert game.reveal(*cell)
        assert game.state == ("won" if solution.won else "lost")


@pytest.mark.parametrize("guesses_only", [True, False])
@pytest.mark.parametrize("strategy", [*STRATEGIES, *BOTS])
@pytest.mark.parametrize(("level", "start"), [("9x7/13", "safe"), ("3x18/9", "any")])
def test_the_positions_are_those_of_solve_and_the_games_those_of_simulate(
    level, start, strategy, guesses_only
):
    rules = {"strategy": strategy, "first_click": (1, 2), "start": start, "seed": 3, "index": 40}
    found = play_positions(level, 12, guesses_only=guesses_only, threads=2, **rules)
    assert rows(found) == list(by_hand(level, 12, guesses_only=guesses_only, **rules))
    assert 0 < found.won.sum() < len(found)

    played = dm.simulate(level, 12, record=True, **rules)
    assert found.won.tolist() == played.won[found.games].tolist()
    if guesses_only:
        assert np.bincount(found.games, minlength=12).tolist() == played.guess_counts.tolist()
    for name in ("level", "strategy", "start", "first_click", "no_guess", "seed", "index"):
        assert getattr(found, name) == getattr(played, name)


@pytest.mark.parametrize("guesses_only", [True, False])
@pytest.mark.parametrize("engine_helps", [True, False])
def test_a_batch_bot_gets_the_batches_of_simulate_and_may_spoil_them(engine_helps, guesses_only):
    def spoiling(positions):
        sizes.append(len(positions))
        moves = bots.safest(positions)
        positions.cells[:] = 8
        return moves

    def record(function):
        bot = BatchBot(function, size=4, guesses_only=engine_helps)
        return bot, rows(
            play_positions("5x4/5", 9, strategy=bot, guesses_only=guesses_only, seed=1)
        )

    sizes = []
    bot, found = record(spoiling)
    assert found == record(bots.safest)[1]
    recorded, sizes = sizes, []
    dm.simulate("5x4/5", 9, strategy=bot, seed=1)
    assert recorded == sizes
    assert max(sizes) == 4


@pytest.mark.native
@pytest.mark.parametrize(("games", "threads"), [(1, 1), (6, 3)])
def test_the_positions_of_every_click_are_held_only_once(games, threads):
    rules = {"strategy": "fast", "start": "opening", "seed": 1, "threads": threads}
    play_positions("beginner", 1, **rules)  # for its imports
    tracemalloc.start()
    try:
        found = play_positions("70x70/600", games, guesses_only=False, **rules)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 1.25 * found.cells.nbytes


def test_a_fresh_seed_is_reported():
    found = play_positions("5x5/6", 5, strategy="fast")
    assert rows(found) == rows(play_positions("5x5/6", 5, strategy="fast", seed=found.seed))


def test_games_with_no_guess_give_empty_arrays_of_the_usual_form():
    found = play_positions("7x6/5", 3, no_guess=True, seed=1)
    forms = [(each.shape, each.dtype) for each in (found.cells, found.clicks, found.games)]
    assert forms == [((0, 6, 7), np.int8), ((0, 2), np.int64), ((0,), np.int64)]
    assert repr(found) == "<PlayedPositions: 0 of 7x6/5, seed 1>"


def test_the_arrays_are_the_callers_own():
    found = play_positions("5x5/6", 5, seed=1)
    for array in (found.cells, found.clicks, found.games, found.won):
        assert array.flags.carray  # contiguous, aligned and writable


def test_ctrl_c_keeps_the_first_games():
    def stop(done, total):
        counts.append(done)
        raise KeyboardInterrupt

    counts = []
    with pytest.raises(Interrupted) as caught:
        play_positions("5x5/6", 40, seed=1, threads=2, progress=stop)
    assert counts[0] < 40
    assert rows(caught.value.result) == rows(play_positions("5x5/6", counts[0], seed=1))


@pytest.mark.parametrize(
    ("level", "options", "message"),
    [
        ("beginner", {"guesses_only": "no"}, "guesses_only must be True or False"),
        ("300x300/9", {"guesses_only": False}, "past the limit of 65,536 cells"),
        ("2000x2000/9", {}, "past the limit of 1,000,000 cells"),
        ("2x2/4", {}, "do not fit"),
    ],
)
def test_what_is_refused(level, options, message):
    with pytest.raises(InvalidInput, match=message):
        play_positions(level, 1, **options)
