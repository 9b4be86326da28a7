"""Arguments and options that several commands share."""

import os
import re
from typing import Annotated, TypeAlias

import typer

from deminer.errors import InvalidInput
from deminer.level import Level

_LEVEL_HELP = "A preset, such as beginner or expert, or WxH/M."

LevelArgument: TypeAlias = Annotated[str, typer.Argument(metavar="LEVEL", help=_LEVEL_HELP)]
LevelOption: TypeAlias = Annotated[str, typer.Option("--level", help=_LEVEL_HELP)]
Json: TypeAlias = Annotated[bool, typer.Option("--json", help="Print one JSON value.")]
NoGuess: TypeAlias = Annotated[
    bool, typer.Option("--no-guess", help="Use boards that logic alone can clear.")
]
Seed: TypeAlias = Annotated[
    int | None, typer.Option("--seed", help="0 to 2^64-1. A fresh one by default.")
]
Index: TypeAlias = Annotated[
    int, typer.Option("--index", help="The number of the seed's first board to use.")
]
StartRule: TypeAlias = Annotated[
    str | None, typer.Option("--start", help="The first-click rule: safe, opening or any.")
]
FirstClick: TypeAlias = Annotated[
    tuple[int, int] | None,
    typer.Option("--first-click", metavar="ROW COL", help="The cell that is opened first."),
]
StrategyName: TypeAlias = Annotated[
    str | None, typer.Option("--strategy", help="fast, strong or best.")
]
Threads: TypeAlias = Annotated[int | None, typer.Option("--threads", help="Every core by default.")]


def names_a_level(word: str) -> bool:
    """Whether a word that could be a file is meant for a level, if only for one that is wrong."""
    if os.path.isfile(word):  # noqa: PTH113 (pathlib's raises for a long link)
        return False
    try:
        Level.parse(word)
    except InvalidInput:
        return re.fullmatch(r"\d+x\d+/\d+", word) is not None
    return True
