"""`deminer engine`: JSON lines in, and JSON lines out."""

import sys
from collections.abc import Iterator
from typing import BinaryIO

import click

from deminer._apps.cli import _options
from deminer._services.engine import Session
from deminer.errors import InvalidInput


@click.command()
@_options.strategy
def command(strategy: str | None) -> None:
    """Answer JSON requests, one a line, until standard input ends.

    The types are analyse, evaluate, best_move, hint, efficient_move, fewest_clicks and generate,
    and the arena's hello and move.

    \b
        {"id": 1, "type": "analyse", "cells": [[1, -1, -1], [-1, -1, -1]], "mines": 1}
    """
    session = Session(strategy)
    if sys.stdin is None:
        raise InvalidInput("standard input is closed")
    for line in _lines(sys.stdin.buffer, session.limits.request_bytes):
        sys.stdout.write(session.reply(line) + "\n")
        sys.stdout.flush()


def _lines(stream: BinaryIO, most: int) -> Iterator[bytes]:
    """The lines that are not blank. One that is too long is cut short, and is still too long."""
    while line := stream.readline(most + 1):
        if len(line) > most or not line.isspace():
            yield line
        while len(line) > most and not line.endswith(b"\n"):
            line = stream.readline(most + 1)
