"""What a user's bot is, how it is found, and how it can break the rules."""

import os
import pkgutil
import re
import sys
import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from traceback import format_exception_only
from typing import Final, Literal, TypeAlias

from deminer._kernel.checks import show
from deminer._kernel.types import Cell
from deminer.errors import InvalidInput
from deminer.position import Position

Bot: TypeAlias = Callable[[Position], Cell | Sequence[Cell] | int]
Reason: TypeAlias = Literal["raised", "died", "hung", "babbled", "stalled"]

# Held for whole games, so a bot may keep notes from one move to the next. There is one for all
# bots, since an executor's copies of a bot can share its module's variables.
BOTS_TURN: Final = threading.RLock()

_ADDRESS: Final = re.compile(r"\w+(\.\w+)*:\w+(\.\w+)*")


class Foul(InvalidInput):
    """A bot broke the rules: an error in `simulate`, and a forfeit in a contest."""

    def __init__(self, message: str, reason: Reason = "babbled") -> None:
        super().__init__(message)
        self.reason = reason


def is_address(text: str) -> bool:
    """Whether the text has the form `module:function`, or `path/to/file.py:function`."""
    return _ADDRESS.fullmatch(_locate(text)[1]) is not None


def load_bot(address: str) -> Bot:
    """Import `module:function`, looking first in the working folder, or in the file's own."""
    folder, name = _locate(address)
    if sys.path[:1] != [folder := str(Path(folder).absolute())]:
        sys.path.insert(0, folder)
    try:
        bot: Bot = pkgutil.resolve_name(name)
    except Exception as error:
        raise InvalidInput(f"cannot load {address}: {describe(error)}") from error
    if not callable(bot):
        raise InvalidInput(f"{address} must be a function, not {show(bot)}")
    return bot


def _locate(address: str) -> tuple[str, str]:
    """The folder to look in, and the `module:function` to look for."""
    file, _, function = address.rpartition(":")
    if file.endswith(".py") and os.path.isfile(file):  # noqa: PTH113
        return str(Path(file).parent), f"{Path(file).stem}:{function}"
    return "", address


def describe(error: BaseException) -> str:
    """The last line of the error's traceback."""
    return format_exception_only(error)[-1].strip()
