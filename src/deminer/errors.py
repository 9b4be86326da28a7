"""Every error that deminer raises on purpose."""

from collections.abc import Iterable


class DeminerError(Exception):
    """The base of all deminer's errors."""


class InvalidInput(DeminerError, ValueError):
    """An argument or a file is malformed, out of range or past a limit."""


class InconsistentPosition(InvalidInput):
    """No layout of mines fits the position.

    `clues` holds cells whose numbers cannot all be right. It is empty when the clues agree with
    each other and the mine count is at fault.
    """

    def __init__(self, message: str, clues: Iterable[tuple[int, int]] = ()) -> None:
        super().__init__(message)
        self.clues = tuple(clues)


class GameOver(DeminerError):
    """A move was made, or asked for, after the end of the game."""


class GenerationFailed(DeminerError):
    """No board with the wanted properties was found."""


class BudgetExceeded(DeminerError):
    """An exact answer needs more work than the budget allows."""


class FalseProof(AssertionError):
    """The board has shown the solver to be wrong. That is a fault in deminer, never in an input."""


class BackendUnavailable(DeminerError):
    """The compiled core or an extra is not installed, or a cluster cannot do the work."""
