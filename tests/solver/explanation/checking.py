"""Checks a proof step by step, by trying every way to meet each step's own clues."""

import re
from itertools import combinations, product

import numpy as np

from deminer import EXPLODED, FLAG, analyse


def places(position, clue):
    height, width = position.shape
    rows = range(-("top" in position.cut), height + ("bottom" in position.cut))
    cols = range(-("left" in position.cut), width + ("right" in position.cut))
    near = product(range(clue[0] - 1, clue[0] + 2), range(clue[1] - 1, clue[1] + 2))
    return [
        (row, col)
        for row, col in near
        if row in rows and col in cols
        if not (0 <= row < height and 0 <= col < width) or position.cells[row, col] < 0
    ]


def can_meet(position, clues, known, count=False):
    """Whether some layout agrees with `known`, these clues and, if `count`, the total."""
    if not clues:
        free = np.count_nonzero(position.cells < 0) - len(known)
        return not count or 0 <= position.mines - sum(known.values()) <= free
    around = places(position, clues[0])
    free = [cell for cell in around if cell not in known]
    need = position.cells[clues[0]] - sum(known.get(cell, 0) for cell in around)
    return need >= 0 and any(
        can_meet(position, clues[1:], known | {cell: cell in mines for cell in free}, count)
        for mines in combinations(free, need)
    )


def cells_where(flags):
    return [tuple(cell) for cell in np.argwhere(flags).tolist()]


def assert_proved(position, found):
    exploded = dict.fromkeys(cells_where(position.cells == EXPLODED), True)
    right = set(cells_where(position.cells == FLAG)) & set(analyse(position).certain_mines)
    known = exploded | dict.fromkeys(right - {found.cell}, True)
    for step in found.steps:
        assert step.cells
        assert not known.keys() & step.cells, "it was known already"
        assert set(step.clues) <= set(found.clues)
        for cell in step.cells:
            wrong = known | {cell: not step.are_mines}
            assert not can_meet(position, step.clues, wrong, step.pattern == "mine count"), step
        assert str(step.cells[0]) in step.text
        _assert_chain_holds(position, step, known | {step.cells[0]: not step.are_mines})
        if not position.cut:
            _assert_rightly_named(position, step, known)
        known |= dict.fromkeys(step.cells, step.are_mines)
    assert (found.steps[-1].cells, found.steps[-1].are_mines) == ((found.cell,), found.risk == 1)
    height, width = position.shape
    for row, col in re.findall(r"\((-?\d+), (-?\d+)\)", found.text):
        assert int(row) in range(height)
        assert int(col) in range(width)


def _assert_chain_holds(position, step, known):
    """Each link follows from two clues at most. Past a cut, some links are out of sight."""
    groups = [*combinations(step.clues, 1), *combinations(step.clues, 2)]
    for cell, is_mine in () if position.cut else step.supposed:
        assert any(not can_meet(position, group, known | {cell: not is_mine}) for group in groups)
        known[cell] = is_mine


def _assert_rightly_named(position, step, known):
    if step.pattern not in (None, "mine count"):
        needs = [
            position.cells[clue] - sum(known.get(cell, 0) for cell in places(position, clue))
            for clue in step.clues
        ]
        assert sorted(needs) == sorted(map(int, step.pattern.split("-")))
