"""Writes a file whole or not at all."""

import errno
import io
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO, Final, cast

_MOST_LINKS: Final = 40


@contextmanager
def write_whole(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """Yield a file that takes the place of `path` only if the block ends without an error.

    What cannot be replaced is written to as it is: a pipe, a device, or a stream that is open
    already, such as `/dev/stdout`. An error names `path`, and never the draft.
    """
    try:
        check_writable(path)
        if (descriptor := _descriptor_named(Path(path))) is not None:
            if descriptor == 1 and sys.stdout is not None:
                sys.stdout.flush()
            with open(descriptor, "wb", closefd=False) as stream:
                yield forward_only(stream)
        elif Path(path).exists() and not Path(path).is_file():
            with Path(path).open("wb") as device:
                yield forward_only(device)
        else:
            with _draft_of(Path(path).resolve()) as file:
                yield file
    except OSError as error:
        if error.errno is None or not str(error.filename or ".part").endswith(".part"):
            raise
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None


def check_writable(path: str | os.PathLike[str]) -> None:
    """Raise now what `write_whole` can be seen to raise, so that no long work is done in vain."""
    target = Path(path)
    with suppress(FileNotFoundError, NotADirectoryError):
        if os.name == "posix":
            target.stat()  # It raises for a loop of links, which `exists` takes for nothing.
    folder = target.resolve().parent
    if target.is_dir() or os.fspath(path).endswith((os.sep, "/")):  # `Path` drops a last slash.
        fault = errno.EISDIR
    elif _descriptor_named(target) is not None:
        return
    elif target.exists() and not target.is_file():
        fault = 0 if os.name == "nt" or os.access(target, os.W_OK) else errno.EACCES
    elif not folder.is_dir():
        fault = errno.ENOENT
    else:
        needed = [folder, target] if target.exists() else [folder]
        fault = 0 if all(os.access(each, os.W_OK) for each in needed) else errno.EACCES
    if fault:
        raise OSError(fault, os.strerror(fault), os.fspath(path))


def forward_only(stream: BinaryIO) -> BinaryIO:
    """The stream, unable to seek. After `>>`, a header that ZIP goes back to would land last."""
    return cast(BinaryIO, _ForwardOnly(stream))


class _ForwardOnly(io.BufferedIOBase):
    def __init__(self, stream: BinaryIO) -> None:
        self._stream = stream

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        return self._stream.write(data)


@contextmanager
def _draft_of(target: Path) -> Iterator[BinaryIO]:
    # A file from `tempfile` would be private. This one has the mode that any new file gets.
    draft = target.with_name(f".deminer-{os.urandom(8).hex()}.part")
    try:
        with draft.open("xb") as file:
            if target.exists():
                draft.chmod(target.stat().st_mode)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _descriptor_named(path: Path) -> int | None:
    """The open file of this process that a path leads to, as `/dev/stdout` leads to 1."""
    ours = rf"(?:/dev|/proc/{os.getpid()}(?:/task/\d+)?)/fd/([0-9]{{1,9}})"
    for _ in range(_MOST_LINKS):
        path = path.parent.resolve() / path.name
        if named := re.fullmatch(ours, str(path)):
            return int(named[1])
        if not path.is_symlink():
            break
        path = path.parent / path.readlink()
    return None
