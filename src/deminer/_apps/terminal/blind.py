"""What the games tell a player who asks for the blind odds."""

import numpy as np

from deminer._kernel.wording import counted
from deminer._solver.calculator import Odds, odds
from deminer.game import Game


def blind_odds(game: Game) -> Odds | None:
    """The calculator's figures, or None if there are more flags than mines."""
    if game.mines_left < 0:
        return None
    revealed = int(np.count_nonzero(game.cells >= 0))
    return odds(game.level, game.level.mines - game.mines_left, revealed)


def too_many_flags(game: Game) -> str:
    flags = game.level.mines - game.mines_left
    return f"Too many flags: {flags:,} for {counted(game.level.mines, 'mine')}."
