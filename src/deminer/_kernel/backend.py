"""The one place that chooses between the compiled core and the pure-Python fallback."""

import os
import warnings
from typing import TYPE_CHECKING, Literal

__all__ = [
    "BACKEND",
    "analysis",
    "bot_games",
    "choice",
    "chords",
    "efficient",
    "game",
    "generate",
    "grid",
    "metrics",
    "play",
    "playback",
    "sample",
    "spare",
    "unpack",
    "vector",
]

BACKEND: Literal["native", "python"]

_wanted = os.environ.get("DEMINER_BACKEND", "").strip().lower()
if _wanted not in ("", "native", "python"):
    raise ImportError(f"DEMINER_BACKEND must be 'native' or 'python', not {_wanted!r}")

BACKEND = "python"
if _wanted != "python":
    try:
        from deminer._kernel.core import (
            analysis,
            bot_games,
            choice,
            chords,
            efficient,
            game,
            generate,
            grid,
            metrics,
            play,
            playback,
            sample,
            spare,
            unpack,
            vector,
        )

        BACKEND = "native"
    except ImportError as error:
        if _wanted == "native":
            raise ImportError(
                f"DEMINER_BACKEND=native, but deminer's compiled core is missing: {error}"
            ) from error
        warnings.warn(
            "deminer's compiled core is missing, so the much slower pure-Python fallback is in "
            "use. Install a C compiler and reinstall, or set DEMINER_BACKEND=python to accept it.",
            RuntimeWarning,
            stacklevel=2,
        )

if BACKEND == "python" and not TYPE_CHECKING:
    from deminer._kernel.pure import (
        analysis,
        bot_games,
        choice,
        chords,
        efficient,
        game,
        generate,
        grid,
        metrics,
        play,
        playback,
        sample,
        spare,
        unpack,
        vector,
    )
