"""Takes the one reading that stands out, or says what stands in the way."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from math import inf
from typing import Final, NamedTuple

import numpy as np

from deminer._kernel.checks import MAX_SOLVER_CELLS, show
from deminer._kernel.sides import SIDES
from deminer._kernel.types import FLAG
from deminer._kernel.wording import listed
from deminer._text import rules
from deminer._text.alphabets import BOARD, DOT_MINE, LEETCODE, Alphabet
from deminer._text.arrays import GameArrays
from deminer._text.grid import MASK_OR_POSITION, ONLY_NUMBERS, TextGrid
from deminer._text.lines import Text
from deminer._text.told import EMPTY, SymbolRole, Told, spell_symbols
from deminer._text.typed import blocks, drawing, meanings, vocabulary
from deminer._text.typed.blocks import LineBlock
from deminer._text.typed.cells import PADDING
from deminer._text.typed.drafts import fault_of, numbers_in
from deminer._text.typed.frames import Framing, find_frames, without_size_as_row
from deminer._text.typed.meanings import Meaning
from deminer._text.typed.parts import Doubt, MineCount, NoGrid
from deminer._text.typed.vocabulary import CLUES, LEVELS
from deminer.errors import InvalidInput

MAX_LENGTH: Final = 8 * MAX_SOLVER_CELLS
_MOST_BLOCKS: Final = 1000
_MOST_CHECKED: Final = 24

_MARGIN: Final = 3  # by which a reading must beat the next
_UNFIT: Final = 9  # the cost of a slip in the position, or in its total
_OTHER_COUNT: Final = 3  # of a line taken for a count that is not the caller's
_UNUSED_SYMBOL: Final = 4  # of a frame that lacks a symbol of which the caller speaks
_CROP: Final = 1.5  # of a reading that fits only if the board goes on
_STANDARD: Final = -4  # of the size of a standard level
_TIMES: Final = frozenset("xX*")  # `6 x 3` may be a size, or two clues and a marked mine.


class _Candidate(NamedTuple):
    frame: Framing
    meaning: Meaning
    cost: float
    is_format: bool = False  # the symbols mean what a format, or the caller, says that they do
    fits: bool = True
    is_crop: bool = False  # it fits only if the board goes on
    stated: int | None = None  # the total, where it is the text's
    total: int | None = None


def read(text: Text, told: Told) -> list[GameArrays]:
    """The reading of each grid in a text."""
    if len(text.as_typed) > MAX_LENGTH:
        raise NoGrid(f"a typed grid is read up to {MAX_LENGTH:,} characters: give it a header")
    if escaped := blocks.escaped_texts(text)[:_MOST_BLOCKS]:
        with suppress(NoGrid):
            return [reading for inner in escaped for reading in _read_lines(Text(inner), told)]
    return _read_lines(text, told)


def _read_lines(text: Text, told: Told) -> list[GameArrays]:
    lines = blocks.plain_lines(text)
    if not told.symbols and not told.alphabets and (drawn := drawing.read(lines, told)):
        return drawn
    found = blocks.find_blocks(lines)
    if len(found) > _MOST_BLOCKS:
        raise InvalidInput(f"there are over {_MOST_BLOCKS:,} grids: give each a header")
    grids = [block for block in found if _height(block) > 1] or found
    if not grids:
        raise NoGrid(
            "no board or position was found: a line with words in it is not taken for a row"
        )
    if len(grids) > 1 and _height(grids[0]) == 1:
        grids = [max(grids, key=lambda block: max(len(row.text) for row in block.rows))]
    count = blocks.stated_count(lines) if len(grids) == 1 else None
    strays = [row for block in [b for b in found if b not in grids][:20] for row in block.rows]
    grids = [block._replace(beside=[*block.beside, *strays]) for block in grids]
    return [_as_game(_choose(block, told, count), told) for block in grids]


def _height(block: LineBlock) -> int:
    return sum(bool(row.text.strip(" ")) for row in block.rows)


def _choose(block: LineBlock, told: Told, count: MineCount | None) -> _Candidate:
    every_frame = find_frames(block.rows)
    if not (frames := without_size_as_row(every_frame, block.rows)):
        raise NoGrid(fault_of(block.rows))
    waiting = [c for frame in frames for c in _candidates(frame, told, frame.stated or count)]
    if told.kind == "board":
        waiting = [c for c in waiting if c.meaning.mask is not None] or waiting
    waiting.sort(key=lambda candidate: candidate.cost)
    checked: list[_Candidate] = []
    best = inf
    for candidate in waiting:
        if candidate.cost >= best + _MARGIN:
            break
        if len(checked) == _MOST_CHECKED:
            raise Doubt(f"{block.rows[0].place()}: the grid has too many readings: {_REMEDY}")
        if not candidate.is_format:
            candidate = _checked(candidate, told, candidate.frame.stated or count)
        checked.append(candidate)
        best = min(best, candidate.cost)
    if not checked:
        frame = min(frames, key=lambda frame: frame.cost)
        if len(frame.codes) == 1 and EMPTY in frame.symbols:  # rows on one line, of unequal lengths
            raise NoGrid(fault_of(block.rows))
        raise InvalidInput(_no_meaning(frame, told))
    checked.sort(key=lambda candidate: candidate.cost)
    try:
        chosen = _the_one(checked)
    except Doubt as doubt:
        frame = checked[0].frame
        if frame.is_ragged:
            raise NoGrid(fault_of(block.rows)) from None
        fitting = [c.frame for c in checked if c.fits and c.cost < checked[0].cost + _MARGIN]
        has_clues = any(meanings.tally(each).keys() & CLUES[1:] for each in fitting or [frame])
        if len(frame.codes) == 1 or not has_clues:
            # This is hardly a position, so it is no `Doubt`. It may be a board with a slip.
            slip = _unknown_symbol(frame, [BOARD]) if {".", "*"} <= set(frame.symbols) else None
            raise InvalidInput(slip or str(doubt)) from None
        _check_nothing_left(frame, block)  # A lost row is the likelier cause.
        raise
    _check_nothing_left(chosen.frame, block)
    _check_no_clue_dropped(chosen, every_frame, told, count)
    return chosen


def _the_one(checked: list[_Candidate]) -> _Candidate:
    """The candidate that stands out from the rest, which are in the order of their costs."""
    first = checked[0]
    close = [c for c in checked if c.fits and c.cost < first.cost + _MARGIN]
    if not first.fits and (close or not first.is_format):
        raise Doubt(_misfit(first, close))
    rivals = _distinct(close or [first])
    # A tie goes to a format's own reading, unless that takes likely cells for padding.
    formats = [
        c
        for c in close
        if c.is_format
        and not c.frame.left_out
        and (c is first or (c.frame.cost < PADDING and not c.is_crop))
    ]
    if any(c.frame.left_out for c in rivals):  # Labels can pass for the clues at a crop's edge.
        formats = [c for c in formats if not c.is_crop]
    if any(c.meaning.roles.get(EMPTY) is SymbolRole.BLANK for c in rivals):
        # Empty cells may be blanks here, and no format writes arrays of -1 or a bare count.
        formats = [
            c for c in formats if not (c.meaning.roles.keys() & vocabulary.ARRAY or c.frame.stated)
        ]
    if len(rivals) > 1 and formats:
        rivals = [max(formats, key=lambda c: c.frame.codes.size)]
    if len(rivals) > 1:
        raise Doubt(_ambiguity(rivals))
    first = rivals[0]
    if first.frame.trouble:
        raise Doubt(first.frame.trouble)
    if (symbol := first.meaning.doubtful) is not None:
        raise Doubt(
            f"{first.frame.place(symbol)}: {_name(symbol, quoted=True)} may be a slip: "
            f"mend it, or say what it means, as in {_option(first)}"
        )
    return first


def _candidates(frame: Framing, told: Told, count: MineCount | None) -> Iterator[_Candidate]:
    """A frame's readings. Only one by a format's alphabet has been checked by the rules."""
    if frame.codes.size > MAX_SOLVER_CELLS:
        return
    cost = frame.cost + _STANDARD * _is_standard(frame, told)
    if frame.stated and told.mines not in (None, frame.stated.number):
        cost += _OTHER_COUNT
    cost += _UNUSED_SYMBOL * len(told.symbols.keys() - frame.symbols)
    meaning = meanings.by_format(frame, told)
    if told.alphabets:  # The format was named, so only the frame is left to work out.
        yield from [_Candidate(frame, meaning, cost, is_format=True)] if meaning else []
        return
    if meaning:
        candidate = _checked(_Candidate(frame, meaning, cost, is_format=True), told, count)
        if not told.symbols and candidate.fits and _is_won(meaning, told):
            yield candidate._replace(is_format=False)
        elif told.symbols or (candidate.fits and not _is_unconfirmed(candidate)):
            yield candidate
            return
        may_be_board = told.kind != "position" and not told.is_fragment
        if may_be_board and (board := meanings.board_with_a_slip(meaning)):
            yield _Candidate(frame, board, cost)
        if not candidate.fits and SymbolRole.MINE not in meaning.roles.values():
            yield candidate
    for meaning in meanings.guesses(frame, told):
        yield _Candidate(frame, meaning, cost + meaning.cost)


def _is_standard(frame: Framing, told: Told) -> bool:
    """Whether it is of a standard level, and not just a few symbols in spaces that may be gaps."""
    shape = frame.codes.shape
    if shape not in LEVELS or told.mines not in (None, LEVELS[shape]):
        return False
    if EMPTY not in frame.symbols or frame.left_out:
        return True
    return bool((frame.codes != frame.symbols.index(EMPTY)).any(axis=0).sum() > 2)


def _is_won(meaning: Meaning, told: Told) -> bool:
    """Whether the reading is of a game that is already won, about which few would ask."""
    is_asked = told.kind == "position" and told.mines is not None
    return is_asked and set(meaning.roles.values()) == {SymbolRole.BLANK, SymbolRole.FLAG}


def _is_unconfirmed(candidate: _Candidate) -> bool:
    """Whether a format's meaning fits only because there is no total to check it by."""
    meaning = candidate.meaning
    if meaning.cells is None or meaning.mask is not None:
        return False
    if meaning.alphabet is LEETCODE and len(meaning.roles) > 1 and meaning.roles.keys() & set("MX"):
        return False
    if SymbolRole.MINE in meaning.roles.values():
        return True
    if candidate.total is not None or SymbolRole.BLANK not in meaning.roles.values():
        return False
    return "?" not in meaning.roles or rules.has_unopened_blank(meaning.cells)


