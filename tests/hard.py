"""Seeded positions whose layouts are hard to count, for the tests and the benchmarks.

Play leaves thin fronts, which are easy. Here the clues are spread over the whole board, so that
one component spans it, or there are very many components. Each maker returns the position and the
mines behind it. All chance comes from `generate`, whose boards never change.
"""

from functools import partial

import numpy as np

from deminer import HIDDEN, Game, Level, Position, generate
from tests.oracles.brute import numbers_of


def lattice(level, seed):
    """A clue at every odd row and odd column: no two are adjacent, yet all are linked."""
    level = Level.parse(level)
    shown = np.zeros(level.shape, bool)
    shown[1::2, 1::2] = True
    mask = np.zeros(level.shape, bool)
    mask[~shown] = _choose(level.mines, np.count_nonzero(~shown), seed)
    return _showing(shown, mask)


def holed_lattice(level, seed):
    """Every safe cell in an even row and an even column is open. Mines leave holes among them."""
    mask = generate(level, start="any", seed=seed).mask
    shown = np.zeros(mask.shape, bool)
    shown[::2, ::2] = ~mask[::2, ::2]
    return _showing(shown, mask)


def scattered(level, share, seed):
    """This share of the safe cells is open."""
    mask = generate(level, start="any", seed=seed).mask
    shown, safe = np.zeros(mask.shape, bool), np.count_nonzero(~mask)
    shown[~mask] = _choose(round(share * safe), safe, seed)
    return _showing(shown, mask)


def many_fronts(level, clicks, seed):
    """Lucky clicks all over the board, each with its flood."""
    board = generate(level, start="any", seed=seed)
    game, safe = Game(board), np.argwhere(~board.mask)
    for row, col in safe[_choose(clicks, len(safe), seed)].tolist():
        game.reveal(row, col)
    return game.position, board.mask


def _choose(count, among, seed):
    return generate(Level(among, 1, count), start="any", seed=seed, index=1).mask[0]


def _showing(shown, mask):
    return Position(np.where(shown, numbers_of(mask), HIDDEN), int(mask.sum())), mask


# Each takes a seed.
EXPERT = {
    "lattice": partial(lattice, "30x16/99"),
    "scattered": partial(scattered, "30x16/99", 0.25),
    "crowded": partial(scattered, "30x16/99", 0.35),
    "dense": partial(scattered, "30x16/140", 0.4),
}
LARGE = {
    "strip": partial(lattice, "1500x3/900"),
    "many fronts": partial(many_fronts, "100x100/2000", 150),
    "large scattered": partial(scattered, "100x100/2000", 0.35),
    "large lattice": partial(lattice, "60x60/720"),
}
