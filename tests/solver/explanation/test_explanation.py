import re

import numpy as np
import pytest

from deminer import (
    EXPLODED,
    FLAG,
    HIDDEN,
    Board,
    GameOver,
    InconsistentPosition,
    InvalidInput,
    Position,
    evaluate,
    hint,
)
from deminer._solver.analysis import analyse
from deminer._solver.explanation import explain


def random_position(seed, shape=(4, 5), covered=11):
    random = np.random.default_rng(seed)
    order = random.permutation(shape[0] * shape[1]).reshape(shape)
    board = Board(order < random.integers(2, 8))
    cells = np.where(order < covered, HIDDEN, board.numbers.astype(int))
    if seed % 5 == 0:
        cells[order == 0] = EXPLODED
    cells[order == covered - 1] = FLAG
    return Position(cells, board.level.mines)


def layouts(position, clues, count=False):
    """Every mask that satisfies just these clues, by trying them all."""
    cells = position.cells
    covered = (cells == HIDDEN) | (cells == FLAG)
    masks = np.tile(cells == EXPLODED, (2 ** covered.sum(), 1, 1))
    masks[:, covered] = np.arange(len(masks))[:, None] >> np.arange(covered.sum()) & 1
    for row, col in clues:
        around = masks[:, max(row - 1, 0) : row + 2, max(col - 1, 0) : col + 2]
        masks = masks[around.sum((1, 2)) == cells[row, col]]
    return masks[masks.sum((1, 2)) == position.mines] if count else masks


def values(position, clues, cell, count=False):
    return set(layouts(position, clues, count)[:, cell[0], cell[1]].tolist())


def all_clues(position):
    return [tuple(cell) for cell in np.argwhere(position.cells >= 0).tolist()]


def settled_by_groups(position, size):
    """The cells that any `size` clues at a time prove, over and over, by brute force."""
    clues = all_clues(position)
    groups = [[a] for a in clues] if size == 1 else [[a, b] for a in clues for b in clues if a <= b]
    options = [layouts(position, group) for group in groups]
    known = np.full(position.cells.shape, -1)
    while True:
        before = known.copy()
        for masks in options:
            masks = masks[((masks == known) | (known < 0)).all((1, 2))]
            known[masks.all(0)], known[~masks.any(0)] = 1, 0
        if (known == before).all():
            return known >= 0


def test_named_clues_prove_the_cell_with_the_easiest_logic():
    kinds = set()
    for seed in range(60):
        position = random_position(seed)
        single, pairs = settled_by_groups(position, 1), settled_by_groups(position, 2)
        for cell in map(tuple, np.argwhere(np.isin(position.cells, (HIDDEN, FLAG))).tolist()):
            found = explain(position, cell)
            kinds.add((found.logic, found.uses_count))
            if len(values(position, all_clues(position), cell, count=True)) == 2:
                assert (found.logic, found.clues) == (None, ())
                assert "is not certain" in found.text
                continue
            assert values(position, found.clues, cell, found.uses_count) == {found.risk}
            assert found.text.startswith(f"{cell} is {'a mine' if found.risk else 'safe'}")
            assert found.logic == ("single" if single[cell] else "pairs" if pairs[cell] else "full")
            assert found.uses_count == (len(values(position, all_clues(position), cell)) == 2)
            if found.logic == "full":
                for spare in found.clues:
                    rest = set(found.clues) - {spare}
                    assert len(values(position, rest, cell, found.uses_count)) == 2
    assert len(kinds) == 5


def test_a_hint_is_the_easiest_safe_cell():
    def difficulty(found):
        return ["single", "pairs", "full"].index(found.logic), found.uses_count

    compared = 0
    for seed in range(1, 100):
        position = random_position(seed)
        safe = [cell for cell in analyse(position).safe if position.cells[cell] == HIDDEN]
        if safe and EXPLODED not in position.cells:
            found = hint(position)
            assert found.cell in safe
            assert values(position, found.clues, found.cell, found.uses_count) == {False}
            assert difficulty(found) == min(difficulty(explain(position, cell)) for cell in safe)
            compared += 1
    assert compared > 30