def _checked(candidate: _Candidate, told: Told, count: MineCount | None) -> _Candidate:
    """The candidate with its total, and with what it costs by the rules."""
    cells, mask = candidate.meaning.cells, candidate.meaning.mask
    if cells is None or (mask is not None and told.kind == "board"):
        assert mask is not None
        fits = told.mines in (None, np.count_nonzero(mask))
        return candidate._replace(cost=candidate.cost + _UNFIT * (not fits), fits=fits)
    flags = int(np.count_nonzero(cells == FLAG))
    stated, total = None, told.mines
    if told.mines_left is not None:
        total = told.mines_left + flags
    elif total is None and not told.is_fragment and count and count.shape in (None, cells.shape):
        totals = {count.number} if count.may_be_total else set()
        totals |= {count.number + flags} if count.may_be_left else set()
        usual = totals & {LEVELS.get(cells.shape)}
        fitting = usual or {total for total in totals if rules.fits(cells, total)} or {max(totals)}
        stated = total = fitting.pop() if len(fitting) == 1 else None
    candidate = candidate._replace(stated=stated, total=total)
    cut = () if total is not None else SIDES if told.cut is None else told.cut
    unmet = rules.unmet_clues(cells, cut)
    if not unmet:
        if rules.fits(cells, total, told.cut or ()):
            return candidate
        if told.cut is None and cut and rules.fits(cells, None, cut):
            return candidate._replace(cost=candidate.cost + _CROP, is_crop=True)
    return candidate._replace(cost=candidate.cost + _UNFIT + min(unmet, 12), fits=False)


