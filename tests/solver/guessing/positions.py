"""Positions that call for a guess."""

import numpy as np

from deminer import Game, analyse, generate, solve
from tests.oracles import brute


def small_positions(seed, count):
    """Scattered clues with few covered cells. Some have safe cells."""
    rng = np.random.default_rng(seed)
    while count:
        position, _ = brute.random_position(rng, 10)
        chances = analyse(position).probabilities
        if (position.cells >= 0).any() and ((chances > 0) & (chances < 1)).any():
            count -= 1
            yield position


def stuck_in_play(level, games, strategy="fast"):
    """Each position in which a strategy had to guess."""
    for index in range(games):
        board = generate(level, (0, 0), seed=5, index=index)
        solution, game = solve(board, strategy=strategy), Game(board)
        for cell in solution.moves[1:]:
            if cell in solution.guesses:
                yield game.position
            game.reveal(*cell)
