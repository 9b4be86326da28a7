"""`deminer convert`."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated

import typer

from deminer._apps.cli import _reading, _writing
from deminer._apps.cli._aim import Box, Corrections, Shape, aim_of
from deminer._apps.cli._options import Json
from deminer._apps.cli._output import print_json, say
from deminer._io.formats import Format, dumps
from deminer._io.formats.reading import Contents
from deminer._kernel.checks import as_int
from deminer._kernel.types import FLAG
from deminer.errors import InvalidInput


def command(
    file: _reading.File,
    format: _writing.OutputFormat = None,
    output: _writing.Output = None,
    input_format: _reading.InputFormat = None,
    kind: Annotated[
        str | None,
        typer.Option("--kind", metavar="KIND", help="Keep only the board, or only the position."),
    ] = None,
    item: Annotated[
        int | None, typer.Option("--item", help="Keep only this game of several, counted from 0.")
    ] = None,
    mines: _reading.Mines = None,
    mines_left: _reading.MinesLeft = None,
    cut: _reading.CutSides = None,
    symbols: _reading.Symbols = None,
    box: Box = None,
    shape: Shape = None,
    corrections: Corrections = None,
    json: Json = False,
) -> None:
    """Write a board, a position or a replay in another format."""
    target = _writing.output_format(format, output)
    is_printed = output in (None, "-")
    if json and is_printed and target.binary:
        raise InvalidInput(f"{target.name} is binary, so --json needs --output")
    aim = aim_of(box, shape, corrections)
    found = _reading.read_each(
        file, input_format, mines, mines_left, kind=kind, cut=cut, symbols=symbols, aim=aim
    )
    games = list(found) if item is None else [_pick(found, as_int(item, "--item"))]
    if kind is not None:
        other = "position" if kind == "board" else "board"
        games = [replace(game, **{other: None}) for game in games]  # type: ignore[arg-type]
    if not (json and is_printed):
        _writing.write(games if len(games) > 1 else games[0], target.name, output)
    if json:
        print_json(
            {
                "input_format": games[0].format,
                "format": target.name,
                "count": len(games),
                "output": None if is_printed else output,
                "text": dumps(games, target.name) if is_printed else None,
            }
            | (
                {"doubtful": shot.doubtful, "notes": shot.notes}
                if (shot := games[0].reading)
                else {}
            )
        )
    _note_losses(games, target)


def _pick(games: Iterator[Contents], item: int) -> Contents:
    count = 0
    for count, game in enumerate(games, 1):
        if count > item:
            return game
    raise InvalidInput(f"--item must be at most {count - 1}, not {item}")


def _note_losses(games: list[Contents], target: Format) -> None:
    if games[0].replay and target.shared != "replay":
        say(f"note: {target.name} keeps the board, and not the moves")
    if not target.first_click and any(game.board and game.board.first_click for game in games):
        say(f"note: {target.name} does not keep the first click")
    if target.name in ("leetcode", "discord") and any(
        game.position and (game.position.cells == FLAG).any() for game in games
    ):
        say(f"note: {target.name} does not keep flags")
