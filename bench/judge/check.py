"""Holds the judge to positions that the endgame search solves.

    python -m bench.judge.check --games 1000

`best` leaves nothing to gain there, so the judge questions the safest cell instead. What it
measures should match the true gain of its choices, which cannot pass that of perfect play.
"""

import argparse
from typing import NamedTuple

import numpy as np

from bench.duel import mean_and_reach
from bench.judge.judging import RolloutJudge, start_game, stuck_positions
from bench.judge.rulings import JudgeSettings
from deminer import Analysis
from deminer._kernel.cluster import WorkerPool
from deminer._solver.simulation import Z_95

FEWEST_LAYOUTS, MOST_LAYOUTS = 20, 20_000
EVERY_MOVE = 512
SOLVING_WORK = 30_000_000


class CheckedRuling(NamedTuple):
    perfect: float  # the gain of the best move
    true: float  # and of the judge's choice
    measured: float
    error: float
    changed: bool


def check_position(judge: RolloutJudge, analysis: Analysis) -> CheckedRuling | None:
    """None if the search cannot solve it."""
    position, risks = analysis.position, analysis.probabilities
    clicks = np.flatnonzero((risks > 0) & (risks < 1)).astype(np.int64)
    values, dead = np.empty(len(clicks)), np.zeros(len(clicks), np.uint8)
    judge.best.study(position.cells, position.mines)
    if not judge.best.solve_moves(clicks, EVERY_MOVE, SOLVING_WORK, values, dead):
        return None
    exact = np.zeros(risks.shape)
    exact.flat[clicks] = values
    guess = judge.best.safest()
    ruling = judge.rule(analysis, guess, 1)
    gains = exact - exact[guess]
    true = gains[ruling.contenders[ruling.choice].cell]
    return CheckedRuling(gains.max(), true, ruling.gain, ruling.error, ruling.choice > 0)


def check_game(settings: JudgeSettings, index: int) -> CheckedRuling | None:
    """The first small position in a game of `best`."""
    judge, game = RolloutJudge(settings, index, {}), start_game(settings, index)
    for analysis in stuck_positions(game):
        if FEWEST_LAYOUTS <= 10**analysis.log10_layouts <= MOST_LAYOUTS:
            return check_position(judge, analysis)
        game.reveal(*judge.best.guess(analysis.position.cells, analysis.position.mines)[0])
    return None


def check(games: int, level: str, threads: int | None) -> None:
    settings = JudgeSettings(level, choosing=4096, measuring=1024)
    parts = WorkerPool.of(threads).run(lambda part: check_game(settings, part.start), games, 1)
    perfect, true, measured, error, changed = np.array([each for _, each in parts if each]).T
    print(f"{len(true):,} solved positions, and the gain in points for each")
    print("perfect play          ", mean_and_reach(perfect))
    print("the judge, in truth   ", mean_and_reach(true))
    print("the judge, as measured", mean_and_reach(measured))
    print("measured less true    ", mean_and_reach(measured - true))
    covered = (abs(measured - true) <= Z_95 * error + 1e-9)[changed > 0]
    print(f"The 95% interval held the truth for {covered.sum()} of {len(covered)} changed guesses.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=1000)
    parser.add_argument("--level", default="expert")
    parser.add_argument("--threads", type=int)
    check(**vars(parser.parse_args()))
