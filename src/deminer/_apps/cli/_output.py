"""Results go to standard output; progress and messages go to standard error."""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from deminer._io.json_text import plain
from deminer._kernel.wording import printable


def say(message: str) -> None:
    with suppress(OSError):  # A message that cannot be given must not cost the result.
        print(printable(message), file=sys.stderr)


def print_json(value: object) -> None:
    print(json.dumps(plain(value), allow_nan=False))


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    """Yield a `progress(done, total)` function, which draws only on a terminal."""
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return

    from rich.console import Console
    from rich.markup import escape
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    console = Console(stderr=True)
    with Progress(*columns, console=console, transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(escape(printable(label)), total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
