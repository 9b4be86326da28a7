import numpy as np
import pytest

import deminer
from deminer import (
    FLAG,
    HIDDEN,
    Board,
    Game,
    GameOver,
    InvalidInput,
    Level,
    Position,
    analyse,
    best_move,
    generate,
    generate_many,
    solve,
    solve_many,
)
from deminer._kernel.core import play as core
from deminer._kernel.pure import play as pure
from tests.oracles import brute

STRATEGIES = [
    "fast",
    *(pytest.param(name, marks=pytest.mark.native) for name in ("strong", "best")),
]


def untouched(level):
    level = Level.parse(level)
    return Position(np.full(level.shape, HIDDEN), level.mines)


@pytest.mark.parametrize("strategy", STRATEGIES)
@pytest.mark.parametrize("level", ["9x9/16", "30x16/99", "7x1/2", "5x6/14"])
def test_every_move_is_proved_safe_or_is_the_guess_of_a_fresh_position(level, strategy):
    for index in range(20 if deminer.BACKEND == "native" else 3):
        board = generate(level, (0, 0), seed=5, index=index)
        solution = solve(board, strategy=strategy)
        game, safe, guesses = Game(board), [], []
        assert solution.moves[0] == (0, 0)
        for cell in solution.moves[1:]:
            if cell not in safe:
                safe = analyse(game.position).safe
            if cell not in safe:
                assert safe == []
                assert best_move(game.position, strategy=strategy).cell == cell
                guesses.append(cell)
            assert game.cells[cell] == HIDDEN
            game.reveal(*cell)
        assert guesses == solution.guesses
        assert game.state == ("won" if solution.won else "lost")


@pytest.mark.parametrize("strategy", STRATEGIES)
@pytest.mark.parametrize("threads", [1, 3])
def test_a_stack_is_played_as_each_board_is(strategy, threads):
    masks = generate_many("16x12/40", 60 if deminer.BACKEND == "native" else 15, seed=6)
    played = solve_many(masks, (1, 1), strategy=strategy, threads=threads)
    solutions = [solve(Board(mask), (1, 1), strategy=strategy) for mask in masks]
    assert played.won.tolist() == [solution.won for solution in solutions]
    assert played.guess_counts.tolist() == [len(solution.guesses) for solution in solutions]


@pytest.mark.native
@pytest.mark.parametrize("level", ["30x16/99", "9x9/10", "8x8/22", "1x12/3", "45x30/220"])
def test_the_back_ends_make_the_same_moves(level):
    shape = Level.parse(level).shape
    for mask in generate_many(level, 12, (0, 0), seed=7).view(np.uint8):
        assert core.Player(*shape).trace(mask, (0, 0)) == pure.Player(*shape).trace(mask, (0, 0))


def test_fast_takes_the_lowest_risk():
    rng = np.random.default_rng(8)
    for _ in range(100):
        position, mask = brute.random_position(rng)
        if ((position.cells < 0) & ~mask).any() and (position.cells >= 0).any():
            chances = np.where(position.cells < 0, brute.layouts(position).mean(axis=0), 1)
            move = best_move(position, strategy="fast")
            assert move.risk == pytest.approx(chances[move.cell]) == chances.min()


@pytest.mark.parametrize(
    ("level", "start", "cell", "risk"),
    [
        ("expert", "safe", (0, 0), 0),
        ("expert", "opening", (3, 3), 0),
        ("intermediate", "opening", (2, 2), 0),
        ("20x2/3", "opening", (1, 3), 0),
        ("10x10/20", "any", (0, 0), 0.2),
    ],
)
def test_the_standard_first_click(level, start, cell, risk):
    move = best_move(untouched(level), start=start)
    assert (move.cell, move.risk) == (cell, risk)


def test_no_first_click_is_promised_an_opening_that_cannot_be():
    with pytest.raises(InvalidInput, match="do not fit"):
        best_move(untouched("3x3/8"), start="opening")


def test_a_cell_walled_in_by_flags():
    text = "002F?\n002FF\n00122\n00000"
    assert best_move(Position.parse(text, 3)).cell == (0, 4)
    with pytest.raises(GameOver):
        best_move(Position.parse(text, 4))


def test_a_flagged_safe_cell_goes_last():
    position = Position.parse("F1?1??", 1)
    assert best_move(position).cell == (0, 4)
    move = best_move(position.with_cell((0, 4), FLAG).with_cell((0, 5), FLAG))
    assert (move.cell, move.flagged, move.risk) == ((0, 0), True, 0)


def test_a_lost_game_has_no_move():
    with pytest.raises(GameOver):
        best_move(Position.parse("3x1/1\n1X?"))


def test_solve_starts_where_it_is_told():
    board = Board.parse("3x1/1 at 0,2\n*..")
    assert solve(board).moves == [(0, 2)]
    assert solve(Board(board.mask)) == deminer.Solution(False, [(0, 0)], [])


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_games_go_on_from_a_position(strategy):
    position = Position.parse("1???\n?2??\n????", 3)
    masks = brute.layouts(position)
    for first in (None, (2, 3)):
        expected = []
        for mask in masks:
            game = Game.from_position(position, mask)
            game.reveal(*first or best_move(position, strategy=strategy).cell)
            while game.state == "playing":
                game.reveal(*best_move(game.position, strategy=strategy).cell)
            expected.append(game.state == "won")
        played = solve_many(masks, first, position=position, strategy=strategy)
        assert played.won.tolist() == expected


@pytest.mark.parametrize("mask", [[[0, 0, 1]], [[1, 1, 0]], [[0, 1, 1]]])
def test_a_mask_must_fit_the_position(mask):
    with pytest.raises(InvalidInput, match="mask 1 does not fit"):
        solve_many([[[0, 1, 0]], mask], position=Position.parse("1??", 1))


def test_bad_arguments():
    board = generate("beginner", seed=1)
    with pytest.raises(InvalidInput, match="strategy"):
        solve(board, strategy="clever")
    with pytest.raises(InvalidInput, match="outside"):
        solve(board, (-1, 0))
    with pytest.raises(InvalidInput, match="Board"):
        solve(untouched("beginner"))
    with pytest.raises(InvalidInput, match="all mines"):
        solve(Board([[1]]))
    with pytest.raises(InvalidInput, match="all mines"):
        solve_many([[[0]], [[1]]])
    with pytest.raises(InvalidInput, match="position"):
        solve_many([board.mask], position=untouched("expert"))
