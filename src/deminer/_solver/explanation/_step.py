"""One step of a proof."""

from dataclasses import dataclass, field
from typing import NamedTuple

from deminer._kernel.types import Cell


@dataclass(frozen=True, slots=True)
class Step:
    """`clues` show that `cells` are all mines or all safe.

    They may lean on earlier steps, on flags that are provably right and, if `pattern` is
    "mine count", on that. A step that supposes the opposite lists in `supposed` the other cells
    that this would settle, in order.
    """

    cells: tuple[Cell, ...]
    are_mines: bool
    clues: tuple[Cell, ...]
    text: str
    pattern: str | None = None
    supposed: tuple[tuple[Cell, bool], ...] = field(default=(), repr=False)

    def __str__(self) -> str:
        return self.text


class Draft(NamedTuple):
    """A step that may still speak of unseen cells. `premises` come from earlier ones."""

    cells: list[Cell]
    are_mines: bool
    clues: list[Cell]
    premises: set[Cell]
    text: str
    pattern: str | None = None
    supposed: tuple[tuple[Cell, bool], ...] = ()
