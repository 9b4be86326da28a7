import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from deminer import (
    BACKEND,
    FLAG,
    HIDDEN,
    BatchBot,
    Board,
    Game,
    GameOver,
    InconsistentPosition,
    InvalidInput,
    Moves,
    Position,
    Positions,
    State,
    analyse,
    analyse_many,
    best_move,
    evaluate,
    generate_many,
    sample,
    simulate,
    solve,
    solve_many,
)
from deminer._solver.strategy import best_move_many, move_from
from tests import bots
from tests.bots import safest

NATIVE = BACKEND == "native"
LEVEL, GAMES = ("16x16/50", 150) if NATIVE else ("6x5/7", 25)
STRATEGIES = ["fast", "strong"] if NATIVE else ["fast"]


def first_covered(positions):
    return (positions.cells == HIDDEN).reshape(len(positions), -1).argmax(axis=1)


def as_fast(positions):
    moves = best_move_many(positions.cells, positions.mines, strategy="fast", threads=1)
    assert (type(positions), type(moves)) == (Positions, Moves)
    return moves.cells


def games_of(result):
    return result.won.tolist(), result.guess_counts.tolist(), result.forced_losses.tolist()


def run(strategy, level=LEVEL, games=GAMES, **options):
    return games_of(simulate(level, games, strategy=strategy, seed=3, record=True, **options))


@pytest.fixture(scope="module")
def careful():
    return run(bots.careful)


@pytest.mark.parametrize(("size", "guesses_only"), [(1, True), (7, True), (1024, True), (7, False)])
def test_a_batch_plays_as_the_same_bot_does_alone(careful, size, guesses_only):
    assert run(BatchBot(safest, size=size, guesses_only=guesses_only)) == careful
    assert 0 < sum(careful[0]) < GAMES


@pytest.mark.parametrize("start", ["safe", "opening", "any"])
def test_a_bot_that_guesses_as_fast_does_has_its_results(start):
    assert run(BatchBot(as_fast, guesses_only=True), start=start) == run("fast", start=start)