def _distinct(candidates: Sequence[_Candidate]) -> list[_Candidate]:
    """The first of each set of candidates that give the same answers."""
    firsts: dict[object, _Candidate] = {}
    for candidate in candidates:
        cells, mask = candidate.meaning.cells, candidate.meaning.mask
        seen = mask if cells is None else np.maximum(cells, -1)
        assert seen is not None
        firsts.setdefault((seen.shape, seen.tobytes(), candidate.total), candidate)
    return list(firsts.values())


def _check_no_clue_dropped(
    chosen: _Candidate, frames: Sequence[Framing], told: Told, count: MineCount | None
) -> None:
    """Refuse to take numbers for labels or a size, if they also fit as a row or column of clues."""
    taken = chosen.frame
    if chosen.meaning.cells is None:
        return
    for frame in frames:
        if _adds_clues(frame, taken):
            marks = dict.fromkeys(_TIMES.intersection(frame.symbols), SymbolRole.FLAG)
            meaning = meanings.with_roles(frame, {**marks, **chosen.meaning.roles}, told)
            rival = _checked(_Candidate(frame, meaning, 0), told, frame.stated or count)
            if rival.fits:
                raise Doubt(_ambiguity([rival, chosen]))


def _adds_clues(frame: Framing, taken: Framing) -> bool:
    """Whether a frame is another with an edge more, which holds clues and no new symbol."""
    growth = np.subtract(frame.codes.shape, taken.codes.shape)
    drops_less = len(frame.rows) > len(taken.rows) or len(frame.left_out) < len(taken.left_out)
    if not drops_less or frame.is_ragged or growth.min() < 0 or not growth.any():
        return False
    more, fewer = (int(np.count_nonzero(each.codes < len(CLUES))) for each in (frame, taken))
    new = set(frame.symbols) - set(taken.symbols)
    if not re.fullmatch("[0-9]++(?:x[0-9]++)++", frame.rows[0].text.strip()):  # A header is sure.
        new -= _TIMES
    return more > fewer and not new


