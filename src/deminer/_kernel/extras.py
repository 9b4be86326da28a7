"""Says how to install an extra when its library is missing."""

from importlib.util import find_spec

from deminer.errors import BackendUnavailable


class MissingExtra(BackendUnavailable, ImportError):
    """An optional library is not installed."""


def require(module: str, extra: str, purpose: str) -> None:
    """Call before importing `module`. `purpose` opens the message: "Drawing a PNG"."""
    if find_spec(module) is None:
        raise MissingExtra(
            f"{purpose} needs the '{extra}' extra: in deminer's folder, run "
            f'pip install ".[{extra}]"'
        )
