"""`deminer odds`: the chance that a blind guess hits a mine."""

import click

from deminer._apps.cli import _options
from deminer._apps.cli._output import print_json
from deminer._services.coach import blind
from deminer._solver.calculator import Odds, odds
from deminer.level import Level


@click.command(epilog=_options.A_LEVEL)
@click.argument("level", required=False)
@click.option("--flagged", type=int, help="Mines flagged so far.")
@click.option("--revealed", type=int, help="Safe cells opened so far.")
@_options.as_json
def command(level: str | None, flagged: int | None, revealed: int | None, as_json: bool) -> None:
    """Give the chance that a random covered cell is a mine.

    With no arguments, list the standard levels and their densities.
    """
    if level is None and flagged is None and revealed is None:
        if as_json:
            print_json({name: odds(name) for name in blind.STANDARD_LEVELS})
        else:
            _print_levels()
        return
    chosen = Level.parse("expert" if level is None else level)
    result = odds(chosen, flagged or 0, revealed or 0)
    if as_json:
        print_json(result)
    else:
        _print_working(chosen, flagged or 0, revealed or 0, result)


def _print_levels() -> None:
    for name, size, cells, density in [blind.LEVEL_HEADINGS, *blind.level_rows()]:
        print(f"{name:<14}{size:<10}{cells:>5}{density:>9}")


def _print_working(level: Level, flagged: int, revealed: int, result: Odds) -> None:
    for name, value, formula in blind.working(level, flagged, revealed, result):
        print(f"{name:<17}{value:>9}   {formula}")
    print()
    if advice := blind.advice(result):
        print(advice)
    if not blind.is_finished(result):
        print("This is an average: `deminer analyse` gives each cell's true chance.")
