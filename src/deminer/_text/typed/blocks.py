"""Finds the lines of a text that may be a grid, and the count of mines that the rest states."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, takewhile
from string import ascii_uppercase
from typing import Final, NamedTuple

from deminer._text.lines import Excerpt, Text
from deminer._text.typed.labels import as_ruler, counts
from deminer._text.typed.parts import MineCount, TextLine
from deminer._text.typed.vocabulary import is_cell_word

_BOX: Final = str.maketrans(
    {
        **dict.fromkeys(map(chr, range(0x2500, 0x2580)), "┼"),
        **dict.fromkeys("│┃║┆┇┊┋╎╏¦", "|"),
        **dict.fromkeys("─━═┄┅┈┉╌╍‾¯", "─"),
        **dict.fromkeys(map(chr, range(0x239B, 0x23A7)), "|"),  # a matrix's tall brackets
        **{chr(0x1F1E6 + index): letter for index, letter in enumerate(ascii_uppercase)},  # emoji
        "\u2014": "-",
        "\u20e3": "",  # makes a keycap of the digit before it
    }
)
_COLOUR: Final = re.compile(r"\x1b\[[0-9;]*+m")
_SHORT_CODE: Final = re.compile(r":[a-z][a-z_]*+:")
_MARKUP: Final = re.compile(
    r"(?m)\[/?(?i:code|quote|font|size|color|spoiler)(?:=[^\]\n]{0,80}+)?\]"
    r"|</?(?:pre|code)>|<br ?/?>|\\hline|\\\\ *+(?=\\hline|$)|\"{3}\\?|'{3}\\?"
    r"|^[ \t>]*+(?:`{3,}+[a-z]*+|~{3,}+(?=[a-z]*t)[a-z]{3,}+)[ \t]*+$"
    r"|\\(?:begin|end)\{\w++\}(?:\{[|clr ]*+\})?"
    r"|^(?:\[[0-9]{1,2}:[0-9:]{2,5}\] )?<\w{2,}+> |^(?:INFO|DEBUG):[\w.]++:"  # chats and logs
)
_PREFIX: Final = re.compile(r".{0,80}(?::|\bINFO|\bDEBUG) ")
_BOXED: Final = re.compile(r"\[([^\s\d]| ?)\]")
_SCALAR: Final = re.compile(r"np\.\w++\(([^()]*+)\)")
_ESCAPED: Final = re.compile(r"""(["'])((?:[^"'\\\n]*+\\(?:r\\)?n)++[^"'\\\n]++(?:\\n)?)\1""")

_QUOTED: Final = r""""[^"\n]*+"|'[^'\n]*+'"""
_INNER: Final = r"[\[{(][^\[\]{}()]*+[\]})]"
_LISTS: Final = re.compile(rf"[\[{{(](?:[\s,]*+(?:vec!)?{_INNER})++[\s,]*+[\]}})]")
_AFTER_A_LIST: Final = re.compile(r"(?m)(?<=[\]})]),? *+(?:#|//)[^\n\[\]]{0,200}+$")
_STRINGS: Final = re.compile(rf"[\[{{(](?:[\s,]*+(?:{_QUOTED})){{2,}}+[\s,]*+[\]}})]")

_LETTERS: Final = re.compile(r"[^\W\d_]{2,}+")
_COMMENT: Final = re.compile(r"[ >]*+(?:##? (?!\S \S )|// ?[^\W\d])")
_REMARK: Final = re.compile(r" ++(?:<[-=]++ ?(?:[^\W\d]|$)|←|// [^\W\d]{2})")
_NEVER_A_ROW: Final = re.compile(
    r"[\s>]*+(?:(?:19|20)\d\d-\d\d-\d\d|>>>|(?:[A-Za-z_]{2,}+|n) =(?: \d++)?\s*+$"
    r"|(?:In|Out) ?\[\d|[\[\]{}()]{1,2}+;?\s*+$|[^\s\d]{1,2} ?= ?[A-Za-z]{4,}+\s*+$)"
)
_NUMBERED_TITLE: Final = re.compile(r"[A-Za-z ]{3,}+(?<= )#[0-9]++\s*+")  # such as "Puzzle #12"
_SENTENCE: Final = re.compile(r"(?:#++ )?[\w ,.:'-]*+[?!]?")
_WORD: Final = re.compile(r"""[^ \t,;|"'\[\]]++""")