def _check_nothing_left(frame: Framing, block: LineBlock) -> None:
    """Refuse a line that was skipped as words, or stands apart, but may be a row."""
    symbols = {*CLUES, *frame.symbols, *"?*F!#"}
    for row in block.beside:
        if blocks.may_be_row(row, symbols, frame.codes.shape[1]):
            raise Doubt(
                f"{row.place()}: {show(row.text.strip())} may be a row of the grid: "
                "mend it, or remove it"
            )
        if blocks.is_underlined(row, frame.rows[0]):
            raise Doubt(
                f"{frame.rows[0].place()}: this may be a row of the grid, or the title's "
                "underline: remove the title, or both"
            )


def _as_game(candidate: _Candidate, told: Told) -> GameArrays:
    frame, meaning = candidate.frame, candidate.meaning
    roles, mask = dict(meaning.roles), meaning.mask
    closed = [symbol for symbol, role in roles.items() if role is not SymbolRole.BLANK]
    costs = [vocabulary.costs_of(symbol) for symbol in closed]
    shows_mines = SymbolRole.MINE in roles.values() or all(
        c.mine <= min(c.covered, 0.5) for c in costs
    )
    if mask is not None and told.kind != "board" and not shows_mines:
        mask = None
    wants_position = told.kind == "position" or told.is_fragment
    if mask is not None and (meaning.cells is None or not wants_position):
        if candidate.total in (None, np.count_nonzero(mask)):
            roles |= dict.fromkeys(closed, SymbolRole.MINE)
    elif len(closed) == 1 and roles[closed[0]] is SymbolRole.MINE:
        roles[closed[0]] = SymbolRole.COVERED
    is_board = mask is not None and candidate.total in (None, np.count_nonzero(mask))
    note = _note(candidate, roles, told)
    game = GameArrays(mask, None, meaning.cells, candidate.stated, is_board, note=note)
    if (alphabet := meaning.alphabet) is None:
        return game
    if told.alphabets or alphabet in (DOT_MINE, LEETCODE):  # These two may show the mines as well.
        table = [alphabet.values.get(symbol or " ", 0) for symbol in frame.symbols]
        values = np.array(table, np.int8)[frame.codes]
        grid = TextGrid(values, alphabet, lambda cell: frame.rows[cell[0]].place())
        game = grid.as_game(told._replace(mines=candidate.total) if candidate.total else told)
        game.mines = game.mines if candidate.stated is None else candidate.stated
    game.note, game.format = note, alphabet.format
    return game


