"""Splits a command into words, and joins them, by the custom of the system."""

import os
import re
import shlex
import subprocess
from collections.abc import Sequence
from typing import Final

_IN_SINGLE_QUOTES: Final = r"'(?P<literal>[^']*+)'(?!\S)"
_PIECE: Final = r'(?:\\\\)++|\\"'
_WINDOWS_WORD: Final = re.compile(
    rf'{_IN_SINGLE_QUOTES}|(?:{_PIECE}|"(?:{_PIECE}|[^"])*+"|[^\s"])++|(?P<unclosed>")'
)


def split(command: str) -> list[str]:
    """The path of a program is one word, whatever spaces and quotes it holds."""
    if os.path.dirname(command) and os.path.isfile(command):  # noqa: PTH113, PTH120
        return [command]
    return split_as_windows(command) if os.name == "nt" else shlex.split(command)


def join(words: Sequence[str]) -> str:
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def split_as_windows(command: str) -> list[str]:
    """A backslash or an apostrophe is part of a path, but a whole word may be in single quotes."""
    words = []
    for word in _WINDOWS_WORD.finditer(command):
        if word["unclosed"]:
            raise ValueError("No closing quotation")
        literal = word["literal"]
        words.append(re.sub(r'(\\*+)"', _unquote, word[0]) if literal is None else literal)
    return words


def _unquote(quote: re.Match[str]) -> str:
    pairs, escaped = divmod(len(quote[1]), 2)
    return "\\" * pairs + '"' * escaped