_LEVEL: Final = re.compile(r"(?<![0-9])([0-9]{1,6})[x×]([0-9]{1,6})[/x×]([0-9]{1,9})\b")
_COUNT: Final = re.compile(
    r"[\W_]*+(?:(?P<before>(?:total |number of |remaining )*+(?:mines?|bombs?)[a-z _]{0,12}+)"
    r"[\s:=,;]*+(?P<late>[0-9]{1,9})(?:\. |[\W_]*+$)"
    r"|(?P<early>[0-9]{1,9}) (?:mines?|bombs?)(?P<after> (?:in )?total| left| remain\w*+)?\W*+$)",
    re.IGNORECASE,
)


class LineBlock(NamedTuple):
    """Neighbouring lines that may be a grid, and the lines of words just above and below."""

    rows: list[TextLine]
    beside: Sequence[TextLine] = ()


def plain_lines(text: Text) -> list[TextLine]:
    """The lines, less colours and markup, with one character for each emoji and ruled line."""
    plain = _COLOUR.sub("", text.as_typed).replace("&nbsp;", " ")
    if _SHORT_CODE.search(plain):
        from rich.emoji import Emoji

        plain = Emoji.replace(plain).replace("\ufe0f", "")
    if not plain.isascii():
        digits = {ord(c): str(unicodedata.digit(c)) for c in set(plain) if c.isdigit()}
        plain = plain.translate(_BOX | digits)
    plain = _unboxed(_SCALAR.sub(r"\1", _MARKUP.sub("", plain)))
    rows = [TextLine(number, 0, _unfenced(line)) for number, line in enumerate(plain.split("\n"))]
    return list(_without_prefixes(rows))


def without_captions(text: Text, symbols: set[str]) -> Text | None:
    """The text less its first and last lines of words, unless one may be a row or a count."""
    lines = [TextLine(number, 0, line) for number, line in enumerate(text.as_typed.split("\n"))]

    def is_caption(line: TextLine) -> bool:
        if _SENTENCE.fullmatch(line.text):
            return not line.text or _is_prose(line, Counter())
        return _MARKUP.fullmatch(line.text) is not None

    above = list(takewhile(is_caption, lines))
    below = list(takewhile(is_caption, reversed(lines[len(above) :])))
    rows = lines[len(above) : len(lines) - len(below)]
    captions = [line for line in above + below if line.text]
    if not captions or not rows or not rows[0].text.strip():
        return None
    width = len(Excerpt(0, rows[0].text).cells)
    for line in captions:
        is_of_grid = may_be_row(line, symbols, width) or _row_after_words(line, rows)
        if is_of_grid or count_in(line.text) or is_underlined(line, rows[0]):
            return None
    return Text("\n".join(row.text for row in rows))


def escaped_texts(text: Text) -> list[str]:
    """The quoted strings with `\\n` between their lines, as in JSON or a `repr`."""
    if "\\n" not in text.as_typed:
        return []
    return [re.sub(r"(?:\\r)?\\n", "\n", match[2]) for match in _ESCAPED.finditer(text.as_typed)]


def find_blocks(lines: list[TextLine]) -> list[LineBlock]:
    if arrays := list(_arrays(lines)):
        return arrays
    lines = [_without_remark(row) for row in lines]
    letters = Counter(letter for row in lines for letter in set(row.text) if letter.isalpha())
    kinds = [(_is_prose(row, letters), row) for row in lines]
    kinds = [(prose, row) for prose, row in kinds if not (prose and _COMMENT.match(row.text))]
    runs = [(prose, [row for _, row in run]) for prose, run in groupby(kinds, lambda kind: kind[0])]
    blocks = []
    for index, (is_prose, rows) in enumerate(runs):
        if not is_prose and any(row.text.strip(" \t>-=_─┼") for row in rows):
            above = runs[index - 1][1][-1:] if index else []
            below = runs[index + 1][1][:1] if index + 1 < len(runs) else []
            if above and (first := _row_after_words(above[0], rows)):
                above, rows = [], [first, *rows]
            blocks.append(_less_titles(LineBlock(_unquoted(rows), above + below)))
    if not blocks and len(runs) == 1 and not runs[0][0]:
        return [LineBlock(runs[0][1])]
    return blocks


