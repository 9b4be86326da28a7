import numpy as np
from numpy.typing import NDArray

def analyse(
    cells: NDArray[np.int8],
    mines: int,
    trust_flags: bool,
    budget: float,
    chances: NDArray[np.float64],
) -> tuple[bool, float] | None: ...
def analyse_fragment(
    cells: NDArray[np.int8],
    cut: tuple[str, ...],
    density: float,
    trust_flags: bool,
    budget: float,
    chances: NDArray[np.float64],
) -> tuple[bool, float] | None: ...
def analyse_stack(
    cells: NDArray[np.int8],
    mines: NDArray[np.int64],
    chances: NDArray[np.float64],
    exact: NDArray[np.uint8],
    log10_layouts: NDArray[np.float64],
) -> None: ...
def outcomes_stack(
    cells: NDArray[np.int8],
    mines: NDArray[np.int64],
    clicks: NDArray[np.int64],
    chances: NDArray[np.float64],
    counted: NDArray[np.uint8],
) -> None: ...
def count_outcomes(
    cells: NDArray[np.int8], mines: int, cell: tuple[int, int], chances: NDArray[np.float64]
) -> bool: ...
def follow_clues(
    cells: NDArray[np.int8], trust_flags: bool, states: NDArray[np.uint8]
) -> tuple[int, int] | None: ...
