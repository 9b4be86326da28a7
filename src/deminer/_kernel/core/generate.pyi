from deminer._kernel.difficulty import ANY_NUMBER as ANY_NUMBER
from deminer._kernel.difficulty import MOST_REPAIRED_FULL_STEPS as MOST_REPAIRED_FULL_STEPS
from deminer._kernel.difficulty import Demand
from deminer._kernel.types import Cell, Logic, Mask

LOGICS: tuple[Logic, ...]

def fill(out: Mask, mines: int, first_click: Cell, radius: int, seed: int, index: int) -> None: ...
def sift(
    out: Mask,
    mines: int,
    first_click: Cell,
    radius: int,
    seed: int,
    index: int,
    *,
    bbbv: tuple[int, int] | None,
    logic: Logic | None,
    repair_from: int,
    most_attempts: int,
    most_solves: int,
    demand: Demand | None = None,
) -> tuple[int, int, int] | None: ...
def is_no_guess(mask: Mask, first_click: Cell, logic: Logic) -> bool: ...
def count_steps(mask: Mask, first_click: Cell) -> tuple[bool, int, int]: ...
