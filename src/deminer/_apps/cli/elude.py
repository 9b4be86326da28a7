"""`deminer elude`: a game of pure luck."""

import click

from deminer._apps.cli import _options
from deminer._apps.terminal import elude
from deminer._kernel.checks import as_seed


@click.command(epilog="LEVEL is newbie, specialist or master, and is asked for if absent.")
@click.argument("level", required=False)
@_options.seed
@click.option("--cheat", is_flag=True, help="Show the mines first.")
def command(level: str | None, seed: int | None, cheat: bool) -> None:
    """Uncover every cell that has no mine, by luck alone."""
    elude.play(None if level is None else elude.read_level(level), as_seed(seed), cheat)
