"""How every command writes boards and positions: to `--output`, or else to standard output."""

import io
import sys
from pathlib import Path
from typing import Annotated, TypeAlias

import numpy as np
import typer

from deminer._io.atomic import check_writable, forward_only
from deminer._io.formats import table, writing
from deminer._kernel.extras import require
from deminer._kernel.types import Cell
from deminer.errors import InvalidInput

OutputFormat: TypeAlias = Annotated[
    str | None,
    typer.Option(
        "--format",
        metavar="FORMAT",
        help=f"The output's format, by default the suffix's or text: {', '.join(table.WRITTEN)}.",
    ),
]
Output: TypeAlias = Annotated[
    str | None,
    typer.Option("--output", "-o", metavar="PATH", help="The file to write, in place of printing."),
]


def output_format(format: str | None, output: str | None) -> table.Format:
    """The format that the two options choose. Call it before long work, to fail early."""
    entry = table.for_writing(format, Path(output or "").suffix)
    if output is not None and output != "-":
        check_output(output)
    if entry.name == "png":
        require("PIL", "png", "Drawing a PNG")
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
