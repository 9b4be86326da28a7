"""Types real positions in random alphabets and frames, and judges how each is read."""

import random
from collections.abc import Callable
from functools import lru_cache
from string import ascii_uppercase
from typing import NamedTuple

import numpy as np

from deminer import EXPLODED, FLAG, HIDDEN, Board, InvalidInput, Level, Position
from deminer._io.formats import loads
from deminer._text.rules import around, fits
from deminer.game import Game

STANDARD = [Level.parse(name) for name in ("beginner", "intermediate", "expert")]

# Several symbols stand in two or three of these lists, and some are in no table of the reader's.
COVERED = [*"?#.-_xXHoU*~■□█░⬜🟦·+=%§", " ", "-1", "9", "10"]
BLANK = [*"0000.-_/oB□⬜⬛·~¤", " ", " ", "-1"]
FLAGS = [*"FfP!*xXM#@^&🚩⚑💣", "-2", "9", "11"]
RELEASED = ("text", "mine", "minesweepr", "tatham", "leetcode", "uva", "exercism")
TYPINGS = 2  # of each position
CROPS = 40  # of each position

Table = list[list[str]]


class Typed(NamedTuple):
    text: str
    position: Position
    is_standard: bool


@lru_cache(maxsize=1)
def play(seed: int) -> Position:
    """A game at a random moment, with none, some or all of the mines beside numbers flagged."""
    rng = random.Random(f"game {seed}")
    if seed % 3 == 0:
        level = rng.choice(STANDARD)
    else:
        width, height = (rng.randint(3, rng.choice([5, 10, 20])) for _ in range(2))
        level = Level(width, height, max(1, round(width * height * rng.uniform(0.08, 0.25))))
    while True:
        game = Game(level, seed=rng.getrandbits(40))
        game.reveal(rng.randrange(level.height), rng.randrange(level.width))
        mask = game.board.mask
        if not game.over:
            break
    cells = game.cells.copy()
    for _ in range(rng.randrange(1 + level.width + level.height) // 2):
        safe = (cells == HIDDEN) & ~mask
        near = safe & (around(cells >= 0) > 0)
        choices = np.argwhere(near if near.any() and rng.random() < 0.9 else safe).tolist()
        for row, col in rng.sample(choices, 1 + len(choices) // 4):
            if not game.over and game.cells[row, col] == HIDDEN:
                game.reveal(row, col)
        if game.over:
            break
        cells = game.cells.copy()
    share = rng.choice([0, 0, 0.5, 1])
    frontier = (cells == HIDDEN) & (around(cells > 0) > 0)
    for cell in map(tuple, np.argwhere(frontier)):
        if rng.random() < (share if mask[cell] else share / 100):
            cells[cell] = FLAG
    return Position(cells, level.mines)


def spell(rng: random.Random, position: Position) -> Table:
    while True:
        covered, blank, flag = map(rng.choice, (COVERED, BLANK, FLAGS))
        if len({covered.lower(), blank.lower(), flag.lower()}) == 3:
            break
    keycap = "\ufe0f\u20e3" * (not covered.isascii() and rng.random() < 0.3)
    symbols = {HIDDEN: covered, FLAG: flag, 0: blank} | {n: f"{n}{keycap}" for n in range(1, 9)}
    return [[symbols[value] for value in row] for row in position.cells.tolist()]


def labels(rng: random.Random, count: int) -> list[str]:
    if count <= 26 and rng.random() < 0.3:
        names = rng.choice([str.upper, str.lower])(ascii_uppercase[:count])
    else:
        start = rng.randrange(2)
        names = map(str, range(start, start + count))
    return list(names)[:: -1 if rng.random() < 0.15 else 1]


def labelled(rng: random.Random, table: Table) -> Table:
    """The table with labels on a random choice of its sides."""
    top, left, bottom, right = rng.choice(
        [(0, 0, 0, 0)] * 5
        + [(1, 1, 0, 0)] * 4
        + [(1, 0, 0, 0), (0, 1, 0, 0), (0, 0, 1, 0), (0, 0, 0, 1), (0, 1, 1, 0), (1, 1, 1, 1)]
    )
    ruler = [""] * left + labels(rng, len(table[0])) + [""] * right
    names = labels(rng, len(table))
    rows = [[name] * left + row + [name] * right for name, row in zip(names, table, strict=True)]
    return [ruler] * top + rows + [ruler] * bottom


def padded(table: Table) -> Table:
    def length(cell: str) -> int:
        return len(cell.replace("\ufe0f\u20e3", ""))

    width = max(length(cell) for row in table for cell in row)
    return [[" " * (width - length(cell)) + cell for cell in row] for row in table]


def packed(rng: random.Random, table: Table) -> list[str]:
    if any(cell in ("-1", "-2", "10", "11") for row in table for cell in row):
        return spaced(rng, table)
    rows = list(map("".join, table))
    style = rng.randrange(4)
    if style == 0:
        edge = "+" + "-" * len(table[0]) + "+"
        return [edge, *(f"|{row}|" for row in rows), edge]
    if style == 1:
        ruler = "".join(str(col % 10) for col in range(len(table[0])))
        return [f"   {ruler}", *(f"{index:2} {row}" for index, row in enumerate(rows))]
    return rows


def spaced(rng: random.Random, table: Table) -> list[str]:
    gap = rng.choice([" ", " ", "  "])
    return [gap.join(row) for row in padded(labelled(rng, table))]


def spreadsheet(rng: random.Random, table: Table) -> list[str]:
    separator = rng.choice([",", ";", "\t", ", "])
    return [separator.join(cell.strip() for cell in row) for row in labelled(rng, table)]


def ruled(rng: random.Random, table: Table) -> list[str]:
    bar, line, cross = rng.choice(["|-+", "│─┼", "║═╬"])
    table = padded(labelled(rng, table))
    rule = cross + cross.join([line * (len(table[0][0]) + 2)] * len(table[0])) + cross
    rows = [f"{bar} " + f" {bar} ".join(row) + f" {bar}" for row in table]
    return [rule, *(piece for row in rows for piece in (row, rule))]


def markdown(rng: random.Random, table: Table) -> list[str]:
    head, *rows = ["| " + " | ".join(row) + " |" for row in labelled(rng, table)]
    return [head, "|" + rng.choice(["---|", ":-:|", " --- |"]) * (head.count("|") - 1), *rows]


def array(rng: random.Random, table: Table) -> list[str]:
    is_numeric = all(cell.lstrip("-").isdigit() for row in table for cell in row)
    quote = "" if is_numeric else rng.choice(["'", '"', ""])
    table = [[f"{quote}{cell}{quote}" for cell in row] for row in table]
    if (is_numeric or quote) and rng.random() < 0.3:  # as NumPy prints
        return ["[" + "\n ".join(f"[{' '.join(row)}]" for row in padded(table)) + "]"]
    opening, closing = rng.choice(["[]", "[]", "{}"])
    rows = [opening + ", ".join(row) + closing for row in table]
    if opening == "[" and rng.random() < 0.2:  # a row at a time
        return rows
    name = rng.choice(["", "", "board = "])
    return [name + opening + rng.choice([", ", ",\n "]).join(rows) + closing]


FRAMES: list[Callable[[random.Random, Table], list[str]]] = [
    packed,
    spaced,
    spaced,
    spreadsheet,
    ruled,
    markdown,
    array,
]


def type_one(seed: int) -> Typed:
    """One text. A third are of the standard levels, and the rest of any size from 3x3 up."""
    rng, position = random.Random(seed), play(seed // TYPINGS)
    level = position.level
    lines = rng.choice(FRAMES)(rng, spell(rng, position))
    size = rng.choice([f"{level.width}x{level.height}", f"{level.height} {level.width}"])
    above = rng.choice([[]] * 8 + [["Where do I click now?"], ["```"], [size], [f"{level.mines}"]])
    below = above if above == ["```"] else rng.choice([[]] * 8 + [["", "Thanks in advance"]])
    return Typed("\n".join([*above, *lines, *below]), position, level in STANDARD)


def type_crop(seed: int) -> Typed:
    """A piece of a game, 3 to 7 cells a side, in everyday symbols and with nothing round it."""
    rng, cells = random.Random(seed), play(seed // CROPS * 3).cells
    while True:
        height, width = rng.randint(3, 7), rng.randint(3, 7)
        top, left = rng.randint(0, len(cells) - height), rng.randint(0, len(cells[0]) - width)
        crop = cells[top : top + height, left : left + width]
        covered, blank, flag = map(rng.choice, ("???##.-_xX■", "000..-_", "FFxX*!"))
        if crop.max() > 0 and crop.min() < 0 and len({covered.lower(), blank, flag.lower()}) == 3:
            break
    symbols, gap = {HIDDEN: covered, FLAG: flag, 0: blank}, rng.choice(["", " ", " ", ","])
    rows = (gap.join(symbols.get(value, str(value)) for value in row) for row in crop.tolist())
    return Typed("\n".join(rows), Position(crop, None), False)


def judge(typed: Typed, has_total: bool = True) -> str:
    """One of "right", "refused", "misread" and "released", which is another format's sound text."""
    mines = typed.position.mines if has_total else "unknown"
    try:
        found = loads(typed.text, kind="position", mines=mines)
    except InvalidInput:
        return "refused"
    assert isinstance(found, Position)
    if (found.cells == EXPLODED).any():  # None of these games is lost.
        return "misread"
    # Flags may differ.
    if np.array_equal(np.maximum(found.cells, HIDDEN), np.maximum(typed.position.cells, HIDDEN)):
        return "right"
    return "released" if is_released(typed.text, found) else "misread"


def is_released(text: str, found: Position) -> bool:
    """Whether the reading is sound, and some format's own reader gives it."""
    if not fits(found.cells, found.mines):
        return False
    for format in RELEASED:
        try:
            other = loads(text, format=format, mines=found.mines or "unknown")
        except InvalidInput:
            continue
        cells = (
            np.where(other.mask, HIDDEN, other.numbers.astype(np.int8))
            if isinstance(other, Board)
            else other.cells
        )
        if np.array_equal(np.maximum(cells, HIDDEN), np.maximum(found.cells, HIDDEN)):
            return True
    return False
