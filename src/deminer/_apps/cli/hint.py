"""`deminer hint`: the one next move, and no more."""

from typing import Any

import click

from deminer._apps.cli import _options
from deminer._apps.cli._grid import grid_text, lines_of
from deminer._apps.cli._output import print_json, say
from deminer._apps.cli._study import NO_TOTAL, how_to_type, study_file, study_options
from deminer._io.json_text import plain


@click.command(epilog=how_to_type("hint"))
@_options.goal
@study_options
def command(as_json: bool, **options: Any) -> None:
    """Give the one next move, with its reason."""
    found = study_file(**options)
    position, move = found.study.position, found.move
    found.save_pictures(position, move)  # A heat map would give the other moves away.
    if found.cut_is_assumed:
        say(f"note: {NO_TOTAL}")
    if as_json:
        print_json(move and plain(move) | found.doubts_as_json())
        return
    if found.reading:
        mark = move.cell if move else None
        print(grid_text(position, mark, doubtful=found.doubted(position)), end="\n\n")
    print("\n".join(lines_of(*found.advice)))
