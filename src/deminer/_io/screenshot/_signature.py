"""Tells a picture from other files."""

import re
import warnings
from typing import TYPE_CHECKING, BinaryIO, Final

from deminer.errors import InvalidInput

if TYPE_CHECKING:
    from PIL.Image import Image

SIGNATURE_LENGTH: Final = 32
MAX_PIXELS: Final = 40_000_000
_SIGNATURES: Final = (
    rb"\x89PNG\r\n\x1a\n",
    rb"GIF8[79]a",
    rb"\xff\xd8\xff[\xc0-\xff]",  # JPEG
    rb"RIFF....WEBP",
    rb"BM.{12}[\x0c\x28\x34\x38\x40\x6c\x7c]\0\0\0",  # BMP, with the size of one of its headers
    rb"II[*+]\0|MM\0[*+]",  # TIFF
    rb"....ftypavi[fs]",
    rb"\x01\xda[\0\1][\1\2]\0[\1-\3]",  # SGI, which would pass for an old MVF replay
    rb"P[56]\n(?:#|[0-9]++ [0-9]++\n255\n)",  # PPM, whose pixels may all pass for text
)


def is_picture(data: bytes) -> bool:
    """Whether these first bytes are a PNG, JPEG, WebP, BMP, GIF, TIFF, AVIF, SGI or PPM.

    `SIGNATURE_LENGTH` bytes are enough, and no library is loaded.
    """
    return re.match(b"|".join(_SIGNATURES), data, re.DOTALL) is not None


def identify(file: BinaryIO) -> "Image | None":
    """The picture in a file of any kind that Pillow knows, with no pixel yet decoded."""
    from PIL import Image

    is_common = file.read(SIGNATURE_LENGTH).startswith((b"\x89PNG", b"\xff\xd8"))
    (Image.preinit if is_common else Image.init)()  # Loading every reader takes time.
    # PostScript is a program, which Pillow would hand to Ghostscript.
    formats = [name for name in Image.ID if name != "EPS"]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # Pillow warns of sizes that are refused later.
        try:
            return Image.open(file, formats=formats)
        except Image.DecompressionBombError:
            raise InvalidInput(f"the picture is past the limit of {MAX_PIXELS:,} pixels") from None
        except Exception:  # Each of its forty readers fails in a way of its own.
            return None
