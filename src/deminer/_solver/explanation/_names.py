"""What clues and cells are called."""

from collections.abc import Collection, Sequence
from typing import Final

from deminer._kernel.types import Cell
from deminer._kernel.wording import listed
from deminer._solver.explanation._clues import Clues, Sight

_MOST_NAMED: Final = 8


def name_clue(clues: Clues, clue: Cell) -> str:
    return f"the {clues.value(clue)} at {clue}"


def name_clues(clues: Clues, chosen: Sequence[Cell]) -> str:
    ordered = sorted(chosen)
    if len(ordered) > _MOST_NAMED:
        return f"the clues at {listed(ordered, _MOST_NAMED)}"
    return listed([name_clue(clues, clue) for clue in ordered], _MOST_NAMED)


def name_cells(clues: Clues, cells: Collection[Cell]) -> str:
    """An unseen cell has no coordinates that the reader could find, so it is named by its side."""
    names = [str(cell) for cell in clues.in_sight(cells)]
    if unseen := [sides for cell in cells if (sides := clues.sides_past(cell))]:
        common = [side for side in clues.cut if all(side in sides for sides in unseen)]
        edge = f"the {common[0]} edge" if common else "the edge"
        names.append(f"{'a cell' if len(unseen) == 1 else f'{len(unseen)} cells'} past {edge}")
    return listed(names)


def name_mines(clues: Clues, cells: Collection[Cell]) -> str:
    return f"mine{'s' * (len(cells) > 1)} at {name_cells(clues, cells)}"


def verdict(clues: Clues, cells: Collection[Cell], are_mines: bool) -> str:
    one, many = ("is a mine", "are mines") if are_mines else ("is safe", "are safe")
    return f"{name_cells(clues, cells)} {one if len(cells) == 1 else many}"


def facts(sight: Sight, cells: Collection[Cell]) -> str:
    groups = ((sight.mines.intersection(cells), True), (sight.safe.intersection(cells), False))
    return " and that ".join(verdict(sight.clues, *group) for group in groups if group[0])


def given(sight: Sight, cells: Collection[Cell]) -> str:
    """A clause for those of the cells that have been proved, if there are any."""
    return f", given that {known}" if (known := facts(sight, cells)) else ""
