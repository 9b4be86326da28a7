"""Keeps a key that is not UTF-8 from ending the full-screen game."""

import codecs
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial


@contextmanager
def tolerating_any_byte() -> Iterator[None]:
    """An older terminal sends such bytes for é, for Alt and for the mouse."""
    if sys.platform == "win32":  # Its console sends characters.
        yield
        return
    from textual.drivers import linux_driver

    # Textual decodes strictly, deep in its input loop, and has no setting for it.
    names = vars(linux_driver)
    names["getincrementaldecoder"] = _lenient_decoder
    try:
        yield
    finally:
        names["getincrementaldecoder"] = codecs.getincrementaldecoder


def _lenient_decoder(encoding: str) -> Callable[..., codecs.IncrementalDecoder]:
    return partial(codecs.getincrementaldecoder(encoding), errors="replace")
