"""Writes positions from play, with their exact probabilities, as a training set for a network.

python examples/training_set.py GAMES OUTPUT.npz
"""

import sys

import numpy as np

import deminer

LEVEL = deminer.LEVELS["intermediate"]

if __name__ == "__main__":
    games = int(sys.argv[1]) if len(sys.argv) > 1 else 1000
    output = sys.argv[2] if len(sys.argv) > 2 else "training_set.npz"
    cells = deminer.play_positions(LEVEL, games, strategy="fast", guesses_only=False, seed=1).cells
    analyses = deminer.analyse_many(cells, LEVEL.mines)
    exact = analyses.exact
    # An open cell's probability is NaN: leave those out of the loss.
    probabilities = analyses.probabilities[exact].astype(np.float32)
    np.savez_compressed(output, cells=cells[exact], probabilities=probabilities, mines=LEVEL.mines)
    print(f"wrote {exact.sum()} positions to {output}")
