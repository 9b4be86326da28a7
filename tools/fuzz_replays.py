"""Fuzzes the replay readers with Atheris. Any exception but InvalidInput is a fault.

    python -m tools.fuzz_replays --seconds 600               search; faults go to build/fuzz-replays
    python -m tools.fuzz_replays build/fuzz-replays/crash-*  run those inputs again

An input's first byte picks the reader.
"""

import argparse
import contextlib
import sys
import warnings
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["deminer._io.replays", "deminer._kernel.pure"]):
    from deminer import InvalidInput
    from deminer._io.replays import FORMATS, WRITTEN_FORMATS
    from deminer.replays import dumps_replay, load_replay

from tests.io.replays.writers import WRITERS

FOLDER = Path(__file__).resolve().parents[1] / "build" / "fuzz-replays"
READERS = (None, *FORMATS)


def run_one(data: bytes) -> None:
    """Whatever is read must also play through, and survive being written and read again."""
    try:
        replay = load_replay(data[1:], format=READERS[data[0] % len(READERS)] if data else None)
    except InvalidInput:
        return
    assert all(before != after for before, _, after in replay.steps())
    assert replay.track is not None
    for format in WRITTEN_FORMATS:
        written = None
        with contextlib.suppress(InvalidInput):  # A format has limits.
            written = dumps_replay(replay, format)
        if written:
            again = load_replay(written)
            assert (again.board, again.moves) == (replay.board, replay.moves)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("inputs", nargs="*", help="saved inputs to run again")
    parser.add_argument("--seconds", type=int, default=60, help="how long to search")
    arguments = parser.parse_args()

    corpus = FOLDER / "corpus"
    corpus.mkdir(parents=True, exist_ok=True)
    for name, write in WRITERS.items():
        for reader in (0, READERS.index(name.split()[0])):
            (corpus / f"seed {name} {reader}").write_bytes(bytes([reader]) + write())

    warnings.simplefilter("error")
    flags = [f"-max_total_time={arguments.seconds}", f"-artifact_prefix={FOLDER}/", "-timeout=20"]
    inputs = arguments.inputs or [str(corpus)]
    atheris.Setup([sys.argv[0], *flags, "-print_final_stats=1", *inputs], run_one)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
