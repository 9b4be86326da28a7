"""`deminer generate`."""

import datetime
from dataclasses import asdict
from typing import Annotated, Any

import typer

from deminer._apps.cli import _writing
from deminer._apps.cli._options import (
    FirstClick,
    Index,
    Json,
    LevelArgument,
    NoGuess,
    Seed,
    StartRule,
    Threads,
)
from deminer._apps.cli._output import print_json, progress_bar, say
from deminer._boards.generation import DAILY_SEED, Recipe, as_day
from deminer._io.formats import Format, dumps
from deminer._kernel.checks import as_int, show
from deminer.errors import InvalidInput


def command(
    level: LevelArgument = "expert",
    count: Annotated[int, typer.Option("--count", help="How many boards.")] = 1,
    no_guess: NoGuess = False,
    daily: Annotated[bool, typer.Option("--daily", help="Today's no-guess board, by UTC.")] = False,
    day: Annotated[
        str | None, typer.Option("--day", metavar="YYYY-MM-DD", help="Another day's daily board.")
    ] = None,
    seed: Seed = None,
    index: Index = 0,
    first_click: FirstClick = None,
    start: StartRule = None,
    method: Annotated[
        str | None, typer.Option("--method", help="For --no-guess: auto, uniform or repair.")
    ] = None,
    logic: Annotated[
        str | None, typer.Option("--logic", help="For --no-guess: full, pairs or single.")
    ] = None,
    difficulty: Annotated[
        str | None,
        typer.Option("--difficulty", help="No-guess boards that are easy, medium, hard or evil."),
    ] = None,
    bbbv: Annotated[
        tuple[int, int] | None,
        typer.Option("--bbbv", metavar="LOW HIGH", help="Keep boards whose 3BV is in this range."),
    ] = None,
    threads: Threads = None,
    format: _writing.OutputFormat = None,
    output: _writing.Output = None,
    json: Json = False,
) -> None:
    """Make random boards. For a large batch, give an --output that ends in .npz."""
    choices = {
        "seed": seed,
        "first_click": first_click,
        "start": start,
        "method": method,
        "logic": logic,
        "difficulty": difficulty,
        "bbbv": bbbv,
    }
    given: dict[str, Any] = {name: value for name, value in choices.items() if value is not None}
    date = _read_day(day) if daily or day is not None else None
    if date is None:
        recipe = Recipe.of(level, no_guess=no_guess or difficulty is not None, **given)
    elif extra := [*given, *["count"] * (count != 1), *["index"] * (index != 0)]:
        option = extra[0].replace("_", "-")
        raise InvalidInput(f"the daily board is the same for everyone, so it takes no --{option}")
    else:
        recipe, index = Recipe.of(level, no_guess=True, seed=DAILY_SEED), date.toordinal()

    target = _writing.output_format(format, output)
    path = None if output == "-" else output
    _check_destination(target, path, as_int(count, "--count", 1), json)
    with progress_bar(f"Generating {recipe.level}") as progress:
        masks = recipe.masks(count, index, threads, progress)

    click = None if recipe.start == "any" else recipe.first_click
    if path is not None or not json:
        _writing.write(masks, target.name, path, click)
    if json:
        print_json(
            asdict(recipe)
            | {
                "level": recipe.level,
                "first_click": click,
                "index": index,
                "day": date and date.isoformat(),
                "count": count,
                "format": target.name,
                "output": path,
                "text": dumps(masks, target.name, first_click=click) if path is None else None,
            }
        )
    elif date is not None:
        say(f"daily board of {date}")
    elif seed is None:
        say(f"seed {recipe.seed}")
    if click is not None and recipe.start == "opening" and not target.first_click:
        say(f"note: {target.name} does not keep the first click, which is {click}")


def _read_day(text: str | None) -> datetime.date:
    try:
        return as_day(None) if text is None else datetime.date.fromisoformat(text)
    except ValueError:
        raise InvalidInput(f"--day must be a date such as 2031-03-09, not {show(text)}") from None


def _check_destination(target: Format, path: str | None, count: int, json: bool) -> None:
    """Refuse now what would otherwise fail only when the work is done."""
    if count > 1 and not target.several:
        raise InvalidInput(f"{target.name} holds one board, not {count:,}: try text or npz")
    if path is None and json and target.binary:
        raise InvalidInput(f"{target.name} is binary, so --json needs --output")
