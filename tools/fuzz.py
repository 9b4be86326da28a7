"""Fuzzes every parser with Atheris. Any exception but a DeminerError is a fault.

    python tools/fuzz.py --seconds 600      search, and keep each fault's input in build/fuzz
    python tools/fuzz.py build/fuzz/crash-* run those inputs again

An input's first byte picks the parser and its second the options.
"""

import argparse
import contextlib
import io
import sys
import warnings
import zipfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import atheris
import numpy as np

with atheris.instrument_imports(include=["deminer"]):
    from deminer import Board, DeminerError, Level, Position, analyse, render
    from deminer._io.formats import FORMATS, dumps, load_all, table
    from deminer._text.typed import choice  # noqa: F401  # It is otherwise loaded on first use.
    from deminer.game import Game

    READERS = [table.for_reading(name).module for name in table.READ]  # So are these.

FOLDER = Path(__file__).resolve().parents[1] / "build" / "fuzz"
KINDS = (None, "board", "position")
COUNTS = (None, 2, "unknown")
SYMBOLS = (None, "#=covered .=blank")


def read_file(format: str | None, data: bytes, options: int) -> None:
    """Whatever is read must also survive being written as text and read again."""
    kind, mines, symbols = KINDS[options % 3], COUNTS[options // 3 % 3], SYMBOLS[options // 224]
    for thing in load_all(io.BytesIO(data), format=format, kind=kind, mines=mines, symbols=symbols):
        if (thing.mask if isinstance(thing, Board) else thing.cells).size < 10_000:
            try:
                assert type(thing).parse(str(thing)) == thing
            except DeminerError as error:
                raise AssertionError(thing) from error


def read_archived(data: bytes, options: int) -> None:
    """Puts the input inside a sound archive, past the checksums that stop a blind search."""
    names = ("masks", "first_click", "cells", "mines", "version")
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, member in zip(names, data.split(b"<>"), strict=False):
            archive.writestr(f"{name}.npy", member)
    read_file("npz", file.getvalue(), options)


def read_text(parse: Callable[[str], object], data: bytes, options: int) -> None:
    parse(data.decode(errors="surrogateescape"))


PARSERS: dict[str, Callable[[bytes, int], None]] = {
    "any": partial(read_file, None),
    **{format: partial(read_file, format) for format in FORMATS},
    "archived": read_archived,
    "board": partial(read_text, Board.parse),
    "position": partial(read_text, Position.parse),
    "fragment": partial(read_text, partial(Position.parse, mines="unknown")),
    "symbols": partial(read_text, lambda symbols: Position.parse("1#\n.x", 1, symbols=symbols)),
    "level": partial(read_text, Level.parse),
    "game": partial(read_text, Game.from_json),
}


def run_one(data: bytes) -> None:
    if len(data) >= 2:
        with contextlib.suppress(DeminerError):
            list(PARSERS.values())[data[0] % len(PARSERS)](data[2:], data[1])


def seeds() -> Iterator[tuple[str, str | bytes]]:
    """Sound inputs for the search to start from, each with the name of its parser."""
    board = Board.parse("4x3/2 at 0,0\n...*\n....\n..*.")
    position = Position.parse("4x3/2\n001?\n012?\n01F?")
    for format in FORMATS:
        for thing in (board, position, [board, board]):
            with contextlib.suppress(DeminerError):
                yield from ((name, dumps(thing, format)) for name in (format, "any"))
    for text in (
        "Title\n```\n0, 0, 1, ?\n0, 1, 2, ?\n```\n",
        "|---|---|\n| . | * |\n",
        "..1x .12x .1*x",
        "--1?\n-1*!",
        "Field #1:\n1*\n11\n\nField #2:\n0",
        "  1*\n 122\n 1*1",
        '{"cases": [{"input": {"garden": [" *"]}}]}',
        "[[0, 1.0], [0, 0]]",
        str(position).encode("utf-16"),
        str(Position(position.cells, None, "left,top")),
        repr(position),
        str(position.cells),
        render.text(analyse(position)),
        "Mines: 2\n  | A B C D |\n--+---------+\n1 |     1 # |\n2 |   1 2 # |\n3 |   1 x # |",
        "3 4\n,A,B,C,D\n1,0,0,1,\n2,0,1,2,\n3,0,1,,",
        "{{0, 0, 1, 10}, {0, 1, 2, 10}, {0, 1, 11, 10}}",
        "\u2b1c\u2b1c1\u20e3\u25a0\n\u2b1c:one:2\u25a0\n\u2b1c1\u2691\u25a0",
        "001a/012b/01##",
    ):
        yield from ((name, text) for name in ("any", "fragment"))
    yield "symbols", "#=covered .=blank x=flag empty=blank"
    arrays = (board.mask[None], [0, 0], position.cells[None], [2], 1)
    yield "archived", b"<>".join(map(as_npy, arrays))
    yield "board", str(board)
    yield "position", str(position)
    yield "level", "30x16/99"
    yield "game", Game(board).to_json()
    yield "game", Game("beginner", seed=1).to_json()


def as_npy(array: object) -> bytes:
    np.save(file := io.BytesIO(), array)
    return file.getvalue()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("inputs", nargs="*", help="saved inputs to run again")
    parser.add_argument("--seconds", type=int, default=60, help="how long to search")
    arguments = parser.parse_args()

    corpus = FOLDER / "corpus"
    corpus.mkdir(parents=True, exist_ok=True)
    for number, (name, seed) in enumerate(seeds()):
        data = seed.encode() if isinstance(seed, str) else seed
        (corpus / f"seed-{number}").write_bytes(bytes([list(PARSERS).index(name), 3]) + data)

    warnings.simplefilter("error")
    flags = [
        f"-max_total_time={arguments.seconds}",
        f"-artifact_prefix={FOLDER}/",
        "-timeout=20",
        "-rss_limit_mb=2048",
        "-print_final_stats=1",
    ]
    atheris.Setup([sys.argv[0], *flags, *(arguments.inputs or [str(corpus)])], run_one)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
