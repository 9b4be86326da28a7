"""Collects a row from each benchmark, and prints them as one table."""

import pytest
from rich.console import Console

from bench.table import Row, draw

_ROWS = pytest.StashKey[list[Row]]()


def pytest_configure(config: pytest.Config) -> None:
    config.stash[_ROWS] = []
    config.addinivalue_line("python_files", "bench_*.py")
    config.addinivalue_line("python_functions", "bench_*")
    config.addinivalue_line("filterwarnings", "ignore")  # Peers warn about their own affairs.
    config.option.timeout = 0


@pytest.fixture
def rows(request: pytest.FixtureRequest) -> list[Row]:
    return request.config.stash[_ROWS]


def pytest_terminal_summary(config: pytest.Config) -> None:
    if config.stash[_ROWS]:
        Console(width=400).print(draw(config.stash[_ROWS]))
