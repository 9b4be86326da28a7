"""What a player is told of a finished game."""

import numpy as np

from deminer._boards.metrics import bbbv
from deminer._io.replays import TimedMove
from deminer._kernel.types import EXPLODED
from deminer._kernel.wording import sentence
from deminer._services.coach import Advice, Review, after_loss, judge, review_moves
from deminer._services.playing.attempt import Attempt
from deminer.game import State
from deminer.position import Position


def score(attempt: Attempt) -> str:
    return sentence(", ".join(f"{name} {value}" for name, value in figures(attempt).items()))


def figures(attempt: Attempt) -> dict[str, str]:
    """The figures of a finished game. The rates count only the 3BV that the player solved."""
    game, seconds, clicks = attempt.game, attempt.seconds, attempt.clicks
    assert game.board is not None
    solved = game.solved_bbbv
    earned = solved - attempt.given_bbbv
    share = "" if game.state is State.WON else f" of {bbbv(game.board.mask)}"
    speed = f"{earned / seconds:.2f}" if seconds else "-"
    efficiency = f"{earned / clicks:.0%}" if clicks else "-"
    return {
        "time": f"{seconds:.1f} s",
        "3BV": f"{solved}{share}",
        "3BV/s": speed,
        "clicks": str(clicks),
        "efficiency": efficiency,
    }


def verdict(before: Position | None, after: Position, move: TimedMove | None = None) -> Advice:
    """On the move that lost, which is taken for a reveal unless `move` is a chord."""
    if before is None:
        return Advice("There is no verdict on this game.")
    if move is not None and move.action == "chord":
        return after_loss(judge(before, move.cell, "chord"))
    row, col = np.argwhere(after.cells == EXPLODED)[0].tolist()
    return after_loss(judge(before, (row, col), start="any"))


def review(attempt: Attempt) -> Review:
    board, history = attempt.game.board, attempt.history
    assert board is not None
    return review_moves(history.opening(board), history.moves, start=attempt.start)
