"""`deminer odds`: the chance that a blind guess hits a mine."""

from typing import Annotated, Final

import typer

from deminer.calculator import Odds, odds
from deminer.cli._options import Json
from deminer.cli._output import print_json
from deminer.level import LEVELS, Level

_STANDARD_LEVELS: Final = ("beginner", "intermediate", "expert", "custom-hard")
_LOW_RISK: Final = 0.05
_HIGH_RISK: Final = 0.20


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
            print_json({name: odds(name) for name in _STANDARD_LEVELS})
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
    print(f"{'Level':<14}{'Size':<10}{'Cells':>5}{'Density':>9}")
    for name in _STANDARD_LEVELS:
        level = LEVELS[name]
        print(f"{name:<14}{level!s:<10}{level.cells:>5}{_percent(level.mines, level.cells):>9}")


def _print_working(level: Level, flagged: int, revealed: int, result: Odds) -> None:
    total, cells, mines = result.total_cells, result.remaining_cells, result.remaining_mines
    share = f"{mines} remaining mines / {cells} remaining cells" if cells else "no cell is left"
    lines = [
        ("Total cells", total, f"{level.width} x {level.height}"),
        ("Remaining cells", cells, f"{total} - {flagged} flagged - {revealed} revealed"),
        ("Remaining mines", mines, f"{level.mines} - {flagged} flagged"),
        ("Initial density", _percent(level.mines, total), f"{level.mines} mines / {total} cells"),
        ("Chance of a mine", _percent(mines, cells), share),
    ]
    for name, value, formula in lines:
        print(f"{name:<17}{value:>9}   {formula}")
    print()
    print(_advice(result))


def _advice(result: Odds) -> str:
    if result.remaining_cells == result.remaining_mines:
        return "Every safe cell is open: the board is finished."
    pointer = "This is an average: `deminer analyse` gives each cell's true chance."
    if result.probability < _LOW_RISK:
        return f"Under {_LOW_RISK:.0%}: a guess is reasonable.\n{pointer}"
    if result.probability > _HIGH_RISK:
        return f"Over {_HIGH_RISK:.0%}: look for logic first.\n{pointer}"
    return pointer


def _percent(part: int, whole: int) -> str:
    """To two decimals, with halves rounded up, which formatting a float would not do."""
    hundredths = (20_000 * part + whole) // (2 * whole) if whole else 0
    return f"{hundredths // 100}.{hundredths % 100:02}%"
