"""The `deminer` command. Each public module here is a command, and defines `command`."""

import os
import pkgutil
import re
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Annotated, NoReturn

import typer

from deminer._backend import BACKEND
from deminer._version import __version__
from deminer.cli._output import say
from deminer.errors import DeminerError

BAD_INPUT = 2
INTERRUPTED = 130
BROKEN_PIPE = 141

_ALIASES = {"analyze": "analyse"}


def main() -> NoReturn:
    sys.exit(run(sys.argv[1:]))


def run(arguments: Sequence[str]) -> int:
    """Run one command line and return its exit status."""
    words = [_ALIASES.get(word, word) for word in arguments[:1]] + list(arguments[1:])
    try:
        status = _application(words)(words or ["--help"], "deminer", standalone_mode=False)
        sys.stdout.flush()
    except BrokenPipeError:
        # Python flushes once more as it exits, and would complain again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return BROKEN_PIPE
    except (KeyboardInterrupt, typer.Abort):
        return INTERRUPTED
    except Exception as error:
        cause = _describe(error)
        if cause is None:
            raise
        say(f"deminer: {cause}")
        return BAD_INPUT
    return status if isinstance(status, int) else 0


def _application(words: Sequence[str]) -> typer.Typer:
    names = [module.name for module in pkgutil.iter_modules(__path__) if module.name[0] != "_"]
    if words and words[0] in names:
        names = [words[0]]  # Loading the other commands would only slow the start.
    application = typer.Typer(
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    application.callback()(_root)
    # A negative number is an argument, for the command to refuse by name, and not an option.
    settings = {"ignore_unknown_options": any(re.fullmatch(r"-\d+", word) for word in words)}
    for name in names:
        command = import_module(f"{__name__}.{name}").command
        application.command(name, context_settings=settings)(command)
    return application


def _describe(error: Exception) -> str | None:
    """The cause of an error that the user can mend, or None for a fault of ours."""
    if isinstance(error, DeminerError):
        return str(error)
    if isinstance(error, OSError):
        return f"{error.filename}: {error.strerror}" if error.filename else str(error)
    if isinstance(error, MemoryError):
        return "out of memory"
    # Typer does not export the base class of its usage errors.
    if describe_usage := getattr(error, "format_message", None):
        return " ".join(describe_usage().split())
    return None


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"deminer {__version__} ({BACKEND})")
        raise typer.Exit


def _root(
    version: Annotated[
        bool,
        typer.Option(
            "--version",
            help="Show the version and back end.",
            callback=_show_version,
            is_eager=True,
        ),
    ] = False,
) -> None:
    """A fast, strong Minesweeper engine. Cells are ROW COL, counted from 0."""
