"""How every command writes its files: boards and positions, tables and plots."""

import io
import sys
import warnings
from pathlib import Path
from typing import TYPE_CHECKING, Final

import click
import numpy as np

from deminer._apps.cli._options import together
from deminer._io.atomic import check_writable, forward_only, write_whole
from deminer._io.formats import table, writing
from deminer._kernel.checks import as_choice
from deminer._kernel.extras import require
from deminer._kernel.types import Cell
from deminer.errors import InvalidInput

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_PLOT_SUFFIXES: Final = (".png", ".svg", ".pdf")

output_options = together(
    click.option(
        "--format",
        metavar="FORMAT",
        help=f"The output's format, by default the suffix's or text: {', '.join(table.WRITTEN)}.",
    ),
    click.option("--output", "-o", metavar="PATH", help="The file to write, in place of printing."),
)


def output_format(format: str | None, output: str | None, as_json: bool = False) -> table.Format:
    """The format that the two options choose. Call it before long work, to fail early."""
    entry = table.for_writing(format, Path(output or "").suffix)
    if output is not None and output != "-":
        check_output(output)
    if entry.name == "png":
        require("PIL", "png", "Drawing a PNG")
    if entry.binary and output in (None, "-") and as_json:
        raise InvalidInput(f"{entry.name} is binary, so --json needs --output")
    if entry.binary and output in (None, "-") and sys.stdout.isatty():
        raise InvalidInput(f"{entry.name} is binary: give --output, or pipe it")
    return entry


def check_output(path: str | Path) -> None:
    try:
        check_writable(path)
    except OSError as error:
        raise InvalidInput(f"cannot write {str(path)!r}: {error.strerror}") from None


def write(
    thing: writing.Thing, format: str | None, output: str | None, first_click: Cell | None = None
) -> None:
    """Write what `save` takes."""
    name = output_format(format, output).name
    if output is not None and output != "-":
        writing.save(thing, output, name, first_click=first_click)
        return
    sys.stdout.flush()
    if isinstance(thing, np.ndarray):  # It may be huge, and it fails at its first board or never.
        writing.write(thing, forward_only(sys.stdout.buffer), name, first_click=first_click)
    else:
        writing.write(thing, whole := io.BytesIO(), name, first_click=first_click)
        sys.stdout.buffer.write(whole.getvalue())


def check_csv_and_plot(csv: str | None, plot: Path | None, as_json: bool) -> None:
    """Find a fault now, and not after long work."""
    if csv == "-" and as_json:
        raise InvalidInput("--json and --csv - cannot both have standard output")
    if csv is not None and csv != "-":
        check_output(csv)
    if plot is not None:
        require("matplotlib", "plot", "Drawing a plot")
        as_choice(plot.suffix.lower(), "the plot's suffix", _PLOT_SUFFIXES)
        check_output(plot)


def write_csv(text: str, path: str, encoding: str = "utf-8") -> None:
    if path == "-":
        print(text.replace("\r\n", "\n"), end="")
    else:
        with write_whole(path) as file:
            file.write(text.encode(encoding))


def write_plot(figure: "Figure", path: Path) -> None:
    with write_whole(path) as file, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # from a name in another script
        figure.savefig(file, format=path.suffix[1:].lower())
