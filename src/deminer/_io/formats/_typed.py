"""Hands a text that no format can vouch for to the reader of typed grids."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice

import numpy as np

from deminer._io.formats import _detect, _json, table, uva
from deminer._io.formats._record import Record
from deminer._io.formats._source import Source
from deminer._kernel.types import FLAG, HIDDEN
from deminer._text import typed
from deminer._text.rows import Stranger
from deminer._text.typed import Doubt, NoGrid, Reading
from deminer.errors import InvalidInput


def read_any(source: Source) -> tuple[str, Iterator[Record]]:
    """The name of a file's format, and its games."""
    if name := _detect.certain_format(source):
        return name, table.by_name(name).read(source)
    name = "text"
    try:
        name = _detect.likely_format(source)
        records = table.by_name(name).read(source)
        first = list(islice(records, 2))
    except _json.TooDeep:
        raise
    except InvalidInput as failure:
        return "text", map(_as_record, _in_place_of(failure, source, name))
    if not first or _stands(source, name, first):
        return name, chain(first, records)
    try:
        readings = typed.read(source.text, source.told)
    except InvalidInput as error:
        height = first[0].shape[0]
        is_only_grid = isinstance(error, NoGrid) and not typed.is_outweighed(source.text, height)
        if is_only_grid or _detect.is_marked(source, name, height):
            return name, iter(first)
        raise
    if source.kind == "board" and readings[0].mask is None and first[0].cells is not None:
        return name, iter(first)
    if len(readings) == 1 and _agree(first[0], readings[0]):
        return name, iter([_with_findings(first[0], readings[0])])
    return "text", map(_as_record, readings)


def _in_place_of(failure: InvalidInput, source: Source, name: str) -> list[Reading]:
    """The readings of a text that its likeliest format refused, or else the clearer error."""
    try:
        readings = typed.read(source.text, source.told)
    except InvalidInput as error:
        if isinstance(failure, Stranger):
            is_clearer = isinstance(error, NoGrid | Doubt)
        else:  # A size above dots and stars is UVa's, whatever else it might be.
            is_clearer = isinstance(error, Doubt) and not uva.recognises(source)
        raise (error if is_clearer else failure) from None
    cells, mask = readings[0].cells, readings[0].mask
    if source.kind == "board" and mask is None:
        raise failure from None
    is_faint = min((mask if cells is None else cells).shape) < 3 and (  # type: ignore[union-attr]
        cells is None or len(cells) == 1 or cells.max() <= 0
    )
    if is_faint and _detect.is_marked(source, name, 0):
        raise failure from None
    return readings


def read_text(source: Source) -> Iterator[Record]:
    """The games of a text whose symbols the caller gives."""
    return map(_as_record, typed.read(source.text, source.told))


def _stands(source: Source, name: str, first: list[Record]) -> bool:
    """Whether what a format read needs no second opinion."""
    record, told = first[0], source.told
    if len(first) > 1:
        return True
    if record.cells is None and (told.kind == "position" or told.is_fragment):
        return False
    if record.cells is None and told.mines not in (None, np.count_nonzero(record.need_mask())):
        return False
    if _detect.is_marked(source, name, record.shape[0]):
        return True
    if name == "leetcode" and {"E", "M"} <= set(source.head):  # Its numbers need not fit.
        return typed.is_sound(source.text, record.shape, None, None)
    mines = record.mines if told.mines is None else told.mines
    return typed.is_sound(source.text, record.shape, record.cells, mines)


def _agree(record: Record, reading: Reading) -> bool:
    """Whether the two give the same board, or the same position but for its flags."""
    if record.cells is None:
        mask = reading.mask if reading.board_first else None
        return mask is not None and np.array_equal(record.need_mask(), mask)
    if reading.cells is None:
        return False
    ours, theirs = (np.where(c == FLAG, HIDDEN, c) for c in (record.cells, reading.cells))
    return np.array_equal(ours, theirs)


def _with_findings(record: Record, reading: Reading) -> Record:
    mines = reading.mines if record.mines is None else record.mines
    return replace(record, mines=mines, note=reading.note)


def _as_record(reading: Reading) -> Record:
    mines = reading.mines
    return Record(
        reading.mask, None, reading.cells, mines, reading.board_first, reading.cut, reading.note
    )
