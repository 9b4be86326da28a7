"""`deminer hint`: the one next move, and no more."""

from deminer._apps.cli._aim import Box, Corrections, Shape, aim_of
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
    refuse_overwriting,
    shows_typing,
    study_file,
)
from deminer._io.json_text import plain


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
    found = study_file(game, strategy=strategy, budget=budget, density=density)
    position, move = found.study.position, found.move
    found.save_pictures(position, move, png, svg)  # A heat map would give the other moves away.
    if found.cut_is_assumed:
        say(f"note: {NO_TOTAL}")
    if as_json:
        print_json(move and plain(move) | found.doubts_as_json())
        return
    if found.reading:
        mark = move.cell if move else None
        print(grid_text(position, mark, doubtful=found.doubted(position)), end="\n\n")
    print("\n".join(lines_of(*found.advice)))
