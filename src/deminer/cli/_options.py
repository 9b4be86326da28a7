"""Arguments and options that several commands share."""

from typing import Annotated, TypeAlias

import typer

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
