"""`deminer simulate`."""

from typing import Annotated, cast

import typer

from deminer._backend import BACKEND
from deminer._types import Start
from deminer.cli import _options
from deminer.cli._output import print_json, progress_bar
from deminer.simulation import Simulation, simulate
from deminer.strategy import Strategy

DEFAULT_GAMES = 100_000 if BACKEND == "native" else 300


def command(
    level: _options.LevelArgument = "expert",
    games: Annotated[int, typer.Option("--games", help="How many to play.")] = DEFAULT_GAMES,
    strategy: _options.StrategyName = None,
    start: _options.StartRule = None,
    first_click: _options.FirstClick = None,
    no_guess: _options.NoGuess = False,
    seed: _options.Seed = None,
    index: _options.Index = 0,
    threads: _options.Threads = None,
    as_json: _options.Json = False,
) -> None:
    """Play random games and report the win rate."""
    with progress_bar("Playing") as progress:
        result = simulate(
            level,
            games,
            strategy=cast(Strategy | None, strategy),
            start=cast(Start | None, start),
            first_click=first_click,
            no_guess=no_guess,
            seed=seed,
            index=index,
            threads=threads,
            progress=progress,
        )
    if as_json:
        print_json(result)
    else:
        print(_describe(result))


def _describe(result: Simulation) -> str:
    low, high = result.interval
    boards = ", no-guess boards" if result.no_guess else ""
    return (
        f"Level     {result.level}, {result.start} start at {result.first_click}{boards}\n"
        f"Strategy  {result.strategy} ({BACKEND} back end), seed {result.seed}\n"
        f"Won       {result.wins:,} of {result.games:,} games\n"
        f"Win rate  {result.win_rate:.2%} (95% interval {low:.2%} to {high:.2%})\n"
        f"Speed     {result.games_per_second:,.0f} games a second"
    )
