"""Random small games with flags and chords, each move's review held to brute force."""

from collections import Counter

import numpy as np
import pytest

from deminer import EXPLODED, FLAG, HIDDEN, Board, Game, Position, Replay, evaluate, review
from tests.oracles import brute


def random_game(rng):
    """Its moves, each with the position before it. Flags are often wrong, and chords are liked."""
    mask = rng.permutation(12).reshape(3, 4) < rng.integers(2, 5)
    game, moves = Game(Board(mask)), []
    first = tuple(rng.permutation(np.argwhere(~mask))[0].tolist())
    while not game.over and len(moves) < 30:
        before, chords = game.position, []
        for cell in map(tuple, np.argwhere(before.cells > 0).tolist()):
            near = before.cells[around(cell, before)]
            if (near == FLAG).sum() == before.cells[cell] and HIDDEN in near:
                chords.append(cell)
        action = "chord" if chords and rng.random() < 0.6 else rng.choice(["flag", "reveal"])
        cells = chords if action == "chord" else np.argwhere(before.cells < 0).tolist()
        action, cell = (str(action), tuple(rng.permutation(cells)[0].tolist()))
        action, cell = (action, cell) if moves else ("reveal", first)
        getattr(game, action)(*cell)
        if game.position != before:
            moves.append((before, action, cell))
    return mask, moves, game.cells


def around(cell, position):
    rows, cols = np.indices(position.shape)
    return np.maximum(abs(rows - cell[0]), abs(cols - cell[1])) == 1


def worth(position, opened):
    """The risk of opening some cells at once, and the chance to win by it."""
    layouts = brute.layouts(position)
    survivors = [layout for layout in layouts if not layout[opened].any()]
    wins = 0
    for shown, count in Counter(tuple(brute.numbers_of(one)[opened]) for one in survivors).items():
        cells = position.cells.copy()
        cells[opened] = shown
        after = Position(cells, position.mines)
        wins += count * (1 if count == 1 else max(brute.win_chances(after).values()))
    return 1 - len(survivors) / len(layouts), wins / len(layouts)


def check_move(move, position, action, cell):
    """Gives whether it risked more than any one of its cells."""
    opened = around(cell, position) & (position.cells == HIDDEN)
    if action == "reveal":
        opened = np.arange(12).reshape(3, 4) == 4 * cell[0] + cell[1]
    risks, (risk, wins) = brute.layouts(position).mean(axis=0), worth(position, opened)
    assert move.risk == pytest.approx(risk)
    if risk == 0:
        assert move.verdict == "safe"
        return False

    best, is_whole = max(brute.win_chances(position).values()), risk > risks[opened].max() + 1e-9
    assert (move.win_chance, move.best_win_chance) == pytest.approx((wins, best))
    halves = {each for group in evaluate(position).fifty_fifties for each in group}
    risky = set(map(tuple, np.argwhere(opened & (risks > 0)).tolist()))
    if risk == 1:
        assert move.verdict == "blunder"
    elif halves >= (risky if is_whole else {move.cell}):
        assert move.verdict == "good guess"
    elif (risks[position.cells < 0] == 0).any():
        assert move.verdict == "needless guess"
    else:
        assert move.verdict == ("good guess" if wins >= 0.95 * best - 1e-12 else "poor guess")
    return is_whole


def check_games(seed, count):
    """Counts the moves by their verdict, and by whether they risked more than any one cell."""
    rng, seen = np.random.default_rng(seed), Counter()
    for _ in range(count):
        mask, moves, last = random_game(rng)
        timed = [(index, *move[1:]) for index, move in enumerate(moves)]
        for move in review(Replay.from_moves(Board(mask), timed)).moves[1:]:
            position, action, cell = moves[move.index]
            seen[move.verdict, check_move(move, position, action, cell)] += 1
            if move.fatal:
                wrong = around(cell, position) & (last == FLAG) & ~mask & (action == "chord")
                assert last[move.exploded] == EXPLODED
                assert move.wrong_flags == tuple(map(tuple, np.argwhere(wrong).tolist()))
    return seen