def stated_count(lines: Sequence[TextLine]) -> MineCount | None:
    """The count on a line of its own, or in a level such as 9x9/10. A sentence may mean another."""
    found = {count for row in lines if (count := count_in(row.text))}
    totals = {count for count in found if not count.may_be_left}
    return next(iter(totals or found)) if len(totals or found) == 1 else None


def count_in(line: str) -> MineCount | None:
    if level := _LEVEL.search(line):
        return MineCount(int(level[3]), shape=(int(level[2]), int(level[1])))
    if (match := _COUNT.match(line)) is None:
        return None
    number, words = int(match["late"] or match["early"]), match[0].lower()
    if "left" in words or "remain" in words:
        return MineCount(number, may_be_total=False, may_be_left=True)
    if re.search("flag|found|marked|hit", words):
        return None
    return MineCount(number, may_be_left=bool(match["late"]) and "total" not in words)


def may_be_row(line: TextLine, symbols: set[str], width: int) -> bool:
    """Whether a line with words in it is more like a mistyped row than like prose."""
    if count_in(line.text) or _NEVER_A_ROW.match(line.text) or _NUMBERED_TITLE.fullmatch(line.text):
        return False
    for cells in map(line.text.split, "\t,;"):  # Most of a spreadsheet's row may be empty.
        if len(cells) == width > 2 and any(cell and cell in symbols for cell in cells):
            return True
    words = _WORD.findall(line.text)
    if sum(word in symbols for word in words) >= max(2, width - 1, len(words) / 2):
        return True
    for word in re.findall(r"""[^\s"'`\\=:(),]++""", line.text):  # as in a line of code
        if len(word) == width > 2 and set(word) <= symbols and not word.isdigit():
            return True
    known = "".join("+" if character in symbols else "-" for character in "".join(words))
    head, tail = len(known) - len(known.lstrip("+")), len(known) - len(known.rstrip("+"))
    if not head and words and words[-1].isdigit() and len(words) > 1:
        return False  # such as "Game 12"
    return head + tail >= max(3, width - 1) or (
        len(known) == width and 2 * known.count("+") >= width
    )


def is_underlined(title: TextLine, below: TextLine) -> bool:
    underlines = {mark * len(title.text.strip()) for mark in "-=~"}
    is_next = below.line == title.line + 1
    return is_next and below.text.strip() in underlines and not count_in(title.text)


def _unboxed(text: str) -> str:
    """The text with a symbol for each `[ ]` or `[#]`, where the numbers stand in no brackets."""
    if re.search(r"[\[,] *+[0-9\[]", text) or not re.search("[1-8]", text):
        return text
    return _BOXED.sub(lambda box: f" {box[1].strip() or '□'} ", text)


def _without_prefixes(lines: list[TextLine]) -> Iterator[TextLine]:
    """The lines less the time, name or level that a chat or a log puts before each row."""

    def wording(row: TextLine) -> str:
        prefix = _PREFIX.match(row.text)
        words = _words_in(prefix[0]) if prefix else []
        return "" if words in (["Row"], ["row"]) else " ".join(words)

    for words, run in groupby(lines, wording):
        rows = list(run)
        rests = [row.part(prefix.end()) for row in rows if (prefix := _PREFIX.match(row.text))]
        grid_lines = sum(len(row.text) > 2 and not _words_in(row.text) for row in rests)
        yield from rests if words and grid_lines > 2 else rows


def _unfenced(line: str) -> str:
    """What a line holds of a code block that, as in a chat, opens or closes within it."""
    if "```" not in line:
        return line
    pieces = [piece for piece in line.split("```") if piece.strip() and not _words_in(piece)]
    return pieces[0] if len(pieces) == 1 else line


def _words_in(text: str) -> list[str]:
    return [word for word in _LETTERS.findall(text) if len(set(word.lower())) > 1]


def _row_after_words(line: TextLine, rows: list[TextLine]) -> TextLine | None:
    """The first row, where it follows a colon on the line above the others."""
    _, colon, cells = line.text.rpartition(": ")
    is_like_the_next = len(cells) == len(rows[0].text) and cells.count(" ") == rows[0].text.count(
        " "
    )
    is_number = cells.replace(".", "", 1).replace(" ", "").isdigit()  # such as "Time: 012"
    if colon and is_like_the_next and not is_number and len(cells) > 2:
        known = set("012345678").union(*(row.text for row in rows))
        return TextLine(line.line, 0, cells) if set(cells) <= known else None
    return None


