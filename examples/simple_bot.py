"""A bot: open every safe cell, or else the cell that is least likely to be a mine."""

import sys

import numpy as np

import deminer


def play(position):
    analysis = deminer.analyse(position)
    if safe := analysis.safe:
        return safe
    return np.unravel_index(np.nanargmin(analysis.probabilities), position.cells.shape)


if __name__ == "__main__":
    games = int(sys.argv[1]) if len(sys.argv) > 1 else 1000
    result = deminer.simulate("beginner", games, strategy=play, seed=1)
    print(f"won {result.wins} of {result.games} games")
