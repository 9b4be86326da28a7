"""Tells a picture by its first bytes, with no library's help."""

from typing import Final

SIGNATURE_LENGTH: Final = 32
_BMP_HEADER_SIZES: Final = (12, 40, 52, 56, 64, 108, 124)


def is_picture(data: bytes) -> bool:
    """Whether a file that starts with these bytes is a PNG, JPEG, WebP, BMP or GIF.

    `SIGNATURE_LENGTH` bytes are enough.
    """
    if data.startswith((b"\x89PNG\r\n\x1a\n", b"GIF87a", b"GIF89a")):
        return True
    if data.startswith(b"\xff\xd8\xff"):
        return data[3:4] >= b"\xc0"
    if data.startswith(b"RIFF"):
        return data[8:12] == b"WEBP"
    return data.startswith(b"BM") and int.from_bytes(data[14:18], "little") in _BMP_HEADER_SIZES
