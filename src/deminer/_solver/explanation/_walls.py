"""The 1-2-1 and the 1-2-2-1: clues in a line, along a wall of covered cells."""

from collections.abc import Iterator
from typing import Final

from deminer._kernel.types import Cell
from deminer._solver.explanation._clues import Sight
from deminer._solver.explanation._deduction import Inference
from deminer._solver.explanation._names import given, verdict
from deminer._solver.explanation._step import Draft

# What the clues need, and the one of these numbers that faces the mines.
_RUNS: Final = {(1, 2, 1): 1, (1, 2, 2, 1): 2}


def tell_wall(sight: Sight, pair: Inference, cell: Cell, is_mine: bool) -> Draft | None:
    """The pattern that takes in a step's two clues and settles the cell, if there is one."""
    for needs, facing in _RUNS.items():
        for run in _runs_through(pair.clues, len(needs)):
            if _reads(sight, run, needs) and cell in _wall(sight, run):
                pattern = "-".join(map(str, needs))
                verb = "reduce to" if any(map(sight.mines_beside, run)) else "are"
                premises = sight.proved_beside(run)
                text = (
                    f"{verdict(sight.clues, [cell], is_mine)}: {run[0]} to {run[-1]} {verb} a "
                    f"{pattern}, whose mines face the {facing}s{given(sight, premises)}."
                )
                return Draft([cell], is_mine, run, premises, text, pattern)
    return None


def _runs_through(clues: list[Cell], length: int) -> Iterator[list[Cell]]:
    (row, col), (last_row, last_col) = min(clues), max(clues)
    down, right = last_row - row, last_col - col
    if (down, right) in ((0, 1), (1, 0)):
        for start in range(2 - length, 1):
            yield [(row + down * n, col + right * n) for n in range(start, start + length)]


def _reads(sight: Sight, run: list[Cell], needs: tuple[int, ...]) -> bool:
    return all(map(sight.clues.is_clue, run)) and tuple(map(sight.need, run)) == needs


def _wall(sight: Sight, run: list[Cell]) -> set[Cell]:
    """The places that the clues have in question, if all lie in one line beside them."""
    places = {place for clue in run for place in sight.room(clue)}
    across = 0 if run[0][0] == run[-1][0] else 1
    lines = {place[across] for place in places}
    return places if len(lines) == 1 and run[0][across] not in lines else set()
