"""Compares settings of the search guess by guess, far more finely than `duel` can.

    python -m bench.regret --games 5000 --store build/regret strong strong,width=6 best

The settings, written as for `duel`, guess in the positions that `strong` meets. Where they differ,
a far deeper search, best given other weights, says what each guess is worth. That leaves no luck,
but shares any blindness of the value network: confirm a change by `duel`.
"""

import argparse
import pickle
import time
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from bench.duel import TUNING_SEED, make_player, mean_and_reach
from bench.positions import replay
from deminer import Level, Position, generate
from deminer._kernel.core.play import Player
from deminer._kernel.types import Cell, Start
from deminer._solver.strategy import standard_first_click

TURN = 100  # guesses


@dataclass
class Dilemma:
    """A position that needs a guess, and what the guesses tried so far are worth."""

    game: int
    position: Position
    values: dict[Cell, float | None] = field(default_factory=dict)

    def value(self, cell: Cell, referee: Player) -> float | None:
        if cell not in self.values:
            self.values[cell] = referee.appraise(self.position.cells, self.position.mines, cell)
        return self.values[cell]


def collect(level: Level, start: Start, games: int) -> list[Dilemma]:
    click, dilemmas = standard_first_click(level, start), []
    for index in range(games):
        board = generate(level, click, start=start, seed=TUNING_SEED, index=index)
        dilemmas += [Dilemma(index, each) for each, guess in replay(board, "strong") if guess]
    return dilemmas


def guess_in_turns(
    players: list[Player], dilemmas: list[Dilemma]
) -> tuple[list[list[Cell]], list[float]]:
    """Each player's guesses and time. Short turns spread the machine's moods evenly."""
    choices, seconds = [[] for _ in players], [0.0] * len(players)
    for first in range(0, len(dilemmas), TURN):
        positions = [each.position for each in dilemmas[first : first + TURN]]
        for index, player in enumerate(players):
            began = time.process_time()
            choices[index] += [player.guess(each.cells, each.mines)[0] for each in positions]
            seconds[index] += time.process_time() - began
    return choices, seconds


def compare(
    settings: list[str], level: str, start: Start, games: int, referee: str, store: Path | None
) -> None:
    size = Level.parse(level)
    stored = store is not None and store.exists()
    dilemmas = pickle.loads(store.read_bytes()) if stored else collect(size, start, games)
    games, judge = dilemmas[-1].game + 1, make_player(referee, size)
    print("over the first, %  differ  µs a game  setting")
    choices, seconds = guess_in_turns([make_player(each, size) for each in settings], dilemmas)
    for setting, guesses, spent in zip(settings, choices, seconds, strict=True):
        first, gains, cost = choices[0], np.zeros(games), 1e6 * spent / games
        differing = [case for case in zip(dilemmas, guesses, first) if case[1] != case[2]]  # noqa: B905
        for dilemma, ours, theirs in differing:
            new, old = dilemma.value(ours, judge), dilemma.value(theirs, judge)
            gains[dilemma.game] += 0 if new is None or old is None else new - old
        print(
            mean_and_reach(gains), f"{len(differing) / len(dilemmas):8.1%} {cost:10.0f} ", setting
        )
    if store is not None:
        store.write_bytes(pickle.dumps(dilemmas))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("settings", nargs="+")
    parser.add_argument("--level", default="expert")
    parser.add_argument("--start", default="safe")
    parser.add_argument("--games", type=int, default=5000)
    parser.add_argument("--referee", default="best,reach=200,inner_width=3", help="a setting")
    parser.add_argument("--store", type=Path, help="keeps the positions and values between runs")
    compare(**vars(parser.parse_args()))
