"""Scores readings of the outside samples, for the tests and the benchmark."""

import io
import json
from typing import NamedTuple

from PIL import Image

from deminer import FLAG, HIDDEN, InvalidInput
from deminer._io.screenshot import read_screenshot


class Score(NamedTuple):
    right: bool  # in its size and every cell, with the flags if the game is on
    warned: bool  # by a doubt or a refusal
    total: int | None = None
    cut: str = ""


def labelled(folder):
    """Each picture's path and label, in the order of their names."""
    labels = json.loads((folder / "expected.json").read_text("utf-8"))
    return [(folder / name, labels[name]) for name in sorted(labels)]


def score(image, label):
    try:
        reading = read_screenshot(image)
    except InvalidInput:
        return Score(right=False, warned=True)
    flag = FLAG if label["state"] == "in progress" else HIDDEN
    values = {"?": HIDDEN, "*": HIDDEN, "X": HIDDEN, "F": flag} | {str(n): n for n in range(9)}
    position = reading.position
    cells = [[flag if value == FLAG else value for value in row] for row in position.cells.tolist()]
    right = cells == [[values[symbol] for symbol in row] for row in label["rows"]]
    cut = "".join(side[0].upper() for side in position.cut)
    return Score(right, bool(reading.doubtful), position.mines, cut)


def rescaled(path, factor):
    with Image.open(path) as image:
        size = round(image.width * factor), round(image.height * factor)
        return image.convert("RGBA").resize(size, Image.Resampling.BICUBIC)


def as_jpeg(path, quality):
    with Image.open(path) as image:
        file = io.BytesIO()
        image.convert("RGBA").convert("RGB").save(file, "JPEG", quality=quality)
        return file.getvalue()
