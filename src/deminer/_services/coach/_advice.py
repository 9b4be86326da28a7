"""What a player is told during a game and after it, with the cells to point at."""

from typing import Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from deminer._boards.grid import count_neighbours
from deminer._kernel.types import Cell, Mask
from deminer._services.coach._verdicts import Judgement, Verdict
from deminer._services.study import Study, hint
from deminer._solver.explanation import Explanation, explain
from deminer.position import Position

_CAUSES: Final[dict[Verdict, str]] = {
    "first": "Bad luck: the first guess was forced.",
    "good guess": "Bad luck: the guess was forced.",
    "poor guess": "A poor guess: no cell was safe, but another was much better.",
    "needless guess": "A mistake: a safe cell was there to find.",
    "blunder": "A mistake:",
}


class Advice(NamedTuple):
    """`cell` is where to look, and `proof` shows that it is safe or a mine, if it is either."""

    text: str
    cell: Cell | None = None
    proof: Explanation | None = None


class Chances(NamedTuple):
    of_a_mine: NDArray[np.float64]
    exact: bool
    unclued: Mask  # covered cells that touch no number, and so have one chance between them


def advise(position: Position, starts_safely: bool = True) -> Advice:
    """A hint. `starts_safely` says whether a first click is promised to miss the mines."""
    if starts_safely and position.cells.max() < 0:
        return Advice("The first click is safe, wherever you make it.")
    found = hint(position, start="any")
    return Advice(" ".join([found.text, *found.caveats]), found.cell, None if found.risk else found)


def chances(position: Position, starts_safely: bool = True) -> Chances:
    """Each cell's chance of a mine, as the player should take it."""
    is_open = position.cells >= 0
    unclued = ~is_open & (count_neighbours(is_open) == 0)
    if starts_safely and not is_open.any():
        return Chances(np.zeros(position.level.shape), True, unclued)
    analysis = Study(position).analysis
    return Chances(analysis.probabilities, analysis.exact, unclued)


def comment(judgement: Judgement) -> Advice:
    """A verdict's text, and after it the proof that the player missed, if there was one."""
    cell = judgement.cell if judgement.verdict == "blunder" else judgement.better or judgement.cell
    if judgement.position is None or judgement.verdict not in ("blunder", "needless guess"):
        return Advice(judgement.text, cell)
    proof = explain(judgement.position, cell)
    if proof.logic is None:  # A chord may be certain to explode though none of its cells is.
        return Advice(judgement.text, judgement.exploded or cell)
    # The verdict has just said what the cell is.
    why = proof.text.removeprefix(f"{cell} is safe: the ").removeprefix(f"{cell} is a mine: the ")
    return Advice(f"{judgement.text} {'The ' * (why != proof.text)}{why}", cell, proof)


def after_loss(judgement: Judgement) -> Advice:
    """Whether the move that lost was a mistake or bad luck, and why."""
    advice, cause = comment(judgement), _CAUSES.get(judgement.verdict, "")
    return advice._replace(text=f"{cause} {advice.text}".lstrip())
