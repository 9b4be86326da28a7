"""`deminer generate`."""

import datetime
import re
from dataclasses import asdict
from typing import Any

import click

from deminer._apps.cli import _options, _writing
from deminer._apps.cli._output import print_json, progress_bar, say
from deminer._boards.generation import DAILY_SEED, Recipe, as_day
from deminer._io.formats import dumps
from deminer._kernel.checks import as_int, show
from deminer.errors import InvalidInput

_NUMBER = re.compile(r"[-+]?([\d.]+(e[-+]?\d+)?%?|inf|nan)")


class _Command(click.Command):
    """Click has no option with an optional second value, so a missing HIGH is filled in."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        words = []
        for word in args:
            words += word.split("=", 1) if word.startswith("--efficiency=") else [word]
        for place in reversed(range(len(words) - 1)):
            high = "".join(words[place + 2 : place + 3])
            if words[place] == "--efficiency" and not _NUMBER.fullmatch(high):
                words.insert(place + 2, "inf")
        return super().parse_args(ctx, words)


@click.command(cls=_Command, epilog=_options.A_LEVEL)
@click.argument("level", default="expert")
@click.option("--count", default=1, help="How many boards.")
@click.option("--daily", is_flag=True, help="Today's no-guess board, by UTC.")
@click.option("--day", metavar="YYYY-MM-DD", help="Another day's daily board.")
@_options.dealing
@click.option("--method", help="For --no-guess: auto, uniform or repair.")
@click.option("--logic", help="For --no-guess: full, pairs or single.")
@click.option("--difficulty", help="No-guess boards that are easy, medium, hard or evil.")
@click.option("--bbbv", type=(int, int), metavar="LOW HIGH", help="Keep boards of this 3BV.")
@click.option(
    "--efficiency",
    type=(float, float),
    metavar="LOW [HIGH]",
    help="Keep boards whose 3BV over their fewest clicks is in this range, such as 1.7.",
)
@_options.threads
@_writing.output_options
@_options.as_json
def command(
    level: str,
    count: int,
    daily: bool,
    day: str | None,
    index: int,
    no_guess: bool,
    threads: int | None,
    format: str | None,
    output: str | None,
    as_json: bool,
    **choices: Any,
) -> None:
    """Make random boards. For a large batch, give an --output that ends in .npz."""
    given = {name: value for name, value in choices.items() if value is not None}
    date = _read_day(day) if daily or day is not None else None
    if date is None:
        recipe = Recipe.of(level, no_guess=no_guess or "difficulty" in given, **given)
    elif extra := [*given, *["count"] * (count != 1), *["index"] * (index != 0)]:
        option = extra[0].replace("_", "-")
        raise InvalidInput(f"the daily board is the same for everyone, so it takes no --{option}")
    else:
        recipe, index = Recipe.of(level, no_guess=True, seed=DAILY_SEED), date.toordinal()

    target = _writing.output_format(format, output, as_json)
    path = None if output == "-" else output
    if as_int(count, "--count", 1) > 1 and not target.several:
        raise InvalidInput(f"{target.name} holds one board, not {count:,}: try text or npz")
    with progress_bar(f"Generating {recipe.level}") as progress:
        masks = recipe.masks(count, index, threads, progress)

    cell = None if recipe.start == "any" else recipe.first_click
    if path is not None or not as_json:
        _writing.write(masks, target.name, path, cell)
    if as_json:
        text = dumps(masks, target.name, first_click=cell) if path is None else None
        written = {"day": date and date.isoformat(), "format": target.name, "output": path}
        dealt = {"level": recipe.level, "first_click": cell, "index": index, "count": count}
        print_json(asdict(recipe) | dealt | written | {"text": text})
    elif date is not None:
        say(f"daily board of {date}")
    elif "seed" not in given:
        say(f"seed {recipe.seed}")
    if cell is not None and recipe.start == "opening" and not target.first_click:
        say(f"note: {target.name} does not keep the first click, which is {cell}")


def _read_day(text: str | None) -> datetime.date:
    try:
        return as_day(None) if text is None else datetime.date.fromisoformat(text)
    except ValueError:
        raise InvalidInput(f"--day must be a date such as 2031-03-09, not {show(text)}") from None
