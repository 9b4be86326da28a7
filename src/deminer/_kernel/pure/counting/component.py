"""A component is a set of clues joined by undecided cells.

Cells that touch the same clues are interchangeable, and form a box.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from deminer._kernel.interrupt import poll
from deminer._kernel.pure.logic.knowledge import Knowledge
from deminer._kernel.types import Cell


@dataclass
class CellBox:
    cells: list[Cell]
    clues: tuple[Cell, ...]


@dataclass
class Component:
    needs: dict[Cell, int]  # by clue, nearest to the seed first
    boxes: list[CellBox]  # in the order in which they are counted


def components(known: Knowledge) -> Iterator[Component]:
    seen: set[Cell] = set()
    for seed in sorted(known.clues):
        if seed not in seen:
            component = gather(known, seed, len(known.clues))
            seen.update(component.needs)
            yield component


def gather(known: Knowledge, seed: Cell, most: int) -> Component:
    """The clues joined to `seed`, nearest first and at most `most` of them."""
    clues = _nearest(known, seed, most)
    members = set(clues)
    # Few clues should be unfinished at any time: the count is exponential in their number.
    orders = [
        clues,
        _nearest(known, clues[-1], most) if len(clues) < most else clues,
        sorted(clues),
        sorted(clues, key=lambda cell: cell[::-1]),
    ]
    boxes = min((_boxes(known, order, members) for order in orders), key=_cost)
    return Component({clue: known.clues[clue].need for clue in clues}, boxes)


def _nearest(known: Knowledge, seed: Cell, most: int) -> list[Cell]:
    found, seen = [seed], {seed}
    for clue in found:
        poll()
        for cell in sorted(known.clues[clue].cells):
            for other in known.clues_beside(cell):
                if other not in seen and len(found) < most:
                    seen.add(other)
                    found.append(other)
    return found


def _boxes(known: Knowledge, order: list[Cell], members: set[Cell]) -> list[CellBox]:
    boxes: dict[tuple[Cell, ...], list[Cell]] = {}
    for cell in dict.fromkeys(cell for clue in order for cell in sorted(known.clues[clue].cells)):
        clues = tuple(clue for clue in known.clues_beside(cell) if clue in members)
        boxes.setdefault(clues, []).append(cell)
    return [CellBox(cells, clues) for clues, cells in boxes.items()]


def _cost(boxes: list[CellBox]) -> int:
    boxes_left = Counter(clue for box in boxes for clue in box.clues)
    unfinished: set[Cell] = set()
    cost = 0
    for box in boxes:
        boxes_left.subtract(box.clues)
        unfinished = {clue for clue in unfinished.union(box.clues) if boxes_left[clue]}
        cost += 3 ** min(len(unfinished), 40)
    return cost
