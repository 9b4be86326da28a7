"""`deminer elude`: a game of pure luck."""

from typing import Annotated

import typer

from deminer._apps.cli._options import Seed
from deminer._kernel.checks import as_seed


def command(
    level: Annotated[
        str | None,
        typer.Argument(metavar="LEVEL", help="newbie, specialist or master. Asked if absent."),
    ] = None,
    seed: Seed = None,
    cheat: Annotated[bool, typer.Option("--cheat", help="Show the mines first.")] = False,
) -> None:
    """Uncover every cell that has no mine, by luck alone."""
    from deminer._apps.terminal import elude

    elude.play(None if level is None else elude.read_level(level), as_seed(seed), cheat)
