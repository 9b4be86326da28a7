import pickle
import statistics

import numpy as np
import pytest

import deminer
from deminer import FLAG, Game, Position, analyse, count_neighbours, generate, hint
from deminer._solver.explanation import Explanation, explain
from tests.oracles import brute
from tests.solver.explanation.checking import assert_proved, can_meet, cells_where


def parse(grid, mines):
    return Position.parse(grid.replace(" ", "\n"), mines)


def stuck_positions(seeds):
    """Expert positions in which one clue at a time has run out, with the mines it found flagged."""
    for seed in seeds:
        board = generate("expert", (3, 3), start="opening", seed=seed)
        game = Game(board)
        game.reveal(3, 3)
        while game.state == "playing":
            cells = game.position.cells
            mines = (cells < 0) & (count_neighbours(cells == count_neighbours(cells < 0)) > 0)
            safe = (cells < 0) & ~mines & (count_neighbours(cells == count_neighbours(mines)) > 0)
            if not (moves := cells_where(safe)):
                position = Position(np.where(mines, FLAG, cells), 99)
                if moves := analyse(position).safe[:1]:
                    yield position
            for cell in moves or cells_where((cells < 0) & ~board.mask)[:1]:
                if game.state == "playing":
                    game.reveal(*cell)


def test_every_step_holds_on_small_positions():
    rng, patterns = np.random.default_rng(1), set()
    for _ in range(250 if deminer.BACKEND == "native" else 100):
        position, mask = brute.random_position(rng, 16)
        flags = (position.cells < 0) & (rng.random(mask.shape) < np.where(mask, 0.5, 0.1))
        position = Position(np.where(flags, FLAG, position.cells), position.mines)
        analysis = analyse(position)
        for cell in analysis.safe + analysis.certain_mines:
            found = explain(position, cell)
            assert_proved(position, found)
            assert not can_meet(position, found.clues, {cell: not found.risk}, found.uses_count)
            patterns.add(found.pattern)
    assert patterns >= {None, "1-1", "1-2", "mine count"}


@pytest.mark.parametrize(
    ("grid", "mines", "cell", "words"),
    [
        ("???3 35?? ???? 2??? ??32", 9, (4, 0), "then the 3 at (4, 2) would have too few mines"),
        ("???? 1232 ????", "unknown", (0, 0), "would have to give the 2 at (1, 3) too many mines"),
        ("???? 3?5? ??43 ?3??", 8, (2, 0), "no mine would be left, but the 3 at (1, 0) would need"),
        ("1?? 13? 13? ??? ?4? ?2?", 7, (0, 2), "if it were safe, (3, 0) could go neither way"),
        ("???1 ?2?? ??4? 2??? ???0 ??0?", 4, (1, 2), "could go neither way"),
    ],
)
def test_a_hard_proof_is_a_chain(grid, mines, cell, words):
    position = parse(grid, mines)
    found = explain(position, cell)
    assert found.logic == "full"
    assert words in found.text
    assert found.steps[-1].supposed or "neither way" in words
    assert_proved(position, found)


@pytest.mark.native
def test_hints_in_real_games_hold_and_are_short_and_named():
    hints = []
    for position in stuck_positions(range(4)):
        hints.append(hint(position))
        assert_proved(position, hints[-1])
        assert "could not all be" not in hints[-1].text
    pairs = [found for found in hints if found.logic == "pairs"]
    assert len(pairs) > 50
    assert statistics.median(len(found.text.split()) for found in pairs) <= 20
    assert statistics.mean(found.pattern is not None for found in pairs) >= 0.8


@pytest.mark.parametrize(
    ("grid", "mines", "cell", "pattern", "text"),
    [
        (
            "11? ???",
            1,
            (1, 2),
            "1-1",
            "(1, 2) is safe by 1-1: the 1 at (0, 0) shares its mine with the 1 at (0, 1).",
        ),
        (
            "121 ???",
            2,
            (1, 1),
            "1-2-1",
            "(1, 1) is safe: (0, 0) to (0, 2) are a 1-2-1, whose mines face the 1s.",
        ),
        (
            "1? 2? 1?",
            2,
            (0, 1),
            "1-2-1",
            "(0, 1) is a mine: (0, 0) to (2, 0) are a 1-2-1, whose mines face the 1s.",
        ),
        (
            "??? 232 1F1",
            3,
            (0, 1),
            "1-2-1",
            "(0, 1) is safe: (1, 0) to (1, 2) reduce to a 1-2-1, whose mines face the 1s.",
        ),
        (
            "1221 ????",
            2,
            (1, 0),
            "1-2-2-1",
            "(1, 0) is safe: (0, 0) to (0, 3) are a 1-2-2-1, whose mines face the 2s.",
        ),
        (
            "???? 12?? 01??",
            3,
            (0, 2),
            None,
            "(0, 2) is safe: if it were a mine, the 1 at (1, 0) and the 2 at (1, 1) would clear "
            "(1, 2) and (2, 2); then the 1 at (2, 1) would have too few mines.",
        ),
        (
            "2F?? F4?? 2F??",
            4,
            (0, 3),
            "mine count",
            "(0, 3) is safe, by the mine count: the counter shows 1 mine left, and the 4 at (1, "
            "1) needs it elsewhere.",
        ),
        (
            "2FF? F4?? 2F??",
            4,
            (0, 3),
            "mine count",
            "(0, 3) is safe, by the mine count: the counter shows 0, or 1 without the flag at (0,"
            " 2), and the 4 at (1, 1) needs it elsewhere.",
        ),
        (
            "?1 ?? 1? ??",
            2,
            (0, 0),
            "mine count",
            "(0, 0) is a mine, by the mine count: the board has 2 mines, and if it were safe, 2 "
            "mines would be left, but the 1 at (2, 0) would leave room for only 1.",
        ),
    ],
)
def test_words(grid, mines, cell, pattern, text):
    position = parse(grid, mines)
    found = explain(position, cell)
    assert (found.pattern, found.text) == (pattern, text)
    assert_proved(position, found)


def test_a_pair_is_named_after_its_flags_are_taken_off():
    found = explain(parse("???? 354? FFF2 2321", 6), (0, 2))
    assert found.text == (
        "(0, 2) is a mine by 1-2: the 5 at (1, 1) needs 2 more, and can share only 1 with the 3 at "
        "(1, 0)."
    )


def test_a_right_flag_is_not_proved_again_but_its_clues_are_named():
    found = hint(parse("1F1??", 2))
    assert found.text == "(0, 3) is safe: the 1 at (0, 2) already has its flag."
    assert [step.clues for step in found.steps] == [((0, 2),)]
    assert found.clues == ((0, 0), (0, 2))


def test_a_flag_is_no_reason_for_itself_nor_an_unproved_one_for_anything():
    assert "has no other place" in explain(parse("1F1??", 2), (0, 1)).text
    assert explain(parse("F1??", 2), (0, 2)).steps == ()


def test_steps_come_in_order():
    steps = explain(parse("1?1?1?", 2), (0, 5)).steps
    assert [(step.cells, step.are_mines, step.clues) for step in steps] == [
        (((0, 1),), True, ((0, 0),)),
        (((0, 3),), False, ((0, 2),)),
        (((0, 5),), True, ((0, 4),)),
    ]


def test_a_hint_is_pickled_whole():
    found = hint(parse("11F ??F", 1))
    twin = pickle.loads(pickle.dumps(found))
    assert (twin, twin.pattern, twin.steps, twin.flagged) == (found, "1-1", found.steps, True)
    assert Explanation((0, 1), 0.0, "why", pattern="1-1") == Explanation((0, 1), 0.0, "why")
