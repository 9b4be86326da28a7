"""`deminer analyse`: what is safe in a position, why, and otherwise where to guess."""

from typing import Annotated

import typer

from deminer._apps.cli._aim import Box, Corrections, Shape, aim_of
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
    shows_typing,
    study_file,
)
from deminer._services.study import answers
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
    win_chances = win_chances or effort is not None
    if win_chances and strategy is not None:
        raise InvalidInput("with win chances the move is their best, so leave out --strategy")
    refuse_overwriting(file, png, svg)
    aim = aim_of(box, shape, corrections)
    game = read_fragment(file, input_format, mines, mines_left, cut=cut, symbols=symbols, aim=aim)
    effort = 1 if effort is None else effort
    found = study_file(
        game,
        win_chances=win_chances,
        strategy=strategy,
        budget=budget,
        density=density,
        effort=effort,
    )
    study, evaluation = found.study, found.evaluation
    explanation = None if why is None else explain_from(study.analysis, why)
    found.save_pictures(evaluation or study.analysis, explanation or found.move, png, svg)
    if as_json:
        answer = answers.of_study(study, found.move, explanation, evaluation)
        print_json(answer | found.doubts_as_json())
    else:
        print("\n".join(report(found, explanation)))
