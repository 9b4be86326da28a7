"""Makes the standard streams safe to use: closed, broken, or in any encoding."""

import codecs
import errno
import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Final, TextIO

_SPELL_OUT: Final = "deminer.spell_out"
# A drawn character must stay one column wide, or the screen around it would slip.
_DRAWN: Final = (
    dict.fromkeys(range(0x2500, 0x2580), "+")
    | dict.fromkeys(range(0x2580, 0x25A0), " ")
    | dict.fromkeys(range(0x25A0, 0x2600), "#")
    | str.maketrans("─━═│┃║…", "---|||~")
)


@contextmanager
def guarded() -> Iterator[None]:
    """Within this, no text fails for its letters. After it, Python has nothing left to flush."""
    if sys.stdout is None:
        sys.stdout = _stand_in(1, os.O_RDONLY)  # A result that goes nowhere is an error,
    if sys.stderr is None:
        sys.stderr = _stand_in(2, os.O_WRONLY)  # but a message may be dropped.
    codecs.register_error(_SPELL_OUT, _spell_out)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors=_SPELL_OUT)
    try:
        yield
    finally:
        for stream in (sys.stdout, sys.stderr):
            try:
                stream.flush()
            except OSError:
                _silence(stream)


def reader_has_left(error: OSError) -> bool:
    """Whether the error is that of a pipe which `head`, say, has closed."""
    if sys.platform == "win32" and error.errno == errno.EINVAL:
        return error.filename is None and not sys.stdout.isatty()
    return isinstance(error, BrokenPipeError)


def _stand_in(descriptor: int, flags: int) -> TextIO:
    """Takes a closed stream's number too, which would otherwise go to the next file opened."""
    null = os.open(os.devnull, flags)
    try:
        os.fstat(descriptor)
    except OSError:
        null = os.dup2(null, descriptor)
    os.set_inheritable(null, True)
    return open(null, "w", encoding="utf-8", closefd=False)


def _silence(stream: TextIO) -> None:
    with suppress(OSError), open(os.devnull, "wb") as null:  # noqa: PTH123
        os.dup2(null.fileno(), stream.fileno())


def _spell_out(error: UnicodeError) -> tuple[str, int]:
    if not isinstance(error, UnicodeEncodeError):
        raise error
    text = error.object[error.start : error.end].translate(_DRAWN)
    return text.encode("ascii", "backslashreplace").decode(), error.end
