"""Compares settings of the search guess by guess, with a tenth of the noise of `duel`.

    python -m bench.regret --games 5000 --store /tmp/regret strong strong,width=6 best

The settings, written as for `duel`, guess in the positions that `strong` meets. Where they differ,
each guess is played on layouts that fit, as far as the next guess, and scored there by one step of
lookahead. So the result trusts the value network two guesses ahead: confirm a change by `duel`.
"""

import argparse
import pickle
import time
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from bench.duel import TUNING_SEED, make_player, mean_and_reach
from deminer import Game, Level, Position, analyse, generate, sample, solve
from deminer._core.play import Player
from deminer._types import Cell, Start
from deminer.strategy import standard_first_click

LAYOUTS = 96


@dataclass
class Dilemma:
    """A position that needs a guess, and what the guesses tried so far are worth."""

    game: int
    position: Position
    values: dict[Cell, float] = field(default_factory=dict)

    def value(self, cell: Cell, referee: Player) -> float:
        if cell not in self.values:
            masks, outcomes = sample(self.position, LAYOUTS, seed=self.game), np.empty(LAYOUTS)
            referee.roll_out(self.position.cells, masks.view(np.uint8), cell, outcomes)
            safety = 1 - analyse(self.position).probabilities[cell]
            self.values[cell] = safety * np.nanmean(outcomes)
        return self.values[cell]


def collect(level: Level, start: Start, games: int) -> list[Dilemma]:
    click, dilemmas = standard_first_click(level, start), []
    for index in range(games):
        board = generate(level, click, start=start, seed=TUNING_SEED, index=index)
        solution, game = solve(board, strategy="strong"), Game(board)
        for cell in solution.moves[1:]:
            if cell in solution.guesses:
                dilemmas.append(Dilemma(index, game.position))
            game.reveal(*cell)
    return dilemmas


def compare(
    settings: list[str], level: str, start: Start, games: int, referee: str, store: Path | None
) -> None:
    size = Level.parse(level)
    stored = store is not None and store.exists()
    dilemmas = pickle.loads(store.read_bytes()) if stored else collect(size, start, games)
    games, judge = dilemmas[-1].game + 1, make_player(referee, size)
    print("over the first, %  differ  µs a game  setting")
    first: list[Cell] = []
    for setting in settings:
        player, began = make_player(setting, size), time.process_time()
        guesses = [player.guess(each.position.cells, size.mines)[0] for each in dilemmas]
        cost = 1e6 * (time.process_time() - began) / games
        first, gains = first or guesses, np.zeros(games)
        differing = [case for case in zip(dilemmas, guesses, first) if case[1] != case[2]]  # noqa: B905
        for dilemma, ours, theirs in differing:
            gains[dilemma.game] += dilemma.value(ours, judge) - dilemma.value(theirs, judge)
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
    parser.add_argument("--referee", default="best", help="the setting whose network scores")
    parser.add_argument("--store", type=Path, help="keeps the positions and values between runs")
    compare(**vars(parser.parse_args()))
