"""Options that several commands share. Most are named as the library's keywords are."""

import os
import re
from collections.abc import Callable
from typing import Any, Final, TypeAlias

import click

from deminer.errors import InvalidInput
from deminer.level import Level

Decorator: TypeAlias = Callable[[Callable[..., Any]], Callable[..., Any]]

A_LEVEL: Final = "LEVEL is a preset, such as beginner or expert, or WxH/M."


def together(*options: Decorator) -> Decorator:
    def add_all(command: Callable[..., Any]) -> Callable[..., Any]:
        for option in reversed(options):
            command = option(command)
        return command

    return add_all


as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON value.")
strategy = click.option("--strategy", help="fast, strong or best.")
goal = click.option("--goal", default="win", help="win, or efficiency: the fewest clicks.")
threads = click.option("--threads", type=int, help="Every core by default.")
no_guess = click.option("--no-guess", is_flag=True, help="Use boards that logic alone can clear.")
seed = click.option("--seed", type=int, help="0 to 2^64-1. A fresh one by default.")
first_click = click.option(
    "--first-click", type=(int, int), metavar="ROW COL", help="The cell that is opened first."
)
dealing = together(
    seed,
    click.option("--index", default=0, help="The number of the seed's first board to use."),
    click.option("--start", help="The first-click rule: safe, opening or any."),
    first_click,
    no_guess,
)


def names_a_level(word: str) -> bool:
    """Whether a word that could be a file is meant for a level, if only for one that is wrong."""
    if os.path.isfile(word):  # noqa: PTH113 (pathlib's raises for a long link)
        return False
    try:
        Level.parse(word)
    except InvalidInput:
        return re.fullmatch(r"\d+x\d+/\d+", word) is not None
    return True
