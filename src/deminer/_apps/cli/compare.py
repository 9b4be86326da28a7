"""`deminer compare`."""

import re
import sys
from pathlib import Path
from typing import Any, Final

import click

from deminer._apps.cli import INTERRUPTED, _options
from deminer._apps.cli._bots import read_bot
from deminer._apps.cli._output import print_json, say
from deminer._apps.cli._reading import grid_options, read_boards, refuse_grid_options
from deminer._apps.cli._running import describe_rules, run_and_show, running_options
from deminer._apps.cli._writing import check_csv_and_plot, write_csv, write_plot
from deminer._kernel.cluster import Progress
from deminer._kernel.wording import counted
from deminer._services.arena import Comparison, ExternalBot, compare, report
from deminer.errors import InvalidInput

_A_BOT: Final = (
    "BOT is a strategy, a module:function or a command, with NAME= before it if you like."
)
_DEFAULTS: Final = {"level": "expert", "games": 1000}
_NAMED: Final = re.compile(r"([\w.-]+)=(.*)", re.DOTALL)


@click.command(epilog=_A_BOT)
@click.argument("bots", metavar="BOT...", nargs=-1, required=True)
@click.option("--level", help="A preset or WxH/M. Expert by default.")
@click.option("--games", type=int, help="How many to play: 1,000 by default.")
@click.option("--boards", metavar="FILE", help="Play on all the boards of this file.")
@grid_options
@click.option("--csv", metavar="PATH", help="Write CSV; - prints it instead.")
@click.option("--plot", type=Path, help="Draw win rate against speed: PNG, SVG or PDF.")
@running_options
def command(
    bots: list[str],
    boards: str | None,
    input_format: str | None,
    symbols: str | None,
    csv: str | None,
    plot: Path | None,
    scheduler: str | None,
    as_json: bool,
    **rules: Any,
) -> None:
    """Play bots on the same boards, and show which gaps are real."""
    entrants = _read_bots(bots)
    check_csv_and_plot(csv, plot, as_json)
    if boards is None:
        refuse_grid_options("goes with --boards", input_format, symbols)
        rules |= {name: value for name, value in _DEFAULTS.items() if rules[name] is None}
    else:
        rules["boards"] = list(read_boards(boards, input_format=input_format, symbols=symbols))

    def play(executor: object, progress: Progress) -> Comparison:
        return compare(entrants, executor=executor, progress=progress, **rules)

    def show(comparison: Comparison) -> None:
        try:
            if csv is not None:
                write_csv(report.to_csv(comparison), csv)
            if plot is not None:
                write_plot(report.plot(comparison), plot)
        finally:  # A full disk must not cost the result.
            if csv != "-":
                (_print_json if as_json else _print_text)(comparison)
            _say_forfeits(comparison)

    try:
        run_and_show(play, show, scheduler)
    except KeyboardInterrupt:
        # Scripts have this status from any signal.
        raise click.exceptions.Exit(INTERRUPTED) from None


def _read_bots(words: list[str]) -> dict[str, str | ExternalBot]:
    bots: dict[str, str | ExternalBot] = {}
    for word in words:
        stem, text = named.groups() if (named := _NAMED.fullmatch(word)) else (word, word)
        name, copies = stem, 1
        while name in bots:
            copies += 1
            name = f"{stem} ({copies})"
        bots[name] = _read_bot(text)
    return bots


def _read_bot(text: str) -> str | ExternalBot:
    try:
        return read_bot(text)
    except InvalidInput:
        if _options.names_a_level(text):
            raise InvalidInput(f"{text!r} is a level and not a bot: write --level {text}") from None
        raise


def _print_text(comparison: Comparison) -> None:
    result = comparison.results[comparison.leader]
    if result.seed is None:
        print(f"{result.games:,} games on the boards given, from {result.first_click}\n")
    else:
        print(f"{result.games:,} games of {describe_rules(result)}, seed {result.seed}\n")
    print(report.table(comparison, encoding=sys.stdout.encoding))
    if len(comparison.results) > 1:
        print("\nA gap from the leader, in points, is real if its interval leaves out 0.")


def _print_json(comparison: Comparison) -> None:
    leader = comparison.leader
    print_json(
        {
            "results": comparison.results,
            "ranking": comparison.ranking,
            "leader": leader,
            "difference": {
                name: comparison.difference(name, leader) for name in comparison.results
            },
        }
    )


def _say_forfeits(comparison: Comparison) -> None:
    sys.stdout.flush()
    for name, result in comparison.results.items():
        for reason, count in result.forfeit_reasons.items():
            games = counted(count, "game")
            say(f"{name} {reason} in {games}, first on {result.forfeit_examples[reason]}")
