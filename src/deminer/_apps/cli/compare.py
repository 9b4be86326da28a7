"""`deminer compare`."""

import re
import sys
from pathlib import Path
from typing import Annotated, Final, cast

import typer

from deminer._apps.cli import INTERRUPTED, _options
from deminer._apps.cli._bots import read_bot
from deminer._apps.cli._output import print_json, say
from deminer._apps.cli._reading import InputFormat, Symbols, read_boards
from deminer._apps.cli._running import Games, Scheduler, describe_rules, run_and_show
from deminer._apps.cli._writing import check_output
from deminer._io.atomic import write_whole
from deminer._kernel.checks import as_choice
from deminer._kernel.extras import require
from deminer._kernel.types import Start
from deminer._services.arena import DEFAULT_TIMEOUT, Comparison, ExternalBot, compare, report
from deminer._solver.simulation import Progress
from deminer.errors import InvalidInput

_LEVEL: Final = "expert"
_GAMES: Final = 1000
_NAMED: Final = re.compile(r"([\w.-]+)=(.*)", re.DOTALL)
_PLOT_SUFFIXES: Final = (".png", ".svg", ".pdf")


def command(
    bots: Annotated[
        list[str],
        typer.Argument(
            metavar="BOT...",
            help="A strategy, a module:function or a command, with NAME= before it if you like.",
        ),
    ],
    level: _options.LevelOption = _LEVEL,
    games: Games = _GAMES,
    boards: Annotated[
        str | None,
        typer.Option("--boards", metavar="FILE", help="Play on all the boards of this file."),
    ] = None,
    input_format: InputFormat = None,
    symbols: Symbols = None,
    start: _options.StartRule = None,
    first_click: _options.FirstClick = None,
    no_guess: _options.NoGuess = False,
    seed: _options.Seed = None,
    index: _options.Index = 0,
    threads: _options.Threads = None,
    scheduler: Scheduler = None,
    timeout: Annotated[
        float, typer.Option("--timeout", help="The seconds that your bots have for a move.")
    ] = DEFAULT_TIMEOUT,
    csv: Annotated[
        str | None, typer.Option("--csv", metavar="PATH", help="Write CSV; - prints it instead.")
    ] = None,
    plot: Annotated[
        Path | None,
        typer.Option(
            "--plot", metavar="PATH", help="Draw win rate against speed: PNG, SVG or PDF."
        ),
    ] = None,
    as_json: _options.Json = False,
) -> None:
    """Play bots on the same boards, and show which gaps between them are real."""
    entrants = _read_bots(bots)
    _check_outputs(csv, plot, as_json)
    if boards is None and (input_format, symbols) != (None, None):
        raise InvalidInput(f"{'--from' if symbols is None else '--symbols'} goes with --boards")
    given = None if boards is None else list(read_boards(boards, input_format, symbols=symbols))

    def play(executor: object, progress: Progress) -> Comparison:
        return compare(
            entrants,
            None if given and level == _LEVEL else level,
            None if given and games == _GAMES else games,
            boards=given,
            start=cast(Start | None, start),
            first_click=first_click,
            no_guess=no_guess,
            seed=seed,
            index=index,
            threads=threads,
            executor=executor,
            progress=progress,
            timeout=timeout,
        )

    def show(comparison: Comparison) -> None:
        try:
            _write_files(comparison, csv, plot)
        finally:  # A full disk must not cost the result.
            if csv == "-":
                print(report.to_csv(comparison).replace("\r\n", "\n"), end="")
            else:
                (_print_json if as_json else _print_text)(comparison)
            _say_forfeits(comparison)

    try:
        run_and_show(play, show, scheduler)
    except KeyboardInterrupt:
        raise typer.Exit(INTERRUPTED) from None  # Scripts have this status from any signal.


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


def _check_outputs(csv: str | None, plot: Path | None, as_json: bool) -> None:
    """Find a fault now, and not after a long contest."""
    if csv == "-" and as_json:
        raise InvalidInput("--json and --csv - cannot both have standard output")
    if csv is not None and csv != "-":
        check_output(csv)
    if plot is not None:
        require("matplotlib", "plot", "Drawing a plot")
        as_choice(plot.suffix.lower(), "the plot's suffix", _PLOT_SUFFIXES)
        check_output(plot)


def _write_files(comparison: Comparison, csv: str | None, plot: Path | None) -> None:
    if csv is not None and csv != "-":
        with write_whole(csv) as file:
            file.write(report.to_csv(comparison).encode())
    if plot is not None:
        with write_whole(plot) as file:
            report.plot(comparison).savefig(file, format=plot.suffix[1:].lower())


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
            games = "1 game" if count == 1 else f"{count:,} games"
            say(f"{name} {reason} in {games}, first on {result.forfeit_examples[reason]}")