def _arrays(lines: list[TextLine]) -> Iterator[LineBlock]:
    """Lists of lists or of strings. Each row is written out again between bars."""
    text = _AFTER_A_LIST.sub("", "\n".join(row.text for row in lines))
    line = done = 0
    for pattern, row_pattern in ((_LISTS, _INNER), (_STRINGS, _QUOTED)):
        for array in pattern.finditer(text):
            rows = []
            found = list(re.compile(row_pattern).finditer(text, array.start() + 1, array.end() - 1))
            is_spaced = all(len(row[0]) > 6 and row[0][2:-1:2].isspace() for row in found)
            for row in found:
                line, done = line + text.count("\n", done, row.start()), row.start()
                inside = row[0][1:-1]
                if pattern is _LISTS:
                    inside = "\t".join(_items(inside))
                elif not is_spaced:
                    inside = "\t".join(inside)
                rows.append(TextLine(line, 0, f"|{inside}|"))
            if "\t" in rows[0].text or (is_spaced and pattern is _STRINGS):
                yield LineBlock(rows)
        if done:
            return


def _items(inside: str) -> list[str]:
    if "," in inside:
        *items, last = map(str.strip, inside.split(","))
        is_spare = not last and any(re.fullmatch(_QUOTED, item) for item in items)
        return items if is_spare else [*items, last]
    return re.findall(rf"{_QUOTED}|\S++", inside)


def _without_remark(row: TextLine) -> TextLine:
    remark = re.search("<[-=]|←|// ", row.text) and _REMARK.search(row.text.replace("  ", "\0 "))
    return row.part(0, len(row.text[: remark.start()].rstrip())) if remark else row


def _is_prose(row: TextLine, lines_with: Counter[str]) -> bool:
    """Whether the line has words. A row has few kinds of letter, and other rows have them too."""
    if _NEVER_A_ROW.match(row.text):
        return True
    text = re.sub(r"(?i)^\W*+row ?[0-9]", "", row.text, count=1)
    words = _words_in(text)
    if words and count_in(row.text):
        return True
    words = [word for word in words if not is_cell_word(word) and not counts(word)]
    if not words or ((ruler := as_ruler(row)) and len(ruler.labels) > 3):
        return False
    if any(len(set(word.lower())) > 3 for word in words):
        return True
    letters = set("".join(words))
    strangers = sum(lines_with[letter] == 1 for letter in letters)
    return len(letters) > 4 or strangers > 2 or (text.rstrip().endswith(":") and len(letters) > 1)


def _less_titles(block: LineBlock) -> LineBlock:
    """The block less a line at either end that is too short for `_is_prose`, such as "Q1"."""
    for end in (0, -1):
        filled = [row for row in block.rows if row.text.strip()]
        edge, others = filled[end:][:1], filled[1:] if end == 0 else filled[:-1]
        if len(others) < 2 or as_ruler(edge[0]) or len(edge[0].text) == len(others[end].text):
            continue
        known = set().union(*(row.text for row in others))
        words = [
            word for word in _WORD.findall(edge[0].text) if len(word) > 1 and not is_cell_word(word)
        ]
        strange = {letter for letter in "".join(words) if letter.isalpha()} - known
        is_odd = len(strange) > 1 or not all(map(is_cell_word, strange))
        is_regular = len({len(row.text) for row in others[1:-1] or others}) == 1
        if len(strange) > 2 or (is_odd and is_regular):
            index = block.rows.index(edge[0])
            rows = block.rows[index + 1 :] if end == 0 else block.rows[:index]
            block = LineBlock(rows, [*block.beside, *edge])
    return block


def _unquoted(rows: list[TextLine]) -> list[TextLine]:
    """The rows less a mark that begins them all, as in a reply, a comment or a Python session."""
    for mark in (r" *+>(?: ?>)*+", r" *+// ", r"\.\.\. "):
        found = [re.match(mark, row.text) for row in rows]
        filled = [bool(match) for match, row in zip(found, rows, strict=True) if row.text.strip()]
        if len(filled) > 1 and all(filled) and (mark[0] == " " or rows[0].line):
            return [row.part(m.end()) if m else row for row, m in zip(rows, found, strict=True)]
    return rows
