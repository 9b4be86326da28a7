"""The sizes that most games offer, which settle what a picture leaves open."""

from typing import Final

_WIDE: Final = {
    (8, 8): 10,
    (9, 9): 10,
    (16, 16): 40,
    (16, 30): 99,
    (8, 10): 10,  # This and the next two are Google's.
    (14, 18): 40,
    (20, 24): 99,
}
USUAL_TOTALS: Final = _WIDE | {(cols, rows): mines for (rows, cols), mines in _WIDE.items()}
