"""`deminer odds`: the chance that a blind guess hits a mine."""

from typing import Annotated

import typer

from deminer._apps.cli._options import Json
from deminer._apps.cli._output import print_json
from deminer._services.coach import blind
from deminer._solver.calculator import Odds, odds
from deminer.level import Level


def command(
    level: Annotated[
        str | None, typer.Argument(metavar="[LEVEL]", help="A preset or WxH/M. Expert by default.")
    ] = None,
    flagged: Annotated[int | None, typer.Option(help="Mines flagged so far.")] = None,
    revealed: Annotated[int | None, typer.Option(help="Safe cells opened so far.")] = None,
    as_json: Json = False,
) -> None:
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
