"""Codes that the back ends return. The core repeats them in its `.pxd` files."""

from enum import IntEnum


class GuessSource(IntEnum):
    """The step of the search that chose a guess."""

    SAFEST = 0
    BOOK = 1
    ENDGAME = 2
    FIFTY_FIFTY = 3
    SEALED_REGION = 4
    LOOKAHEAD = 5


class ClickKind(IntEnum):
    """In the order of `Action`."""

    REVEAL = 0
    TOGGLE_FLAG = 1
    CHORD = 2


class GameResult(IntEnum):
    LOST = 0
    WON = 1
    LOST_TO_FIFTY_FIFTY = 2
