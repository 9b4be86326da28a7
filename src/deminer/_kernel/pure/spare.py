"""Solvers that a thread keeps from one call to the next. The fallback's cost nothing to make."""

from collections.abc import Hashable
from typing import Any


def take_spare(purpose: Hashable, height: int, width: int) -> Any:
    """The solver that this thread kept for the purpose, if it has this shape. Else None."""
    return None


def keep_spare(purpose: Hashable, solver: object) -> None:
    """The core keeps a solver that has finished its work, unless it holds much memory."""
