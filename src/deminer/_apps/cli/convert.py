"""`deminer convert`."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import click
import numpy as np

from deminer._apps.cli import _options, _reading, _writing
from deminer._apps.cli._output import print_json, say
from deminer._io.formats import Format, dumps
from deminer._io.formats.reading import Contents
from deminer._kernel.checks import as_int
from deminer._kernel.types import FLAG, HIDDEN
from deminer.errors import InvalidInput
from deminer.position import Position


@click.command(epilog=_reading.A_FILE)
@click.argument("file")
@_writing.output_options
@click.option("--kind", metavar="KIND", help="Keep only the board, or only the position.")
@click.option("--item", type=int, help="Keep only this game of several, counted from 0.")
@_reading.position_options
@_options.as_json
def command(
    file: str,
    format: str | None,
    output: str | None,
    item: int | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Write a board, a position or a replay in another format."""
    target, is_printed = _writing.output_format(format, output, as_json), output in (None, "-")
    found, kind = _reading.read_each(file, **options), options["kind"]
    games = list(found) if item is None else [_pick(found, as_int(item, "--item"))]
    if kind is not None:
        other = "position" if kind == "board" else "board"
        games = [replace(game, **{other: None}) for game in games]  # type: ignore[arg-type]
    games = [_without_guesses(game, target) for game in games]
    if not (as_json and is_printed):
        _writing.write(games if len(games) > 1 else games[0], target.name, output)
    if as_json:
        answer = {
            "input_format": games[0].format,
            "format": target.name,
            "count": len(games),
            "output": None if is_printed else output,
            "text": dumps(games, target.name) if is_printed else None,
        }
        shot = games[0].reading
        print_json(answer | ({"doubtful": shot.doubtful, "notes": shot.notes} if shot else {}))
    _note_losses(games, target)


def _pick(games: Iterator[Contents], item: int) -> Contents:
    count = 0
    for count, game in enumerate(games, 1):
        if count > item:
            return game
    raise InvalidInput(f"--item must be at most {count - 1}, not {item}")


def _without_guesses(game: Contents, target: Format) -> Contents:
    """No file can hold a doubt, so what is written claims only what is known."""
    position, shot = game.position, game.reading
    if position is None or not (shot or game.assumed_cut):
        return game
    cells, mines = position.cells.copy(), position.mines
    if shot and shot.doubtful:
        cells[tuple(np.transpose(shot.doubtful))] = HIDDEN
        say("note: doubtful cells are written as covered: confirm them with --set")
    if shot and shot.counted:
        say(f"note: the counter's total is left out: confirm it with --mines {mines}")
        mines = None
    position = Position(cells, mines, game.assumed_cut * (target.name == "text") or position.cut)
    return replace(
        game, position=position, main=position if game.main is game.position else game.main
    )


def _note_losses(games: list[Contents], target: Format) -> None:
    if games[0].replay and target.shared != "replay":
        say(f"note: {target.name} keeps the board, and not the moves")
    if not target.first_click and any(game.board and game.board.first_click for game in games):
        say(f"note: {target.name} does not keep the first click")
    if target.name in ("leetcode", "discord") and any(
        game.position and (game.position.cells == FLAG).any() for game in games
    ):
        say(f"note: {target.name} does not keep flags")
