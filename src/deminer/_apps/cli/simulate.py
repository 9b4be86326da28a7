"""`deminer simulate`."""

import sys
from contextlib import redirect_stdout
from typing import Any

import click

from deminer._apps.cli import _options
from deminer._apps.cli._bots import read_bot
from deminer._apps.cli._output import print_json
from deminer._apps.cli._running import describe_rules, run_and_show, running_options
from deminer._kernel.backend import BACKEND
from deminer._kernel.cluster import Progress
from deminer._kernel.wording import printable
from deminer._services.arena import ExternalBot
from deminer._services.arena.contest import simulate_program
from deminer._solver.bots.referee import is_address, load_bot
from deminer._solver.efficiency import Goal, as_goal
from deminer._solver.simulation import Schedule, Simulation, simulate
from deminer._solver.strategy import as_strategy
from deminer.errors import InvalidInput

DEFAULT_GAMES = 100_000 if BACKEND == "native" else 300


@click.command(epilog=_options.A_LEVEL)
@click.argument("level", default="expert")
@click.option("--games", default=DEFAULT_GAMES, help="How many to play.")
@click.option("--strategy", help="fast, strong, best, a module:function or a command.")
@_options.goal
@running_options
def command(
    strategy: str | None,
    goal: Goal,
    threads: int | None,
    scheduler: str | None,
    timeout: float,
    as_json: bool,
    **rules: Any,
) -> None:
    """Play random games and report the win rate."""
    chosen = None if strategy is None else read_bot(strategy)
    if isinstance(chosen, ExternalBot) and scheduler is not None:
        raise InvalidInput("a command plays on this machine, so it takes no --scheduler")
    if isinstance(chosen, ExternalBot) and as_goal(goal) != "win":
        raise InvalidInput("a command only opens cells, so it cannot play for efficiency")

    def play(executor: object, progress: Progress) -> Simulation:
        if isinstance(chosen, ExternalBot):
            return simulate_program(chosen, Schedule.of(**rules), progress, timeout)
        with redirect_stdout(sys.stderr):  # What a bot prints is no part of the result.
            bot = load_bot(chosen) if chosen and is_address(chosen) else as_strategy(chosen)
            return simulate(
                strategy=bot,
                goal=goal,
                threads=threads,
                executor=executor,
                progress=progress,
                **rules,
            )

    run_and_show(play, print_json if as_json else _print_text, scheduler)


def _print_text(result: Simulation) -> None:
    low, high = result.interval
    print(
        f"Level     {describe_rules(result)}\n"
        f"Strategy  {printable(result.strategy)} ({BACKEND} back end), seed {result.seed}\n"
        f"Won       {result.wins:,} of {result.games:,} games\n"
        f"Win rate  {result.win_rate:.2%} (95% interval {low:.2%} to {high:.2%})\n"
        f"{_efficiency_line(result)}"
        f"Guesses   {result.guesses_per_game:.2f} a game\n"
        f"50/50s    {result.forced_loss_rate:.2%} of games were lost to an unavoidable one\n"
        f"Speed     {result.games_per_second:,.0f} games a second"
    )


def _efficiency_line(result: Simulation) -> str:
    if result.efficiency is None:
        return ""
    line = f"Clicks    an efficiency of {result.efficiency:.1%} in the games won"
    if result.efficiency_interval is None:
        return f"{line}\n"
    low, high = result.efficiency_interval
    return f"{line} (95% interval {low:.1%} to {high:.1%})\n"
