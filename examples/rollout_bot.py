"""A bot that looks ahead: it plays each promising guess out, on layouts that fit the position.

It never sees the real mines. Run it to compare it with the strategy that plays its rollouts.
"""

import sys

import numpy as np

import deminer
from deminer.arena import compare, report
from deminer.sampling import sample

CANDIDATES = 4
ROLLOUTS = 1000 if deminer.BACKEND == "native" else 10


def play(position):
    analysis = deminer.analyse(position)
    if safe := analysis.safe:
        return safe
    usual = deminer.best_move(position, strategy="fast").cell
    if not analysis.exact:
        return usual

    risks = np.nan_to_num(analysis.probabilities, nan=1).ravel()
    safest = np.argsort(risks, kind="stable")[:CANDIDATES]
    cells = [divmod(int(index), position.level.width) for index in safest if risks[index] < 1]
    # Every candidate gets the same layouts, so luck does little to their order.
    masks = sample(position, ROLLOUTS, seed=0)

    def wins(cell):
        games = deminer.solve_many(masks, cell, position=position, strategy="fast", threads=1)
        return games.won.sum()

    return max(dict.fromkeys([usual, *cells]), key=wins)


if __name__ == "__main__":
    games = int(sys.argv[1]) if len(sys.argv) > 1 else 1000
    contest = compare({"rollouts": play, "fast": "fast"}, "6x6/8", games, seed=1, timeout=60)
    print(report.table(contest))
