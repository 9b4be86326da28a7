"""Tells a file's format from its content."""

import re
from collections import Counter
from typing import Final

from deminer._io.formats import (
    _lists,
    discord,
    exercism,
    jsminesweeper,
    kattis,
    leetcode,
    mbf,
    mbf_hex,
    mine,
    minesweepr,
    npy,
    npz,
    pttacg,
    replay,
    screenshot,
    tatham,
    uva,
)
from deminer._io.formats._source import Source
from deminer._text import form, typed
from deminer._text import rows as text_rows
from deminer._text.lines import Text
from deminer.errors import InvalidInput

# An old MVF replay starts as an MBF board does, but only a board has MBF's exact length.
_BINARY: Final = {
    "npy": npy.recognises,
    "npz": npz.recognises,
    "mbf": mbf.recognises,
    "screenshot": screenshot.recognises,
}
# Texts with marks of their own, those with the surest marks first.
_MARKED: Final = {
    "jsminesweeper": jsminesweeper.recognises,
    "pttacg": pttacg.recognises,
    "discord": discord.recognises,
    "minesweepr": minesweepr.recognises,
    "leetcode": leetcode.recognises,
    "text": lambda source: re.search(_lists.OPENING, source.head) is not None,
    "tatham": tatham.recognises,
    "exercism": exercism.recognises,
    "uva": uva.recognises,
    "kattis": kattis.recognises,
    "mbf-hex": mbf_hex.recognises,
}
# Plain grids, which differ only in their symbols. Of two that fit, the earlier is taken.
_PLAIN: Final = (
    ("text", form.BOARD),
    ("text", form.POSITION),
    ("uva", uva.ALPHABET),
    ("mine", mine.ALPHABET),
    ("minesweepr", minesweepr.ALPHABET),
    ("tatham", tatham.ALPHABET),
    ("leetcode", leetcode.ALPHABET),
)
_SYMBOLS: Final = "".join(sorted({s for _, alphabet in _PLAIN for s in alphabet.symbols.lower()}))
_ANY: Final = text_rows.Alphabet(_SYMBOLS, bytes(len(_SYMBOLS)))
_GRID_LIKE: Final = r"(?m)[.*?0-8][ \t,;]?[.*?]|^[ \t]*+[0-8][ \t,;]?[0-8]"
# Links, spoilers, JSON keys and UVa's titles, which no typed grid has.
_SURE_MARK: Final = (
    r"""(?i)\b(?:analysis|b|board)=\w|\|\| *+(?::\w|.\u20e3)|field *+# *+[0-9]"""
    r"""|["'](?:total_mines|cases|minefield|garden)["']"""
)
_NEITHER_NUMBERS_NOR_WORDS: Final = r"""(?im)^(?!.*[a-z]{3}).*[^\s0-9a-fx,;|"'\x1a]"""
# What a row of clues can pass for: Kattis's header with no mines, and hexadecimal with no gaps.
_BY_CHANCE: Final = {
    "kattis": r"(?m)^\W*+[0-9]++[ \t,;|]++[0-9]++[ \t,;|]++0\W*$",
    "mbf-hex": r"(?m)^\W*+[0-9]{3}",
}
# Each mark has one of these characters, which are far quicker to look for.
_TRACES: Final = {
    "jsminesweeper": "=",
    "pttacg": "=",
    "discord": ":\u20e3\U0001f4a3\U0001f4a5",
    "minesweepr": "\"'",
    "leetcode": "[",
    "text": "[",
    "tatham": ":%#nN",
    "exercism": "[:",
}
_CHOOSE: Final = "choose with --from (format= in Python)"


def certain_format(source: Source) -> str | None:
    """The format of a file that can be in no other: a binary one, or deminer's own text."""
    for name, recognises in _BINARY.items():
        if recognises(source):
            return name
    if recorded := replay.binary_format(source) or replay.text_format(source):
        return recorded
    if re.search("[\0-\x08\x0e-\x1a]", source.head):
        try:
            next(mbf.read(source))
        except InvalidInput as error:
            raise InvalidInput(
                f"this is neither text, a picture, a replay, NumPy's arrays nor MBF: {error}"
            ) from None
    if typed.is_clean(source.text):
        return "text"
    is_sure = any(trace in source.head for trace in "=|#:") and re.search(_SURE_MARK, source.head)
    if is_sure or form.has_own_header(source.text):
        return likely_format(source)
    return None


