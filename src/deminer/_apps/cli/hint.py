"""`deminer hint`: the one next move, and no more."""

from dataclasses import fields

from deminer._apps.cli._aim import Box, Corrections, Shape, aim_of
from deminer._apps.cli._doubts import shown_on_error
from deminer._apps.cli._grid import grid_text, lines_of
from deminer._apps.cli._options import Json, StrategyName
from deminer._apps.cli._output import print_json, say
from deminer._apps.cli._reading import (
    CutSides,
    File,
    InputFormat,
    Mines,
    MinesLeft,
    Symbols,
    read_fragment,
)
from deminer._apps.cli._study import (
    NO_TOTAL,
    Budget,
    Density,
    Png,
    Svg,
    doubted,
    refuse_overwriting,
    save_pictures,
    shows_typing,
    study,
)


@shows_typing("hint")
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
    png: Png = None,
    svg: Svg = None,
    strategy: StrategyName = None,
    budget: Budget = 1.0,
    as_json: Json = False,
) -> None:
    """Give the one next move, with its reason."""
    refuse_overwriting(file, png, svg)
    aim = aim_of(box, shape, corrections)
    game = read_fragment(file, input_format, mines, mines_left, cut=cut, symbols=symbols, aim=aim)
    with shown_on_error(game.reading):
        found = study(game, strategy, budget, density)
    # A heat map would give the other moves away.
    position, move = found.analysis.position, found.move
    save_pictures(position, found, move, png, svg)
    if found.cut_is_assumed:
        say(f"note: {NO_TOTAL}")
    if as_json and found.doubts and move:
        print_json(
            {f.name: getattr(move, f.name) for f in fields(move)} | found.doubts.as_json(move)
        )
    elif as_json:
        print_json(move)
    else:
        if found.doubts:
            mark = move.cell if move else None
            print(grid_text(position, mark, doubtful=doubted(found, position)), end="\n\n")
        print("\n".join(lines_of(*found.advice)))
