"""A solver in a game: the one place where what it proves meets the board."""

from collections.abc import Iterator
from contextlib import contextmanager

from deminer._kernel.pure.boards.referee import Referee
from deminer._kernel.pure.logic.knowledge import Contradiction, Knowledge
from deminer._kernel.types import Cell
from deminer.errors import FalseProof

_DISAGREEMENT = "what the solver has proved does not agree with the board"


def click(known: Knowledge, referee: Referee, cell: Cell) -> int | None:
    """Open a cell and learn its number. None if it is a mine that was not proved safe."""
    number = referee.reveal(cell)
    if number is not None:
        known.open(cell, number)
    elif cell in known.safe:
        raise FalseProof(f"the solver proved {cell} safe, wrongly")
    return number


def check_unfinished(known: Knowledge) -> None:
    """A solver with no safe cell must not think that a game which goes on is over."""
    if known.is_cleared:
        raise FalseProof(_DISAGREEMENT)


@contextmanager
def disagreement_is_a_fault() -> Iterator[None]:
    """A real board fits its own numbers, so only a false proof leaves no layout."""
    try:
        yield
    except Contradiction:
        raise FalseProof(_DISAGREEMENT) from None