@pytest.mark.parametrize(
    ("grid", "mines", "cell", "text"),
    [
        ("0? ??", 0, (1, 1), "(1, 1) is safe: the 0 at (0, 0) touches no mine."),
        (
            "1?1??",
            2,
            (0, 3),
            "(0, 3) is safe: the 1 at (0, 2) already has its mine at (0, 1). "
            "(0, 1) is a mine: the 1 at (0, 0) has no other place for its mine.",
        ),
        (
            "?1???",
            1,
            (0, 4),
            "(0, 4) is safe, by the mine count: the board has 1 mine, and the 1 at (0, 1) needs "
            "it elsewhere.",
        ),
        (
            "1??",
            1,
            (0, 2),
            "(0, 2) is safe, by the mine count: the board has 1 mine, and none is left to locate.",
        ),
        ("?1?1???", 2, (0, 2), "(0, 2) is not certain: its chance of a mine is 66.7%."),
        ("?1", 1, (0, 1), "(0, 1) is already open."),
    ],
)
def test_words(grid, mines, cell, text):
    assert str(explain(Position.parse(grid.replace(" ", "\n"), mines), cell)) == text


def test_a_long_chain_names_every_clue_but_stays_short():
    position = Position.parse("1?" * 600 + "1?", 301)
    found = explain(position, (0, 1199))
    assert (found.logic, len(found.clues)) == ("single", 600)
    assert len(found.text) < 600


@pytest.mark.native
def test_a_chain_too_long_to_follow_is_not_put_down_to_the_count():
    found = explain(Position.parse("1?" * 40_001, 20_001), (0, 79_999))
    assert found.text == "(0, 79999) is safe: it follows from 40,001 clues."
    assert not found.uses_count


def test_without_a_safe_cell_the_hint_is_the_best_guess():
    position = Position.parse("?1?1???", 2)
    found, move = hint(position), evaluate(position)
    assert (found.cell, found.risk, found.logic, found.clues) == (
        move.cell,
        pytest.approx(1 / 3),
        None,
        (),
    )
    assert "33.3%" in found.text


def test_a_hint_takes_a_flag_off_only_when_it_must():
    assert hint(Position.parse("F0?", 0)).cell == (0, 2)
    found = hint(Position.parse("F0", 0))
    assert found.flagged
    assert found.text.endswith("Take its flag off first.")


def test_a_strategy_starts_at_the_standard_first_click():
    untouched = Position(np.full((9, 9), HIDDEN), 10)
    assert hint(untouched, strategy="fast").text == "Nothing is open yet: start at (0, 0)."
    assert hint(untouched, strategy="fast", start="opening").cell == (2, 2)


@pytest.mark.parametrize("grid", ["1?", "4x1/1\n0?1X"])
def test_a_finished_game_has_no_hint(grid):
    with pytest.raises(GameOver):
        hint(Position.parse(grid, 1))


def test_bad_arguments_are_refused():
    position = Position.parse("0??", 1)
    for call in (
        lambda: explain(position, (0, -1)),
        lambda: explain("0??", (0, 1)),
        lambda: hint(Board([[0, 1]])),
        lambda: hint(position, strategy="lucky"),
        lambda: hint(position, start="late"),
    ):
        with pytest.raises(InvalidInput):
            call()


def test_a_conflict_names_clues_of_which_none_can_be_spared():
    sizes = set()
    for seed in range(80):
        position = random_position(seed)
        clue = all_clues(position)[seed % 9]
        position = position.with_cell(clue, abs(int(position.cells[clue]) - 1))
        if len(layouts(position, all_clues(position))):
            continue
        with pytest.raises(InconsistentPosition) as caught:
            hint(position)
        clues = caught.value.clues
        assert not len(layouts(position, clues))
        assert all(len(layouts(position, set(clues) - {spare})) for spare in clues)
        assert re.findall(r"\(\d, \d\)", str(caught.value)) == list(map(str, clues))
        sizes.add(len(clues))
    assert sizes >= {2, 3}


def test_a_wrong_mine_count_blames_no_clue():
    with pytest.raises(InconsistentPosition, match="5") as caught:
        explain(Position.parse("?1?1???", 5), (0, 0))
    assert caught.value.clues == ()
