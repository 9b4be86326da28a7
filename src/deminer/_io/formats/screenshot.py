"""A picture of a game, which `deminer._io.screenshot` reads. That loads at first use."""

from collections.abc import Iterator
from typing import Final

from deminer._io.formats._games import CapturedGame
from deminer._io.formats.source import Source, check_length
from deminer._kernel.wording import listed
from deminer._text import form
from deminer._text.arrays import GameArrays
from deminer.errors import InvalidInput

_OTHER_PICTURES: Final = (b"%PDF", b"II*\0", b"MM\0*")  # and TIFF, in either byte order
_OTHER_BRANDS: Final = (b"ftypheic", b"ftypheix", b"ftypmif1", b"ftypavif")


def recognises(source: Source) -> bool:
    from deminer._io.screenshot import SIGNATURE_LENGTH, is_picture

    head = source.first_bytes(SIGNATURE_LENGTH)
    if head.startswith(_OTHER_PICTURES) or head.startswith(_OTHER_BRANDS, 4):
        raise InvalidInput("this kind of picture is not read: save it as a PNG")
    return is_picture(head)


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