def _note(candidate: _Candidate, roles: dict[str, SymbolRole], told: Told) -> str:
    """What was worked out, in a line."""
    is_own = all(vocabulary.OWN.get(symbol) is role for symbol, role in roles.items())
    is_given = bool(told.alphabets) or roles.keys() <= told.symbols.keys()
    parts = [] if is_own or is_given else [f"read the symbols as {spell_symbols(roles)}"]
    if candidate.stated is not None:
        parts.append(f"took the total of {candidate.stated} from the text")
    if candidate.frame.left_out:
        parts.append(f"left out {listed(candidate.frame.left_out)}")
    return "; ".join(filter(None, [*parts, candidate.meaning.remark]))


_REMEDY: Final = "give --symbols (symbols= in Python), and the size, as WxH, on a line above it"


def _name(symbol: str, quoted: bool = False) -> str:
    return "an empty cell" if symbol == EMPTY else show(symbol) if quoted else symbol


def _option(candidate: _Candidate) -> str:
    return f'--symbols "{spell_symbols(candidate.meaning.roles)}"'


def _size(candidate: _Candidate) -> str:
    height, width = candidate.frame.codes.shape
    return f"{width}x{height}"


def _ambiguity(rivals: Sequence[_Candidate]) -> str:
    place = rivals[0].frame.rows[0].place()
    short, *_, tall = sorted(rivals, key=lambda candidate: len(candidate.frame.rows))
    lines = [row for row in tall.frame.rows if row not in short.frame.rows and numbers_in(row)]
    if lines and short.frame.left_out == tall.frame.left_out:
        return (
            f"{lines[0].place()}: {show(lines[0].text.strip())} may be a row, a size or a count: "
            f"if it is a row, put the size {_size(tall)} on a line above the grid, "
            "and if not, remove it or space it unlike the rows"
        )
    if len(set(map(_size, rivals))) > 1:
        sizes = {
            _size(c): f" without {listed(c.frame.left_out)}" * bool(c.frame.left_out)
            for c in reversed(rivals)
        }
        ways = " or ".join(size + how for size, how in reversed(sizes.items()))
        return (
            f"{place}: the grid may be {ways}: what is at its edge may be cells or labels or "
            f"padding, so put its size, such as {_size(rivals[0])}, on a line above it"
        )
    options = list(dict.fromkeys(map(_option, rivals)))
    if len(options) == 1:
        return (
            f"{place}: it is not clear which empty cells belong to the grid: write them as symbols"
        )
    return (
        f"{place}: the symbols have {len(options)} readings that fit: "
        f"choose with {' or '.join(options[:4])} (symbols= in Python)"
    )


def _misfit(first: _Candidate, fitting: Sequence[_Candidate]) -> str:
    total = "" if first.total is None else f" with {first.total} mines"
    other = f", or for one that fits {_option(fitting[0])}" if fitting else ""
    crop = " If it is part of a board, give --mines unknown." * (first.total is not None)
    return (
        f"{first.frame.rows[0].place()}: no board fits the likeliest reading of this "
        f"{_size(first)} grid{total}, so a cell or the count may be mistyped.{crop} "
        f"To take it so and see which clue fails, give {_option(first)}{other}"
    )


def _unknown_symbol(frame: Framing, alphabets: Sequence[Alphabet]) -> str | None:
    """Words for the first symbol that the nearest of some alphabets lacks."""
    found = meanings.tally(frame)
    alphabet = min(alphabets, key=lambda each: len(found.keys() - each.values.keys()))
    for symbol in sorted(found.keys() - alphabet.values.keys(), reverse=True):
        return f"{frame.place(symbol)}: {alphabet.refusal(symbol)}"
    return None


def _no_meaning(frame: Framing, told: Told) -> str:
    found = meanings.tally(frame)
    symbols = [symbol for symbol in found if symbol not in CLUES]
    place = frame.rows[0].place()
    if told.alphabets and (refusal := _unknown_symbol(frame, told.alphabets)):
        return refusal
    if not symbols:
        return f"{place}: {MASK_OR_POSITION if found.keys() <= set('01') else ONLY_NUMBERS}"
    if len(symbols) > meanings.MOST_FREE:
        return f"{place}: the grid has {len(symbols)} symbols beside numbers: {_REMEDY}"
    wanted = told.kind or "board or position"
    return f"{place}: no meaning of {listed(list(map(_name, symbols)))} makes this a {wanted}"
