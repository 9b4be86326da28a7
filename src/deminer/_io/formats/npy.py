"""NumPy's `.npy`: a mask or a position's cells, or a stack of either. Nothing is ever unpickled."""

import io
import math
from collections.abc import Iterator
from typing import IO, Any, BinaryIO, Final

import numpy as np
from numpy.typing import NDArray

from deminer._io.formats._record import Record, Records, Stack
from deminer._io.formats._source import Source
from deminer._kernel.checks import as_cells, as_mask, check_size, show
from deminer._kernel.types import Mask
from deminer.errors import InvalidInput

_MAX_HEADER: Final = 10_000
_BATCH_BYTES: Final = 2**20


class StoredArray:
    """An array in a file, whose header is checked before any of its data is read."""

    def __init__(self, file: IO[bytes], size: int, source: Source) -> None:
        self._file = file
        self.shape, self._is_fortran, self.dtype, header_size = _read_header(file)
        if self.dtype.kind not in "biuf":
            raise InvalidInput(f"the array must hold numbers, not values of type {self.dtype}")
        if any(length < 0 or isinstance(length, bool) for length in self.shape):
            raise InvalidInput(f"the array's shape {show(self.shape)} is impossible")
        if len(self.shape) in (2, 3):
            check_size(*self.shape[-2:])
        length = math.prod(self.shape) * self.dtype.itemsize
        source.check_expansion(1, length)
        if header_size + length != size:
            raise InvalidInput(
                f"an array of shape {show(self.shape)} has {length:,} bytes, "
                f"but the file holds {size - header_size:,}"
            )
        self._source = source

    def whole(self) -> NDArray[Any]:
        return self._read(self.shape)

    def grids(self) -> Iterator[NDArray[Any]]:
        """Each grid of a stack, read a few at a time, or the one grid."""
        if len(self.shape) not in (2, 3):
            raise InvalidInput(f"the array must have 2 or 3 dimensions, not {len(self.shape)}")
        shape = self.shape[-2:]
        size = math.prod(shape) * self.dtype.itemsize
        self._source.check_expansion(self.count, size)
        if self._is_fortran:
            yield from self.whole().reshape(self.count, *shape)
            return
        step = max(1, _BATCH_BYTES // size)
        for done in range(0, self.count, step):
            yield from self._read((min(step, self.count - done), *shape))

    @property
    def count(self) -> int:
        return math.prod(self.shape[:-2])

    def _read(self, shape: tuple[int, ...]) -> NDArray[Any]:
        length = math.prod(shape) * self.dtype.itemsize
        data = self._file.read(length)
        if len(data) < length:
            raise InvalidInput("the array is cut short")
        return np.frombuffer(data, self.dtype).reshape(
            shape, order="F" if self._is_fortran else "C"
        )


def recognises(source: Source) -> bool:
    return source.first_bytes(6) == np.lib.format.MAGIC_PREFIX


def read(source: Source) -> Iterator[Record]:
    source.file.seek(0)
    return read_unnamed(StoredArray(source.file, source.size, source), source)


def read_unnamed(array: StoredArray, source: Source) -> Iterator[Record]:
    """The grids of an array that does not say what they are. The first one settles it."""
    kind = source.kind
    for grid in array.grids():
        if grid.dtype.kind == "b":
            kind = "board"
        elif kind is None:
            kind = "position" if (grid < 0).any() else "board"
        yield Record(as_mask(grid)) if kind == "board" else Record(cells=as_cells(grid))


def write(records: Records, file: BinaryIO) -> None:
    if isinstance(records, list) and any(record.mask is None for record in records):
        raise InvalidInput("it has no place for a position's mine count: use npz")
    masks = stacked_masks(records)
    write_array(masks[0] if isinstance(records, list) and len(records) == 1 else masks, file)


def stacked_masks(records: Records) -> Mask:
    if isinstance(records, Stack):
        return records.masks
    check_one_size(records)
    return np.stack([record.need_mask() for record in records])


def check_one_size(records: list[Record]) -> None:
    if len(shapes := {record.shape for record in records}) > 1:
        first, second, *_ = (f"{width}x{height}" for height, width in sorted(shapes))
        raise InvalidInput(f"it holds grids of one size, not both {first} and {second}")


def write_array(array: NDArray[Any], file: IO[bytes]) -> None:
    """As `numpy.save`, which cannot write to a pipe."""
    np.lib.format.write_array_header_1_0(file, np.lib.format.header_data_from_array_1_0(array))
    file.write(array.reshape(-1).data)


def _read_header(file: IO[bytes]) -> tuple[tuple[int, ...], bool, np.dtype[Any], int]:
    """The shape, whether it is in Fortran order, the dtype, and the header's own size."""
    magic = file.read(8)
    if magic[:-2] != np.lib.format.MAGIC_PREFIX:
        raise InvalidInput("this is not a NumPy array")
    is_first_version = magic[-2] == 1
    prefix = file.read(2 if is_first_version else 4)
    if (length := int.from_bytes(prefix, "little")) > _MAX_HEADER:
        raise InvalidInput(f"the array's header is past the limit of {_MAX_HEADER:,} bytes")
    header = io.BytesIO(prefix + file.read(length))
    parsers = np.lib.format.read_array_header_1_0, np.lib.format.read_array_header_2_0
    try:
        shape, is_fortran, dtype = parsers[not is_first_version](header)
    except Exception:  # The header is Python source, and its parser raises all manner of things.
        raise InvalidInput("the array's header is damaged") from None
    return shape, is_fortran, dtype, len(magic) + len(prefix) + length
