"""The `deminer` command. Each public module here is a command, and defines `command`."""

import errno
import glob
import os
import pkgutil
import re
import sys
from collections.abc import Sequence
from importlib import import_module
from itertools import pairwise
from typing import NoReturn

import click

from deminer._apps.cli import _streams
from deminer._apps.cli._output import say
from deminer._apps.cli._signals import SignalWatch
from deminer._kernel.backend import BACKEND
from deminer._kernel.version import __version__
from deminer.errors import DeminerError, InvalidInput

BAD_INPUT = 2
INTERRUPTED = 130
BROKEN_PIPE = 141

_SETTINGS = {"help_option_names": ["-h", "--help"], "show_default": True, "max_content_width": 100}
_ALIASES = {"analyze": "analyse"}


def main() -> NoReturn:
    arguments = sys.argv[1:]
    sys.exit(run(_expand(arguments) if os.name == "nt" else arguments))


def run(arguments: Sequence[str]) -> int:
    """Run one command line and return its exit status."""
    words = [_ALIASES.get(word, word) for word in arguments[:1]] + list(arguments[1:])
    signals = SignalWatch()
    with _streams.guarded():
        try:
            with signals.watch():
                status = _invoke(words or ["--help"])
                sys.stdout.flush()
        except (KeyboardInterrupt, click.Abort):
            return signals.status
        except Exception as error:
            if isinstance(error, OSError) and _streams.reader_has_left(error):
                return BROKEN_PIPE
            cause = _describe(error)
            if cause is None:
                raise
            say(f"deminer: {cause}")
            return BAD_INPUT
    return status


def _expand(arguments: Sequence[str]) -> list[str]:
    """Do for `~`, `*` and `?` what a shell does, as those of Windows leave it to the program."""
    words = []
    for argument in arguments:
        word = os.path.expanduser(argument)  # noqa: PTH111
        is_pattern = not word.startswith("-") and ("*" in word or "?" in word)
        matches = glob.glob(word.replace("[", "[[]")) if is_pattern else []  # noqa: PTH207
        words += sorted(matches) or [word]
    return words


def _invoke(words: list[str]) -> int:
    """Not by calling the group, which has its own answers to a broken pipe and to Ctrl-C."""
    names = [module.name for module in pkgutil.iter_modules(__path__) if module.name[0] != "_"]
    if words[0] in names:
        names = [words[0]]  # Loading the other commands would only slow the start.
    _root.commands = {name: import_module(f"{__name__}.{name}").command for name in names}
    if command := _root.commands.get(words[0]):
        # A negative number is an argument, for the command to refuse by name, and not an option.
        command.ignore_unknown_options = any(re.fullmatch(r"-\d+", word) for word in words)
        if any(
            each.name == "level" and isinstance(each, click.Argument) for each in command.params
        ):
            words = _level_as_argument(words)
    try:
        with _root.make_context("deminer", words) as context:
            _root.invoke(context)
    except click.exceptions.Exit as stop:
        return stop.exit_code
    return 0


def _level_as_argument(words: list[str]) -> list[str]:
    """Some commands need --level, so all take it."""
    for word, following in pairwise([*words, "--"]):
        if word == "--level" and following.startswith("-"):
            raise InvalidInput("--level needs a level, such as expert or 30x16/99")
    return [word.removeprefix("--level=") for word in words if word != "--level"]


def _describe(error: Exception) -> str | None:
    """The cause of an error that the user can mend, or None for a fault of ours."""
    if isinstance(error, DeminerError):
        return str(error)
    if isinstance(error, OSError):
        if error.filename:
            return f"{error.filename}: {error.strerror}"
        if error.errno == errno.EBADF:
            return "standard input or output is closed"
        return error.strerror or str(error)
    if isinstance(error, MemoryError):
        return "out of memory"
    if isinstance(error, click.ClickException):
        return " ".join(error.format_message().split())
    return None


@click.group(context_settings=_SETTINGS)
@click.version_option(
    __version__, message=f"deminer %(version)s ({BACKEND})", help="Show the version and back end."
)
def _root() -> None:
    """A fast, strong Minesweeper engine. Cells are ROW COL, counted from 0."""