@pytest.mark.parametrize("guesses_only", [False, True])
def test_the_probabilities_are_those_of_analyse_to_the_last_bit(guesses_only):
    sizes = []

    def bot(positions):
        sizes.append(len(positions))
        assert (positions.cells.dtype, type(positions.mines)) == (np.int8, int)
        chances = analyse_many(positions.cells, positions.mines, threads=1).probabilities
        assert not (guesses_only and (chances == 0).any())
        positions.cells[:] = 0  # They are the bot's own.
        if len(sizes) % 5:  # A bot that skips a call gets the next ones by the other route.
            np.testing.assert_array_equal(positions.probabilities, chances)
        return np.nanargmin(chances.reshape(len(chances), -1), axis=1)

    level, games = ("expert", 2000 if guesses_only else 60) if NATIVE else (LEVEL, 10)
    run(BatchBot(bot, size=8 + games // 4, guesses_only=guesses_only), level, games)
    assert max(sizes) <= 8 + games // 4 < sum(sizes)


def test_a_batch_bot_can_be_called_as_any_bot(careful):
    for guesses_only in (False, True):
        bot = pickle.loads(pickle.dumps(BatchBot(safest, guesses_only=guesses_only)))
        assert run(lambda position, bot=bot: bot(position), games=10)[1] == careful[1][:10]


def test_an_executor_changes_nothing(careful):
    with ThreadPoolExecutor(2) as pool:
        assert run(BatchBot(safest, guesses_only=True), executor=pool) == careful


def judged_by_hand(board, bot):
    """The game, with every click judged by `analyse` and the last by `evaluate`."""
    game, moves, guesses, forced = Game(Board(board.mask)), [(0, 0)], [], False
    game.reveal(0, 0)
    while game.state == State.PLAYING:
        for cell in bot(game.position):
            position = game.position
            if game.state == State.PLAYING and game.reveal(*cell):
                moves.append(cell)
                guesses += [cell] * bool(analyse(position).probabilities[cell] > 0)
                if game.state == State.LOST:
                    forced = any(cell in cells for cells in evaluate(position).fifty_fifties)
    return game.state == State.WON, moves, guesses, forced


def test_guesses_and_forced_losses_are_judged_click_by_click():
    def hasty(position):
        """Takes an even chance before a safe cell, and some cells unseen after each."""
        chances = analyse(position).probabilities
        order = np.argsort(np.where(np.isclose(chances, 0.5), -1, chances), None, kind="stable")
        return [divmod(int(index), 4) for index in order[:3]]

    masks = generate_many("4x3/3", 60, (0, 0), seed=1)
    expected = [judged_by_hand(Board(mask), hasty) for mask in masks]
    found = games_of(solve_many(masks, strategy=hasty))
    assert list(zip(*found, strict=True)) == [(w, len(g), f) for w, _, g, f in expected]
    assert 0 < sum(found[2]) < found[0].count(False)
    solutions = [solve(Board(mask), strategy=hasty) for mask in masks]
    assert [(s.won, s.moves, s.guesses) for s in solutions] == [each[:3] for each in expected]


def test_solve_lists_the_cells_that_the_engine_opened():
    for mask in generate_many("6x5/7", 5, (0, 0), seed=2):
        ours = solve(Board(mask), strategy=BatchBot(as_fast, guesses_only=True))
        fast, game = solve(Board(mask), strategy="fast"), Game(Board(mask))
        assert (ours.won, ours.guesses) == (fast.won, fast.guesses)
        assert all(game.reveal(*cell) for cell in ours.moves)
        assert game.state == (State.WON if ours.won else State.LOST)


@pytest.mark.parametrize("click", [None, (2, 4)])
@pytest.mark.parametrize("guesses_only", [False, True])
def test_games_go_on_from_a_position(click, guesses_only):
    position = Position.parse("1F???\n12???\n?????", mines=4)
    masks, bot = sample(position, 30, seed=1), BatchBot(as_fast, guesses_only=guesses_only)
    results = [solve_many(masks, click, position=position, strategy=s) for s in (bot, "fast")]
    assert games_of(results[0]) == games_of(results[1])


def test_boards_with_different_totals():
    masks = np.random.default_rng(1).random((30, 4, 5)) < 0.2
    bot = BatchBot(as_fast, guesses_only=True)
    assert games_of(solve_many(masks, strategy=bot)) == games_of(solve_many(masks, strategy="fast"))
    assert solve_many(masks[:0], strategy=bot).won.shape == (0,)


@pytest.mark.parametrize("form", [int, np.uint8, np.array])
def test_a_bare_integer_is_a_flat_index(form):
    def bot(position):
        return form((position.cells == HIDDEN).argmax())

    assert run(bot, "5x4/2", 20) == run(bots.reckless, "5x4/2", 20)
    assert run(BatchBot(first_covered), "5x4/2", 20) == run(bots.reckless, "5x4/2", 20)


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (None, "not None"),
        ([1, 2], r"shape \(3,\) or \(3, 2\).* shape \(2,\)"),
        ([[1, 1, 1], [1, 1, 1]], r"shape \(2, 3\)"),
        ([[1, 1], [1], [1]], "no array"),
        ([1.0, 2.0, 3.0], "whole numbers"),
        ([True] * 3, "whole numbers"),
        ([5, -1, 5], "-1 is outside the 9x9 board"),
        ([5, 81, 5], "81 is outside"),
        (np.array([5, 2**64 - 1, 5], np.uint64), "outside"),
        ([(0, 9)] * 3, r"\(0, 9\) is outside"),
        ([(1, -1)] * 3, "outside"),
        ([5, 5, 0], r"\(0, 0\) opens no cell"),
    ],
)
def test_a_bad_reply_is_an_error(reply, cause):
    with pytest.raises(InvalidInput, match=cause):
        run(BatchBot(lambda positions: reply), "9x9/60", 3)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: BatchBot("fast"), "needs a function"),
        (lambda: BatchBot(safest, size=0), "size"),
        (lambda: BatchBot(safest, guesses_only="no"), "guesses_only"),
        (lambda: BatchBot(safest)([[0]]), "expected a Position"),
        (lambda: Positions([[-1]], 1), "3 dimensions"),
        (lambda: Positions([[[-1, 0]], [[-1, 1]]], 0).probabilities, "position 1: no layout"),
    ],
)
def test_bad_arguments(make, cause):
    with pytest.raises(InvalidInput, match=cause):
        make()


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_best_move_many_is_best_move(strategy):
    seen = [np.full((5, 6), HIDDEN, np.int8)]
    run(lambda position: seen.append(position.cells) or bots.careful(position), "6x5/7", 12)
    flags = np.random.default_rng(1).random((len(seen), 5, 6)) < 0.4
    cells = np.where(flags & (np.array(seen) == HIDDEN), FLAG, seen)
    moves = best_move_many(cells, 7, strategy=strategy, start="opening", threads=2)
    for index, position in enumerate(Position(each, 7) for each in cells):
        move = best_move(position, strategy=strategy, start="opening")
        assert (move.cell, move.risk) == (tuple(moves.cells[index]), moves.risks[index])
        full = move_from(analyse(position), strategy, "opening")
        assert (move, move.reason, move.text) == (full, full.reason, full.text)
    assert best_move_many(cells[:0], 7).cells.shape == (0, 2)


@pytest.mark.parametrize(
    ("row", "error"),
    [([1, -3, -1], GameOver), ([1, -1, 1], GameOver), ([2, -1, -1], InconsistentPosition)],
)
def test_best_move_many_names_a_position_that_has_no_move(row, error):
    with pytest.raises(error, match=r"^position 1: "):
        best_move_many([[[1, -1, -1]], [row]], 1)
