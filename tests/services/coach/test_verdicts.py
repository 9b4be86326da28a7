import re

import numpy as np
import pytest

import deminer
from deminer import FLAG, HIDDEN, Game, InvalidInput, Position, coach
from deminer._services.coach._verdicts import targets_of
from tests.oracles import brute

ROWS = Position.parse("00000\n12221\n?????\n?????", mines=4)


def covered(position):
    return [tuple(cell) for cell in np.argwhere(position.cells == HIDDEN).tolist()]


def small_positions(seed, count):
    rng = np.random.default_rng(seed)
    while count:
        mask = rng.random((3, 4)) < 0.3
        safe = np.argwhere(~mask)
        if len(safe) > 3:
            game = Game(deminer.Board(mask))
            for cell in rng.permutation(safe)[: rng.integers(1, 4)].tolist():
                if not game.over:
                    game.reveal(*cell)
            if not game.over:
                count -= 1
                yield game.position


def test_every_verdict_follows_from_brute_force():
    seen = set()
    for position in small_positions(1, 14):
        risks, wins = brute.layouts(position).mean(axis=0), brute.win_chances(position)
        cells = covered(position)
        best, has_safe = max(wins[cell] for cell in cells), any(risks[cell] == 0 for cell in cells)
        halves = [cell for group in deminer.evaluate(position).fifty_fifties for cell in group]
        for cell in cells:
            found = coach.judge(position, cell)
            if risks[cell] in (0, 1):
                expected = "blunder" if risks[cell] else "safe"
            elif cell in halves or (not has_safe and wins[cell] >= 0.95 * best - 1e-12):
                expected = "good guess"
            else:
                expected = "needless guess" if has_safe else "poor guess"
            seen.add(expected)
            assert (found.verdict, found.risk) == (expected, pytest.approx(risks[cell]))
            assert (found.better is not None) == (expected in coach.MISTAKES)
            if found.risk:
                assert (found.win_chance, found.best_win_chance) == pytest.approx(
                    (wins[cell], best)
                )
            if found.better:
                assert wins[found.better] == pytest.approx(best)
                assert risks[found.better] == 0 or not has_safe
    assert seen == set(coach.VERDICTS) - {"first"}


def test_a_chord_survives_as_often_as_all_its_cells_are_safe():
    rng, joint = np.random.default_rng(2), 0
    for position in small_positions(3, 40):
        cells, layouts = position.cells.copy(), brute.layouts(position)
        cells[(cells == HIDDEN) & (rng.random(cells.shape) < 0.4)] = FLAG
        for clue in map(tuple, np.argwhere(cells > 0).tolist()):
            if targets := targets_of(cells, "chord", clue):
                found = coach.judge(Position(cells, position.mines), clue, "chord")
                hits = np.stack([layouts[:, row, col] for row, col in targets])
                assert found.risk == pytest.approx(hits.mean(axis=1).max())
                assert found.survival == pytest.approx(1 - hits.any(axis=0).mean())
                joint += found.survival < 1 - found.risk - 1e-9
    assert joint > 5


def test_the_safest_cell_can_be_a_poor_guess():
    half, fifth = coach.judge(ROWS, (2, 0)), coach.judge(ROWS, (3, 0))
    assert (half.verdict, fifth.verdict, fifth.better) == ("good guess", "poor guess", (2, 0))
    assert fifth.given_up == pytest.approx(0.1)


def test_a_fifty_fifty_is_a_good_guess_beside_a_safe_cell():
    position = Position.parse("?2?10?\n?2110?", mines=2)
    assert deminer.analyse(position).safe
    found = coach.judge(position, (0, 0))
    assert found.verdict == "good guess"
    assert "50/50" in found.text


def test_a_wild_click_on_a_large_board_is_a_poor_guess_on_both_back_ends():
    game = Game("beginner", (0, 0), start="safe", seed=8)
    game.reveal(2, 1)
    game.reveal(2, 3)
    found = coach.judge(game.position, (1, 3))
    assert (found.verdict, round(found.risk, 3), found.exact) == ("poor guess", 0.899, False)
    assert (
        (found.win_chance is None) == ("risk alone" in found.text) == (deminer.BACKEND != "native")
    )
    assert coach.after_loss(found).text.startswith("A poor guess")


@pytest.mark.parametrize(
    ("position", "mines", "cell", "words"),
    [
        ("01???", 1, 2, r"A mistake: \(0, 2\) was provably a mine\. The 1 at \(0, 1\)"),
        ("?1?0???", 2, 5, r"a safe cell was there.*\(0, 5\) was 50\.0%.*\(0, 4\)"),
        ("?1?1???", 2, 2, r"poor guess.*\(0, 2\) was 66\.7%.*The best guess.*33\.3%"),
        ("?1?", 1, 0, r"Bad luck.*forced.*50"),
        ("????", 1, 1, r"Bad luck.*forced.*25\.0%"),
    ],
)
def test_what_is_said_after_a_loss(position, mines, cell, words):
    found = coach.judge(Position.parse(position, mines), (0, cell), start="any")
    assert re.search(words, coach.after_loss(found).text)


def test_a_chord_is_named_beside_the_cell_that_it_opened():
    found = coach.judge(Position.parse("F1?1???", 2), (0, 1), "chord")
    assert found.text.startswith("The risk at (0, 2), opened by a chord at (0, 1), was ")


@pytest.mark.parametrize(
    ("cell", "action"),
    [((0, 0), "reveal"), ((1, 0), "chord"), ((2, 0), "flag"), ((9, 9), "reveal")],
)
def test_a_move_that_opens_nothing_is_refused(cell, action):
    with pytest.raises(InvalidInput):
        coach.judge(ROWS, cell, action)
