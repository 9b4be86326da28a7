"""Positions that arise in play."""

from collections.abc import Iterator
from itertools import islice

from deminer import Board, Game, Position, generate, solve
from deminer._solver.strategy import Strategy


def replay(board: Board, strategy: Strategy) -> Iterator[tuple[Position, bool]]:
    """Each position after the first click, and whether it calls for a guess."""
    solution, game = solve(board, strategy=strategy), Game(board)
    for cell in solution.moves[1:]:
        yield game.position, cell in solution.guesses
        game.reveal(*cell)


def positions_from_play(games: int, *, guesses_only: bool, every: int = 1) -> list[Position]:
    boards = (generate("expert", (0, 0), seed=1, index=index) for index in range(games))
    positions = (
        position
        for board in boards
        for position, is_guess in replay(board, "fast")
        if is_guess or not guesses_only
    )
    return list(islice(positions, 0, None, every))
