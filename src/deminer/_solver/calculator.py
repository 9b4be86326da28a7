"""The odds of a blind guess, from the counters alone."""

from dataclasses import dataclass

from deminer._kernel.checks import as_int, show
from deminer.errors import InvalidInput
from deminer.level import Level, LevelLike


@dataclass(frozen=True, slots=True)
class Odds:
    """`density` is the share of mines at the start, `probability` that among the cells left."""

    total_cells: int
    remaining_cells: int
    remaining_mines: int
    density: float
    probability: float


def odds(level: LevelLike, flagged: int = 0, revealed: int = 0) -> Odds:
    """The chance that a random covered, unflagged cell is a mine, taking the flags to be right.

    It is 0 when no such cell is left. The clues play no part: `analyse` uses those.
    """
    level = Level.parse(level)
    flagged, revealed = as_int(flagged, "flagged"), as_int(revealed, "revealed")
    if flagged > level.mines:
        raise InvalidInput(
            f"flagged is {show(flagged)}, more than the mines of {level} ({level.mines})"
        )
    if revealed > (safe_cells := level.cells - level.mines):
        raise InvalidInput(
            f"revealed is {show(revealed)}, more than the safe cells of {level} ({safe_cells})"
        )
    cells, mines = level.cells - flagged - revealed, level.mines - flagged
    return Odds(level.cells, cells, mines, level.density, mines / cells if cells else 0.0)
