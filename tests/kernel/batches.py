"""Every batch call on a small input, as a function of `threads`, `executor` and `progress`."""

from functools import cache, partial

import numpy as np

import deminer as dm
from deminer._apps.cli._output import plain

COUNT = 18
LEVEL = "4x3/3"


@cache
def batch_calls():
    found = dm.play_positions(LEVEL, 3 * COUNT, strategy="fast", seed=1)
    cells, clicks = found.cells[:COUNT], found.clicks[:COUNT]
    position, totals = dm.Position(cells[0], 3), np.full(COUNT, 3)
    masks = dm.sample(position, COUNT, seed=1)
    calls = [
        partial(dm.generate_many, LEVEL, COUNT, seed=1, index=7, bbbv=(2, 9)),
        partial(dm.analyse_many, cells, np.where(np.arange(COUNT) == 5, 0, 3), errors="mask"),
        partial(dm.outcomes_many, cells, totals, clicks),
        partial(dm.best_move_many, cells, totals),
        partial(dm.evaluate_many, cells, totals),
        partial(dm.solve_many, masks, position=position),
        partial(dm.fewest_clicks_many, masks),
        partial(dm.play_positions, LEVEL, COUNT, guesses_only=False, seed=1),
    ]
    return {call.func.__name__: call for call in calls}


def answers(**workers):
    return {name: plain(call(**workers)) for name, call in batch_calls().items()}
