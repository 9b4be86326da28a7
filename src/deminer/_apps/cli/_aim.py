"""The options that help a screenshot's reader, or correct it."""

import re
from typing import Annotated, Final, TypeAlias

import typer

from deminer._io.formats._source import Aim
from deminer._kernel.checks import show
from deminer._kernel.types import FLAG, HIDDEN, Cell
from deminer.errors import InvalidInput

Box: TypeAlias = Annotated[
    tuple[int, int, int, int] | None,
    typer.Option("--box", metavar="LEFT TOP RIGHT BOTTOM", help="A screenshot's grid, in pixels."),
]
Shape: TypeAlias = Annotated[
    tuple[int, int] | None,
    typer.Option("--shape", metavar="ROWS COLS", help="The size of a screenshot's grid."),
]
Corrections: TypeAlias = Annotated[
    list[str] | None,
    typer.Option(
        "--set",
        metavar="ROW,COL=VALUE",
        help="What a screenshot's cell shows: 0 to 8, covered or flag. It may be repeated.",
    ),
]

_VALUES: Final = {str(number): number for number in range(9)} | {
    "blank": 0,
    "covered": HIDDEN,
    "?": HIDDEN,
    "flag": FLAG,
    "f": FLAG,
}
_CORRECTION: Final = re.compile(r"\(?([0-9]{1,9}),([0-9]{1,9})\)?=(.+)")


def aim_of(
    box: tuple[int, int, int, int] | None,
    shape: tuple[int, int] | None,
    corrections: list[str] | None,
) -> Aim:
    return Aim(box, shape, dict(map(_as_correction, corrections)) if corrections else None)


def _as_correction(option: str) -> tuple[Cell, int]:
    match = _CORRECTION.fullmatch(option.replace(" ", "").lower())
    if match is None or match[3] not in _VALUES:
        raise InvalidInput(
            f"--set is ROW,COL=VALUE, with 0 to 8, covered or flag, not {show(option)}"
        )
    return (int(match[1]), int(match[2])), _VALUES[match[3]]
