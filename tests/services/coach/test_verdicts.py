import re

import numpy as np
import pytest

import deminer
from deminer import FLAG, HIDDEN, Board, Game, InvalidInput, Position, Replay, coach
from tests.oracles import brute, verdicts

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


def test_a_chord_is_judged_by_all_that_it_opens():
    seen = verdicts.check_games(3, 150 if deminer.BACKEND == "native" else 25)
    assert seen["poor guess", True]
    assert deminer.BACKEND != "native" or all(seen[verdict, True] for verdict in coach.MISTAKES)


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


def reviewed(rows, *moves, **options):
    board = Board.parse(rows.replace(" ", "\n"))
    timed = [(100 * index, *move) for index, move in enumerate(moves)]
    return coach.review(Replay.from_moves(board, timed), **options)


def test_a_fatal_chord_names_its_whole_risk_the_wrong_flag_and_the_mine():
    moves = ("reveal", (3, 2)), ("flag", (2, 3)), ("chord", (3, 2))
    chord = reviewed("..... ...*. ..... ....* *..*.", *moves).moves[-1]
    assert (chord.verdict, chord.risk) == ("poor guess", pytest.approx(0.875))
    assert deminer.BACKEND != "native" or 0 < chord.win_chance <= chord.survival
    assert (chord.fatal, chord.exploded, chord.wrong_flags) == (True, (4, 3), ((2, 3),))
    assert chord.text.startswith("The risk of the chord at (3, 2) was 87.5%")
    assert chord.text.endswith("The flag at (2, 3) was wrong, and (4, 3) exploded.")


def test_a_chord_that_must_explode_is_a_blunder_though_none_of_its_cells_is_certain():
    opened = [("reveal", cell) for cell in [(1, 2), (4, 0), (1, 1), (2, 2), (0, 0)]]
    moves = ("reveal", (0, 3)), ("flag", (1, 3)), *opened, ("chord", (0, 3))
    chord = reviewed("..... ....* .*..* ..... ..*..", *moves).moves[-1]
    assert (chord.verdict, chord.risk, chord.win_chance) == ("blunder", 1, 0)
    advice = coach.after_loss(chord)
    assert advice.text.startswith("A mistake: The chord at (0, 3) was certain to explode")
    assert advice.cell == chord.exploded == (1, 4)


@pytest.mark.native
def test_a_chord_that_cannot_be_counted_risks_as_much_as_its_least_likely_flag():
    board = deminer.generate("38x38/290", start="any", seed=1)
    cells = np.full(board.level.shape, HIDDEN)
    cells[::2, ::2] = np.where(board.mask, HIDDEN, board.numbers.astype(int))[::2, ::2]
    analysis = deminer.analyse(Position(cells, 290))
    risks = analysis.probabilities
    clue = next(
        (row, col)
        for row, col in np.argwhere(cells == 1).tolist()
        if row and col and np.nanmin(near := risks[row - 1 : row + 2, col - 1 : col + 2]) > 0
        if np.nanmax(near) < 0.5
    )
    flag = clue[0] - 1, clue[1]
    found = coach.judge(analysis.position.with_cell(flag, FLAG), clue, "chord")
    assert (analysis.exact, found.exact) == (False, False)
    assert found.risk == pytest.approx(1 - risks[flag])
    assert found.win_chance <= found.survival


def test_a_no_guess_game_is_worth_one_and_each_guess_is_needless():
    board = deminer.generate("intermediate", (4, 4), no_guess=True, seed=3)
    game = Game(board)
    game.reveal(4, 4)
    risks = deminer.analyse(game.position).probabilities
    guess = tuple(np.argwhere((risks > 0) & ~board.mask)[0].tolist())
    game.reveal(*guess)
    cells = [(4, 4), guess, deminer.hint(game.position).cell]
    moves = [(100 * index, "reveal", cell) for index, cell in enumerate(cells)]

    found = coach.review(Replay.from_moves(board, moves, mode="no guess"))
    assert (found.no_guess, found.notes, found.win_chances()) == (True, (), [None, 1, 1])
    risk = found.moves[1]
    assert (risk.verdict, risk.risk) == ("needless guess", pytest.approx(risks[guess]))
    assert (risk.win_chance, risk.exact) == (risk.survival, True)
    assert coach.review(Replay.from_moves(board, moves), no_guess=True).moves == found.moves
    assert not coach.review(Replay.from_moves(board, moves)).no_guess


def test_a_board_that_needs_a_guess_is_reviewed_as_an_ordinary_one():
    found = reviewed("*..", ("reveal", (0, 1)), ("reveal", (0, 2)), no_guess=True)
    assert (found.no_guess, found.moves[1].verdict) == (False, "good guess")
    assert "needs a guess" in found.notes[0]


@pytest.mark.parametrize(
    ("cell", "action"),
    [((0, 0), "reveal"), ((1, 0), "chord"), ((2, 0), "flag"), ((9, 9), "reveal")],
)
def test_a_move_that_opens_nothing_is_refused(cell, action):
    with pytest.raises(InvalidInput):
        coach.judge(ROWS, cell, action)
