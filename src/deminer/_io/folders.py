"""Where a user's own files are kept."""

import os
import sys
from pathlib import Path
from typing import Final, Literal

_ON_LINUX: Final = {"DATA": ".local/share", "STATE": ".local/state"}
_ELSEWHERE: Final = {"win32": "AppData/Local", "darwin": "Library/Application Support"}


def user_folder(kind: Literal["DATA", "STATE"]) -> Path:
    """deminer's folder under `XDG_DATA_HOME` or `XDG_STATE_HOME`, or else the system's usual."""
    folder = Path(os.environ.get(f"XDG_{kind}_HOME", ""))
    if not folder.is_absolute():
        folder = Path.home() / _ELSEWHERE.get(sys.platform, _ON_LINUX[kind])
    return folder / "deminer"
