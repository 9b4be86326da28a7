"""The colours. None carries a meaning alone: each goes with a number or a symbol.

Risk is one ramp from light to dark, and safety is blue, which stays apart from that ramp under
every common form of colour blindness.
"""

from typing import Final, TypeAlias

import numpy as np

Colour: TypeAlias = tuple[int, int, int]

PAPER: Final = (255, 255, 255)
INK: Final = (0, 0, 0)
CAPTION: Final = (85, 92, 102)
OPEN: Final = (238, 240, 243)
COVERED: Final = (170, 179, 191)
SAFE: Final = (0, 114, 178)
MINE: Final = (48, 44, 52)
FLAG: Final = (176, 48, 0)
PROOF: Final = (130, 20, 160)
DOUBT: Final = (230, 0, 126)
OPENED: Final = (255, 226, 130)
CHORDED: Final = (176, 222, 250)
BLAST: Final = (200, 70, 0)
NUMBERS: Final = (
    OPEN,
    (0, 92, 175),
    (0, 115, 85),
    (180, 62, 0),
    (60, 40, 140),
    (125, 45, 25),
    (0, 105, 125),
    INK,
    CAPTION,
)

# Most cells lie under one half, so most of the ramp is spent there.
_HEAT_STOPS: Final = (0, 12, 25, 50, 100)
_HEAT: Final = ((255, 250, 205), (253, 226, 140), (248, 184, 88), (226, 118, 44), (116, 36, 16))

# The moves worth a look lie within a tenth of the best.
_WIN_STOPS: Final = (0, 0.8, 0.9, 0.95, 1)
_WIN: Final = (
    (200, 200, 196),
    (226, 232, 208),
    (190, 224, 160),
    (124, 196, 124),
    (20, 110, 60),
)


def heat(percent: int) -> Colour:
    return _blend(percent, _HEAT_STOPS, _HEAT)


def win_colour(share_of_best: float) -> Colour:
    """For a move's chance to win, as a share of the best."""
    return _blend(share_of_best, _WIN_STOPS, _WIN)


def _blend(value: float, stops: tuple[float, ...], ramp: tuple[Colour, ...]) -> Colour:
    red, green, blue = (
        round(float(np.interp(value, stops, channel))) for channel in zip(*ramp, strict=True)
    )
    return red, green, blue


def ink_on(fill: Colour) -> Colour:
    """Black or white, whichever has more contrast with the fill."""
    red, green, blue = ((channel / 255) ** 2.2 for channel in fill)
    return INK if 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.18 else PAPER