def is_marked(source: Source, name: str, height: int) -> bool:
    """Whether a text that reads as a format does so by its marks, and not just as a bare grid."""
    if name == "leetcode":  # Lists in other alphabets have an X or an M too.
        if source.head.count("X") > 1 and "M" not in source.head:
            return False
        return (
            re.search(r"""["'\[ ,][EB]["'\], ]""", source.head) is not None and "[" in source.head
        )
    if name == "mine":  # Its reader takes whatever follows the announced rows for a note.
        has_header = re.search(r"[0-9]x[0-9]++x[0-9]", source.head) is not None
        is_all = len(source.text.whole.split()) == height + 1
        return has_header and (is_all or re.search(r"\n[0-8FMm?]*+[Hh]", source.head) is not None)
    if name == "discord":  # Its reader takes a row of other emoji for prose.
        lines = re.sub(r":\w++:", "0", source.text.whole).split("\n")
        return height == sum(
            bool(line.strip()) and not re.search("[a-z]{3}", line) for line in lines
        )
    if name in _BY_CHANCE and re.search(_BY_CHANCE[name], source.head):
        return not re.search(_NEITHER_NUMBERS_NOR_WORDS, source.head) and _has_mark(source, name)
    return name != "text" and name in _MARKED and _has_mark(source, name)


def likely_format(source: Source) -> str:
    header = text_rows.first_header(source.text)
    symbols = _count_symbols(source.text, header) if header else Counter()
    if not symbols:
        for name in _MARKED:
            if _has_mark(source, name):
                return name
    if header is None:
        text_rows.check_bare_size(source.text)
    return _by_symbols(source, header, symbols or _count_symbols(source.text, header))


def is_link(source: Source) -> bool:
    """Whether a word that names no file is meant as a link or a game ID."""
    return any(_MARKED[name](source) for name in ("jsminesweeper", "pttacg", "tatham"))


def _has_mark(source: Source, name: str) -> bool:
    if name not in source.marks:
        is_possible = name not in _TRACES or any(trace in source.head for trace in _TRACES[name])
        source.marks[name] = is_possible and _MARKED[name](source)
    return source.marks[name]


def _count_symbols(text: Text, header: text_rows.Header | None) -> Counter[str]:
    """How often each symbol occurs, in lower case, in the lines that could be the first grid."""
    lines = text_rows.rows_under(text, header) if header else text.lines()
    rows = bytearray()
    for line in filter(_ANY.spells, lines):
        rows += line.text.lower().encode()
    if b"0" in rows or b"." in rows:  # Then a dash is no zero, but part of a ruled line.
        rows = rows.replace(b"-", b"")
    return Counter({chr(code): rows.count(code) for code in _SYMBOLS.encode() if code in rows})


def _by_symbols(source: Source, header: text_rows.Header | None, symbols: Counter[str]) -> str:
    def strangers(alphabet: text_rows.Alphabet) -> int:
        return sum(count for symbol, count in symbols.items() if alphabet.stranger.match(symbol))

    if header is None and set(symbols) <= set("*12345678") and _has_blank_cells(source):
        return "exercism"
    if header is None and not symbols and not re.search(_GRID_LIKE, source.head):
        if line := source.text.next_line(0):
            raise source.text.error(line.start, "no board, position, link or game ID was found")
        raise InvalidInput("the grid has no cells")
    if (
        header
        and header.mines is not None
        and "/" not in header.line.text
        and not strangers(mine.ALPHABET)
    ):
        return "mine"
    name = min(_PLAIN, key=lambda entry: strangers(entry[1]))[0]
    if name == "uva" and strangers(uva.ALPHABET) and not symbols["*"]:
        return "text"  # Nothing fits, and this reader's error says which symbols to use.
    if name == "minesweepr" and not any(symbols[digit] for digit in "12345678"):
        raise InvalidInput(
            "x may be a mine or, as in minesweepr, a covered cell: write * for a mine, or "
            + _CHOOSE
        )
    if name == "text" and symbols["x"] and not symbols["?"] and not strangers(form.POSITION):
        if header is None and not symbols["f"]:
            return "minesweepr"
        if header is None or header.mines is None or symbols["x"] > header.mines:
            raise InvalidInput(
                "X is an exploded mine in text but a covered cell in minesweepr: "
                f"write ? for a covered cell, or {_CHOOSE}"
            )
    return name


def _has_blank_cells(source: Source) -> bool:
    """Whether spaces are cells, as in Exercism's rows, and not indentation or separators."""
    rows = re.findall(r"^[ *1-8]++$", source.head, re.MULTILINE)
    if not any(" " in row for row in rows):
        return False
    if not any(digit in row for row in rows for digit in "12345678"):
        return True
    return "*" in source.head and not all(re.fullmatch(r" *+\S(?: ++\S)++ *+", row) for row in rows)
