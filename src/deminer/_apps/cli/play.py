"""`deminer play`: Minesweeper in the terminal."""

import gc
import os
import sys
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import Any, get_args

import click

from deminer._apps.cli import _options
from deminer._apps.cli._output import say
from deminer._apps.cli._reading import grid_options, read_board, refuse_grid_options
from deminer._apps.terminal import plain
from deminer._kernel.checks import as_choice
from deminer._kernel.difficulty import Difficulty
from deminer._kernel.extras import MissingExtra, require
from deminer._kernel.types import Start
from deminer._kernel.wording import counted, printable
from deminer._services.playing import saving
from deminer._services.playing.attempt import Attempt, Dealer
from deminer._services.records import Kind
from deminer.errors import InvalidInput
from deminer.game import Game
from deminer.level import Level


@click.command(epilog="LEVEL is a preset, WxH/M or a file: beginner by default, expert if --daily.")
@click.argument("level", required=False)
@_options.no_guess
@click.option("--difficulty", help="A no-guess board that is easy, medium, hard or evil.")
@click.option("--daily", is_flag=True, help="Play today's board (UTC).")
@_options.seed
@click.option("--start", help="The first-click rule: opening (the default), safe or any.")
@click.option("--board", metavar="FILE", help="Play the board of a file, link or game ID.")
@grid_options
@click.option(
    "--resume",
    is_flag=True,
    help="Go on with the last saved game. A level or a number picks another.",
)
@click.option("--saved", "lists_saved", is_flag=True, help="List the saved games.")
@click.option("--plain", "is_plain", is_flag=True, help="Play a line at a time, as in a pipe.")
def command(
    level: str | None,
    no_guess: bool,
    difficulty: str | None,
    daily: bool,
    seed: int | None,
    start: str | None,
    board: str | None,
    resume: bool,
    lists_saved: bool,
    is_plain: bool,
    **options: Any,
) -> None:
    """Play Minesweeper, with a coach. Every move is saved."""
    if lists_saved:
        _print_saved()
        return
    if board is None and level is not None and not resume and _names_a_file(level):
        board, level = level, None
    dealing = {"--seed": seed, "--start": start, "--difficulty": difficulty}
    sized = dealing | {"a level": level, "--no-guess": no_guess, "--daily": daily}
    if board is None:
        refuse_grid_options("goes with --board", **options)
    if resume:
        _refuse_beside("--resume", sized | {"a level": None, "--board": board})
        attempt = _resume(level)
    elif board is not None:
        _refuse_beside("--board", sized)
        attempt = Attempt.on(_read_game(board, **options))
    elif daily:
        _refuse_beside("--daily", dealing)
        attempt = saving.deal_daily(Level.parse("expert" if level is None else level))
    else:
        rule = None if start is None else as_choice(start, "--start", get_args(Start))
        chosen = Level.parse("beginner" if level is None else level)
        kind: Kind = "no guess" if no_guess else "standard"
        if difficulty is not None:
            kind = as_choice(difficulty, "--difficulty", get_args(Difficulty))
        attempt = Dealer(kind, rule).deal(chosen, seed)

    others = (each for each in saving.in_progress() if each.record.id != attempt.record.id)
    saved = None if resume else next(others, None)
    # Textual draws on standard error.
    if is_plain or not all(each and each.isatty() for each in (sys.stdin, sys.stdout, sys.stderr)):
        if saved is not None:
            say(f"You have a saved game ({saved.title}). Go on with: deminer play --resume")
        played = [attempt]
        try:
            plain.play(played)
        finally:
            _put_away(played)
    else:
        _play_on_screen(attempt, saved)


def _saved_games() -> Iterator[Attempt]:
    """Names the damaged saves that it passes."""
    faults: list[InvalidInput] = []
    for game in chain(saving.in_progress(faults), [None]):
        while faults:
            say(printable(str(faults.pop(0))))
        if game is not None:
            yield game


def _resume(choice: str | None) -> Attempt:
    """The last game of all or of a level, or a game by its number in `--saved`."""
    level = None if choice is None or choice.isdecimal() else Level.parse(choice)
    for number, game in enumerate(_saved_games(), 1):
        if choice in (None, str(number)) or game.record.level == level:
            return game
    which = "to resume" if choice is None else f"{choice}: deminer play --saved lists them"
    raise InvalidInput(f"there is no saved game {which}")


def _print_saved() -> None:
    games = list(_saved_games())
    for number, game in enumerate(games, 1):
        clicks = counted(game.record.clicks, "click")
        print(f"{number}. {game.title}: {clicks} in {game.seconds:.0f} s")
    say("Go on with: deminer play --resume NUMBER" if games else "There is no saved game.")


def _names_a_file(text: str) -> bool:
    try:
        Level.parse(text)
    except InvalidInput:
        return os.path.isfile(text)  # noqa: PTH113 (pathlib's raises for a long link)
    return False


def _refuse_beside(option: str, others: dict[str, str | int | None]) -> None:
    for name, value in others.items():
        if value is not None and value is not False:
            raise InvalidInput(f"{option} settles the board, so {name} cannot go with it")


def _read_game(file: str, **options: Any) -> Game:
    if file == "-":
        raise InvalidInput("the moves come from standard input, so the board cannot")
    board, contents = read_board(file, **options)
    if contents.position is not None:
        game = Game.from_position(contents.position, board)
        if game.state != "ready":
            return game
    return Game(board)


def _play_on_screen(attempt: Attempt, saved: Attempt | None) -> None:
    try:
        require("textual", "play", "The full-screen game")
    except MissingExtra as error:
        raise MissingExtra(f"{error}, or play with --plain") from None
    from deminer._apps.terminal.keyboard import tolerating_any_byte
    from deminer._apps.terminal.screen import Minesweeper

    application = Minesweeper(attempt, saved)
    gc.freeze()  # A full collection over all that is imported would hold a key up.
    try:
        with tolerating_any_byte():
            application.run()
    finally:
        _put_away(application.played)
    raise click.exceptions.Exit(application.return_code or int(application.has_failed))


def _put_away(attempts: Sequence[Attempt]) -> None:
    """Saves the clocks, and tries again whatever could not be saved before."""
    for attempt in attempts:
        saving.save(attempt)
    left = [attempt for attempt in attempts if attempt.in_progress]
    for attempt in left:
        if attempt.trouble:
            raise InvalidInput(attempt.trouble)
    if left:
        say("Game saved. Go on with: deminer play --resume")
        if any(islice(saving.in_progress(), 1, 2)):
            say("Earlier games are kept too. See: deminer play --saved")
