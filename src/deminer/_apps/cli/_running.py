"""What `simulate` and `compare` share: a cluster, Ctrl-C, and the words for the rules."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Final, TypeVar

import click

from deminer._apps.cli import _options
from deminer._apps.cli._output import progress_bar, say
from deminer._kernel.cluster import Progress
from deminer._kernel.extras import require
from deminer._services.arena import DEFAULT_TIMEOUT
from deminer._solver.simulation import Interrupted, Simulation
from deminer.errors import InvalidInput

_SECONDS_TO_CONNECT: Final = 5

Result = TypeVar("Result")

running_options = _options.together(
    _options.dealing,
    _options.threads,
    click.option("--scheduler", metavar="ADDRESS", help="Play on the Dask cluster at HOST:PORT."),
    click.option("--timeout", default=float(DEFAULT_TIMEOUT), help="A bot's seconds for a move."),
    _options.as_json,
)


def run_and_show(
    play: Callable[[object, Progress], Result],
    show: Callable[[Result], None],
    scheduler: str | None,
) -> None:
    """Show what `play(executor, progress)` returns, or after Ctrl-C what it has finished."""
    try:
        with _cluster(scheduler) as executor, progress_bar("Playing") as progress:
            result = play(executor, progress)
    except Interrupted as interrupted:
        show(interrupted.result)
        say("Interrupted: the result is that of the games that were finished.")
        raise
    show(result)


def describe_rules(result: Simulation) -> str:
    boards = ", no-guess boards" if result.no_guess else ""
    return f"{result.level}, {result.start} start at {result.first_click}{boards}"


@contextmanager
def _cluster(address: str | None) -> Iterator[object]:
    if address is None:
        yield None
        return
    require("distributed", "dask", "Playing on a cluster")
    from distributed import Client

    from deminer._kernel.dask_run import count_threads

    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)  # It logs what it raises.
    if not address.strip():
        raise InvalidInput("the scheduler's address is empty: give HOST:PORT")
    try:
        client = Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError, TypeError) as error:
        raise InvalidInput(f"cannot reach a scheduler at {address!r}: {error}") from None
    with client:
        if not count_threads(client):
            say("The cluster has no workers yet: waiting for one.")
        yield client
