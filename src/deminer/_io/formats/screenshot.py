"""A picture of a game, which `deminer._io.screenshot` reads. That loads at first use."""

import re
from collections.abc import Iterator
from importlib.util import find_spec
from typing import Final

from deminer._io.formats import mbf, replay
from deminer._io.formats._games import CapturedGame
from deminer._io.formats.source import Source, check_length
from deminer._kernel.wording import listed
from deminer._text import form
from deminer._text.arrays import GameArrays
from deminer.errors import InvalidInput

_OTHER_PICTURES: Final = rb"(?s)%PDF|....ftyp(?:hei[cx]|mif1)"


def recognises(source: Source) -> bool:
    """Pillow is asked only about a file that is nothing else: some of its kinds have no mark."""
    from deminer._io.screenshot import SIGNATURE_LENGTH, identify, is_picture

    head = source.first_bytes(SIGNATURE_LENGTH)
    if is_picture(head):
        return True
    if mbf.recognises(source) or replay.binary_format(source):
        return False
    if not source.is_text and find_spec("PIL"):
        source.file.seek(0)
        if identify(source.file):
            return True
    if re.match(_OTHER_PICTURES, head):
        raise InvalidInput("this kind of picture is not read: save it as a PNG")
    return False


def read(source: Source) -> Iterator[GameArrays]:
    from deminer._io.screenshot import read_quietly

    told, aim = source.told, source.aim
    if told.kind == "board":
        raise InvalidInput(form.NOT_A_BOARD)
    check_length(source.size)
    data = source.first_bytes(source.size)
    mines = "unknown" if told.is_fragment or told.mines_left is not None else told.mines
    found = read_quietly(data, mines, aim.box, aim.shape, told.cut, aim.known)
    if told.mines_left is not None:  # The total needs the flags, and bears on the cut sides.
        total, _ = form.total_and_cut(GameArrays(cells=found.position.cells), told)
        found = read_quietly(data, total, aim.box, aim.shape, told.cut, aim.known)
    doubts = [f"check {listed(found.doubtful)}"] if found.doubtful else []
    position, note = found.position, "; ".join(found.notes + doubts)
    yield CapturedGame(
        cells=position.cells, mines=position.mines, cut=position.cut, note=note, reading=found
    )
