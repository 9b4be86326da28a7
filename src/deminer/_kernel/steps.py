"""Codes that the back ends return. `guess.pxd` and `play.pyx` in the core repeat the numbers."""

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
