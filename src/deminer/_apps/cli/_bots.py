"""How `simulate` and `compare` read a bot: a strategy, a `module:function` or a command."""

import os
import shutil
import sys
from pathlib import Path
from typing import get_args

from deminer._services.arena import ExternalBot
from deminer._solver.bots.referee import is_address
from deminer._solver.strategy import Strategy
from deminer.errors import InvalidInput


def read_bot(text: str) -> str | ExternalBot:
    if text in get_args(Strategy) or is_address(text):
        return text
    first, *rest = ExternalBot(text).command
    is_script = first.lower().endswith(".py") and os.path.isfile(first)  # noqa: PTH113
    if is_script and (os.name == "nt" or shutil.which(first) is None):
        return ExternalBot([sys.executable, first, *rest])
    if shutil.which(first) is not None:
        return ExternalBot([first, *rest])
    if Path(first).name == first and shutil.which(here := f".{os.sep}{first}") is not None:
        return ExternalBot([here, *rest])
    raise InvalidInput(
        f"{first!r} is not a strategy ({', '.join(get_args(Strategy))}), "
        "a module:function, or a program that can be run"
    )
