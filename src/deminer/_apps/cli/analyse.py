"""`deminer analyse`: what is safe in a position, why, and otherwise where to guess."""

from typing import Annotated

import typer

from deminer._apps.cli._aim import Box, Corrections, Shape, aim_of
from deminer._apps.cli._doubts import shown_on_error
from deminer._apps.cli._options import Json, StrategyName
from deminer._apps.cli._output import print_json
from deminer._apps.cli._reading import (
    CutSides,
    File,
    InputFormat,
    Mines,
    MinesLeft,
    Symbols,
    read_fragment,
)
from deminer._apps.cli._report import report
from deminer._apps.cli._study import (
    Budget,
    Density,
    Png,
    Svg,
    refuse_overwriting,
    save_pictures,
    shows_typing,
    study,
)
from deminer._services.engine import describe_analysis
from deminer._solver.explanation import explain_from
from deminer.errors import InvalidInput


@shows_typing("analyse")
def command(
    file: File,
    mines: Mines = None,
    mines_left: MinesLeft = None,
    cut: CutSides = None,
    density: Density = None,
    symbols: Symbols = None,
    input_format: InputFormat = None,
    box: Box = None,
    shape: Shape = None,
    corrections: Corrections = None,
    why: Annotated[
        tuple[int, int] | None, typer.Option(metavar="ROW COL", help="Explain this cell too.")
    ] = None,
    win_chances: Annotated[
        bool, typer.Option("--win-chances", help="Show each move's chance to win, not its risk.")
    ] = False,
    effort: Annotated[
        float | None, typer.Option(help="For win chances: a multiple of the default work.")
    ] = None,
    png: Png = None,
    svg: Svg = None,
    strategy: StrategyName = None,
    budget: Budget = 1.0,
    as_json: Json = False,
) -> None:
    """Show a position's probabilities, its certain cells, and the best move with its reason."""
    if win_chances and effort is None:
        effort = 1
    if effort is not None and strategy is not None:
        raise InvalidInput("with win chances the move is their best, so leave out --strategy")
    refuse_overwriting(file, png, svg)
    aim = aim_of(box, shape, corrections)
    game = read_fragment(file, input_format, mines, mines_left, cut=cut, symbols=symbols, aim=aim)
    with shown_on_error(game.reading):
        found = study(game, strategy, budget, density, effort)
    explanation = None if why is None else explain_from(found.analysis, why)
    save_pictures(found.drawing, found, explanation or found.move, png, svg)
    if as_json:
        extras = explanation, found.evaluation, found.safe_if_uncut
        doubts = found.doubts.as_json(found.move) if found.doubts else {}
        print_json(describe_analysis(found.analysis, found.move, *extras) | doubts)
    else:
        print("\n".join(report(found, explanation)))
