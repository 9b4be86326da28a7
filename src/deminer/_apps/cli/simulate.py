"""`deminer simulate`."""

import sys
from contextlib import redirect_stdout
from typing import Annotated, cast

import typer

from deminer._apps.cli import _options
from deminer._apps.cli._bots import read_bot
from deminer._apps.cli._output import print_json
from deminer._apps.cli._running import Games, Scheduler, describe_rules, run_and_show
from deminer._kernel.backend import BACKEND
from deminer._kernel.types import Start
from deminer._kernel.wording import printable
from deminer._services.arena import DEFAULT_TIMEOUT, ExternalBot
from deminer._services.arena._contest import simulate_program
from deminer._solver.bots.referee import is_address, load_bot
from deminer._solver.simulation import Progress, Schedule, Simulation, simulate
from deminer._solver.strategy import as_strategy
from deminer.errors import InvalidInput

DEFAULT_GAMES = 100_000 if BACKEND == "native" else 300


def command(
    level: _options.LevelArgument = "expert",
    games: Games = DEFAULT_GAMES,
    strategy: Annotated[
        str | None,
        typer.Option("--strategy", help="fast, strong, best, a module:function or a command."),
    ] = None,
    start: _options.StartRule = None,
    first_click: _options.FirstClick = None,
    no_guess: _options.NoGuess = False,
    seed: _options.Seed = None,
    index: _options.Index = 0,
    threads: _options.Threads = None,
    scheduler: Scheduler = None,
    timeout: Annotated[
        float, typer.Option("--timeout", help="The seconds that a command has for a move.")
    ] = DEFAULT_TIMEOUT,
    as_json: _options.Json = False,
) -> None:
    """Play random games and report the win rate."""
    chosen = None if strategy is None else read_bot(strategy)
    rule = cast(Start | None, start)
    if isinstance(chosen, ExternalBot) and scheduler is not None:
        raise InvalidInput("a command plays on this machine, so it takes no --scheduler")

    def play(executor: object, progress: Progress) -> Simulation:
        if isinstance(chosen, ExternalBot):
            schedule = Schedule.of(level, games, rule, first_click, no_guess, seed, index)
            return simulate_program(chosen, schedule, progress, timeout)
        with redirect_stdout(sys.stderr):  # What a bot prints is no part of the result.
            bot = load_bot(chosen) if chosen and is_address(chosen) else as_strategy(chosen)
            return simulate(
                level,
                games,
                strategy=bot,
                start=rule,
                first_click=first_click,
                no_guess=no_guess,
                seed=seed,
                index=index,
                threads=threads,
                executor=executor,
                progress=progress,
            )

    run_and_show(play, print_json if as_json else _print_text, scheduler)


def _print_text(result: Simulation) -> None:
    low, high = result.interval
    print(
        f"Level     {describe_rules(result)}\n"
        f"Strategy  {printable(result.strategy)} ({BACKEND} back end), seed {result.seed}\n"
        f"Won       {result.wins:,} of {result.games:,} games\n"
        f"Win rate  {result.win_rate:.2%} (95% interval {low:.2%} to {high:.2%})\n"
        f"Guesses   {result.guesses_per_game:.2f} a game\n"
        f"50/50s    {result.forced_loss_rate:.2%} of games were lost to an unavoidable one\n"
        f"Speed     {result.games_per_second:,.0f} games a second"
    )
