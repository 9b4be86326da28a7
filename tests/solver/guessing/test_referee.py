"""The solver does not judge its own games."""

import numpy as np
import pytest

from deminer import HIDDEN, Board, Game, State, best_move, generate, simulate, solve
from deminer._kernel import backend
from deminer._kernel.pure import play as pure
from deminer._kernel.pure.boards import playout
from deminer.errors import FalseProof

native = pytest.mark.native
STRATEGIES = ["fast", pytest.param("strong", marks=native), pytest.param("best", marks=native)]


def play_misinformed(board, cell, number):
    """Tell the solver that a cell shows a number that it does not, past the API's checks."""
    mask = Board.parse(board).mask
    cells = np.full(mask.shape, HIDDEN, np.int8)
    cells[cell] = number
    won, guess_counts = np.empty(1, np.uint8), np.empty(1, np.int32)
    player = backend.play.Player(*mask.shape)
    player.play_many(mask[None].view(np.uint8), None, cells, won, guess_counts)
    return bool(won[0])


def test_a_true_number_leads_to_a_win():
    assert play_misinformed(".*...", (0, 0), 1)


def test_a_mine_that_was_proved_safe_is_an_error():
    with pytest.raises(FalseProof, match=r"\(0, 1\) safe"):
        play_misinformed(".*...", (0, 0), 0)


@pytest.mark.parametrize("board", ["..*", "...*"])
def test_a_safe_cell_that_was_proved_a_mine_is_an_error(board):
    with pytest.raises(FalseProof):
        play_misinformed(board, (0, 0), 1)


def test_a_solver_that_takes_small_risks_for_proofs_is_caught(monkeypatch):
    def rash_infer(known, budget=1.0, infer=playout.infer):
        counts = infer(known, budget)
        known.prove([cell for cell, risk in counts.chances.items() if risk < 0.3], mines=False)
        return counts

    monkeypatch.setattr(playout, "infer", rash_infer)
    mask = generate("expert", (0, 0), seed=1).mask
    with pytest.raises(FalseProof, match="safe, wrongly"):
        pure.Player(*mask.shape).trace(mask.view(np.uint8), (0, 0))


@pytest.mark.parametrize("strategy", STRATEGIES)
@pytest.mark.parametrize(("level", "games"), [("beginner", 40), ("8x8/16", 40), ("expert", 10)])
def test_simulated_games_end_the_same_in_a_game(strategy, level, games):
    result = simulate(level, games, strategy=strategy, seed=3, record=True)
    assert 0 < result.wins < games
    for index, won in enumerate(result.won):
        board = generate(level, result.first_click, seed=3, index=index)
        game = Game(board)
        for cell in solve(board, strategy=strategy).moves:
            game.reveal(*cell)
        assert game.state == (State.WON if won else State.LOST)


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_a_player_who_sees_only_positions_wins_the_same_games(strategy):
    result = simulate("8x8/16", 25, strategy=strategy, seed=4, record=True)
    for index, won in enumerate(result.won):
        game = Game(generate("8x8/16", (0, 0), seed=4, index=index))
        while game.state in (State.READY, State.PLAYING):
            game.reveal(*best_move(game.position, strategy=strategy).cell)
        assert (game.state == State.WON) == won
