"""Row and column labels: numbers or letters that count up or down."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Final, NamedTuple

from deminer._text.typed.parts import TextLine

_RULER_LABEL: Final = re.compile(r"(?:(?i:col ?|[cvx]))?([0-9]++)|([A-Za-z]++)")
_BETWEEN_LABELS: Final = re.compile(r"""[\s|,;:&"'`\[\]()*_.─┼-]*+""")
_FIELD_END: Final = re.compile(r"[|,;\t]")
_MOST_CORNER: Final = 12  # characters, such as "x\\y" or "Unnamed: 0"
_LABEL: Final = "([0-9]{1,6}+|[A-Za-z]{1,2}+)"
# A label that stands apart from its row's cells, and one that touches them.
_LEFT: Final = (
    re.compile(
        rf"""[ |\[("'*]*?(?i:row ?|r(?=\d)|[yri]=)?{_LABEL}"""
        r"""(?:(?:\.0|E\+00)(?=[,;\t])|,?\]|["')]|\*\*)?:?"""
    ),
    re.compile(r" *+([0-9A-Za-z])"),
)
# These are matched against a reversed row.
_RIGHT: Final = (re.compile(rf"""[ |\])"']*+{_LABEL}["'(]?"""), _LEFT[1])
_GAP: Final = re.compile(r" *+([|,;&\t])|(\.)(?= |$)")


class Ruler(NamedTuple):
    """A line of column labels."""

    labels: list[str]
    columns: list[int]  # where each label ends
    has_corner: bool
    text: str


class Labelled(NamedTuple):
    """Rows from which one side's labels were taken."""

    rows: list[TextLine]
    labels: list[str]
    is_walled: bool  # a separator stood between the labels and the cells


def counts(labels: Sequence[str]) -> bool:
    pairs = list(pairwise(labels))
    return bool(pairs) and (
        all(_follows(*pair) for pair in pairs) or all(_follows(b, a) for a, b in pairs)
    )


def starts_as_usual(labels: Sequence[str]) -> bool:
    return any(end.lstrip("0") in ("", "1", "a", "A") for end in (labels[0], labels[-1]))


def as_ruler(row: TextLine) -> Ruler | None:
    found = [(match[1] or match[2], match) for match in _RULER_LABEL.finditer(row.text)]
    for skipped in range(min(3, len(found))):
        words = found[skipped:]
        start = words[0][1].start()
        labels = [label for label, _ in words]
        ends = [row.column + match.end() - 1 for _, match in words]
        if len(words) == 1:  # Each character is a label.
            labels = list(words[0][1][0])
            ends = [row.column + start + index for index in range(len(labels))]
        corner = row.text[:start].strip(" \t|,;")
        if (
            counts(labels)
            and len(corner) <= _MOST_CORNER
            and (len(labels) > 2 or not skipped)
            and _BETWEEN_LABELS.fullmatch(_RULER_LABEL.sub("", row.text[start:]))
        ):
            return Ruler(labels, ends, not _BETWEEN_LABELS.fullmatch(corner), row.text)
    return None


def is_tens_of(row: TextLine, ruler: Ruler) -> bool:
    """Whether the row holds the tens of labels whose units are in the ruler."""
    wraps = [index + 1 for index, pair in enumerate(pairwise(ruler.labels)) if pair == ("9", "0")]
    if not wraps:
        return False
    tens = [str((index - wraps[0] + 10) // 10 % 10) for index in range(len(ruler.labels))]
    written = {row.column + match.start(): match[0] for match in re.finditer(r"[^\s|]", row.text)}
    expected = dict(zip(ruler.columns, tens, strict=True))
    return ruler.columns[wraps[0]] in written and written.items() <= expected.items()


def is_over_row_labels(ruler: Ruler, row: TextLine, label: str, end: int) -> bool:
    """Whether the ruler is cut as the row is, and its label at one `end` stands over the row's."""
    if end and ruler.columns[-1] == row.column + len(row.text.rstrip()) - 1:
        return True
    ours, theirs = (_FIELD_END.split(text.strip(" ")) for text in (ruler.text, row.text))
    if len(ours) == 1:
        ours, theirs = ruler.text.split(), row.text.split()
    if len(ours) != len(theirs) or len(ours) <= len(ruler.labels):
        return False
    pairs = [(a.strip(), b.strip()) for a, b in zip(ours, theirs, strict=True) if b.strip()]
    return pairs[end] == (ruler.labels[end], label)


def left_labels(rows: Sequence[TextLine]) -> Iterator[Labelled]:
    for labels, ends, is_walled in _leading([row.text for row in rows], _LEFT):
        yield Labelled(list(map(TextLine.part, rows, ends)), labels, is_walled)


def right_labels(rows: Sequence[TextLine]) -> Iterator[Labelled]:
    for labels, ends, is_walled in _leading([row.text[::-1] for row in rows], _RIGHT, step=-1):
        kept = [row.part(0, len(row.text) - end) for row, end in zip(rows, ends, strict=True)]
        yield Labelled(kept, labels, is_walled)


def _leading(
    texts: list[str], patterns: Sequence[re.Pattern[str]], step: int = 1
) -> Iterator[tuple[list[str], list[int], bool]]:
    """The labels with which the texts begin, where each ends, and whether a separator follows."""
    for pattern in patterns:
        matches = [match for text in texts if (match := pattern.match(text))]
        labels = [match[1][::step] for match in matches]
        if len(matches) < len(texts) or not counts(labels):
            continue
        gaps = [gap for match in matches if (gap := _GAP.match(match.string, match.end()))]
        if len(gaps) == len(texts) and (step == 1 or gaps[0][1]):
            yield labels, [gap.end() for gap in gaps], True
            if gaps[0][1]:
                return
        yield labels, [match.end() for match in matches], False
        return


def _follows(first: str, second: str) -> bool:
    if first.isdecimal():
        if second.isdecimal() and max(len(first), len(second)) <= 6:
            return int(second) == int(first) + 1 or (first, second) == ("9", "0")
        return first == "9" and second in ("a", "A")
    if first in ("z", "Z"):
        return second.lower() in ("a", "aa")
    return 0 < len(first) <= 2 and second == first[:-1] + chr(ord(first[-1]) + 1)
