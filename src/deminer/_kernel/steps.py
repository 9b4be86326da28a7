"""Codes that the back ends return. The core repeats them in `guess.pxd` and `playout.pxd`."""

from enum import IntEnum


class GuessSource(IntEnum):
    """The step of the search that chose a guess."""

    SAFEST = 0
    BOOK = 1
    ENDGAME = 2
    FIFTY_FIFTY = 3
    SEALED_REGION = 4
    LOOKAHEAD = 5


class GameResult(IntEnum):
    LOST = 0
    WON = 1
    LOST_TO_FIFTY_FIFTY = 2
