"""Positions and boards in any symbols and any frame, and those that deminer prints itself."""

import io
import json
from collections import Counter

import numpy as np
import pytest

from deminer import EXPLODED, FLAG, HIDDEN, Board, InvalidInput, Position, analyse, render
from deminer._io.formats import load_all, loads, reading
from tests.io.formats.typist import judge, play, type_crop, type_one

POSITION = Position.parse("01???\n0112?\n0001?", 2)
BOARD = Board.parse("..*..\n.....\n*....")

SYMBOLS = {
    "hashes": "01###\n0112#\n0001#",
    "dots for blanks": ". 1 ? ? ?\n. 1 1 2 ?\n. . . 1 ?",
    "dots for covered cells": "01...\n0112.\n0001.",
    "dots and dashes": "-1...\n-112.\n---1.",
    "dashes and dots": ".1---\n.112-\n...1-",
    "spaces for blanks": " 1###\n 112#\n   1#\n",
    "spaces for covered cells": "|01   |\n|0112 |\n|0001 |",
    "zeros for covered cells": ".1000\n.1120\n...10",
    "a marked mine": "0 1 x ? ?\n0 1 1 2 ?\n0 0 0 1 ?",
    "two marked mines": "0 1 X ? ?\n0 1 1 2 X\n0 0 0 1 ?",
    "blocks": "□1⚑■■\n□112■\n□□□1■",
    "emoji": "⬜1️⃣🚩🟦🟦\n⬜1️⃣1️⃣2️⃣🟦\n⬜⬜⬜1️⃣🟦",
    "short codes": ":zero::one::question::question::question:\n"
    ":zero::one::one::two::question:\n:zero::zero::zero::one::question:",
    "circled digits": "⓪①□□□\n⓪①①②□\n⓪⓪⓪①□",
    "nines": "01999\n01129\n00019",
    "named cells": "0 1 A B #\n0 1 1 2 C\n0 0 0 1 D",
    "a cell in question": "0 1 # ? #\n0 1 1 2 #\n0 0 0 1 #",
    "emoji of several parts": "01🏴\u200d☠️👍🏽👍🏽\n0112👍🏽\n0001👍🏽",
    "emoji drawn as text": "01◼\ufe0e◼\ufe0e◼\ufe0e\n0112◼\ufe0e\n0001◼\ufe0e",
    "a letter with an accent": "01x\u0305x\u0305x\u0305\n0112x\u0305\n0001x\u0305",
    "boxes among numbers": " 0  1 [ ][ ][ ]\n 0  1  1  2 [ ]\n 0  0  0  1 [ ]",
    "a sheet's errors": "0,1,#N/A,#N/A,#N/A\n0,1,1,2,#N/A\n0,0,0,1,#N/A",
    "colours": "0\x1b[34m1\x1b[0m###\n0112#\n0001#",
}
FRAMES = {
    "ms-toollib": "[[0, 1, 11, 10, 10],\n[0, 1, 1, 2, 10],\n[0, 0, 0, 1, 10]]",
    "numbered": "    0  1  2  3  4\n 0  0  1  .  .  .\n 1  0  1  1  2  .\n 2  0  0  0  1  .",
    "spreadsheet": ",A,B,C,D,E\n1,0,1,?,?,?\n2,0,1,1,2,?\n3,0,0,0,1,?",
    "a sheet with a title": "Stuck,,,,,\n,,,,,\n,A,B,C,D,E\n1.0,0,1,#,#,#\n2.0,0,1,1,2,#\n"
    "3E+00,0E+00,0,0,1,#",
    "empty cells": "0,1,,,\n0,1,1,2,\n0,0,0,1,",
    "padded sheet": "Stuck,,,,,,\n,,,,,,\n,0,1,?,?,?,\n,0,1,1,2,?,\n,0,0,0,1,?,\n,,,,,,",
    "trailing commas": "0,1,?,?,?,\n0,1,1,2,?,\n0,0,0,1,?,",
    "labels below": "0 1 ? ? ?\n0 1 1 2 ?\n0 0 0 1 ?\n0 1 2 3 4",
    "chess": "3 | 0 1 - - -\n2 | 0 1 1 2 -\n1 | 0 0 0 1 -\n  +----------\n    a b c d e",
    "all four sides": "     0  1  2  3  4\n    ---------------\n 2 | 0  1  #       | 2\n"
    " 1 | 0  1  1  2    | 1\n 0 | 0  0  0  1    | 0\n    ---------------\n     0  1  2  3  4",
    "packed and walled": " |12345|\n-|-----|\n1|/1...|\n2|/112.|\n3|///1.|\n-|-----|",
    "a corner": "y\\x 1 2 3 4 5\n1:  0 1 # # #\n2:  0 1 1 2 #\n3:  0 0 0 1 #",
    "a crop": "   12 13 14 15 16\n 7  0  1  #  #  #\n 8  0  1  1  2  #\n 9  0  0  0  1  #",
    "rows in words": "Row 1: 0 1 U U U\nRow 2: 0 1 1 2 U\nRow 3: 0 0 0 1 U",
    "ruled": "    a   b   c   d   e\n  ---------------------\n1 | 0 | 1 |   |   |   |\n"
    "  ---------------------\n2 | 0 | 1 | 1 | 2 |   |\n  ---------------------\n"
    "3 | 0 | 0 | 0 | 1 |   |\n  ---------------------",
    "tall cells": "      0     1     2     3     4\n   |     |     |     |     |     |\n"
    "0  |  0  |  1  |  X  |  X  |  X  |\n   |_____|_____|_____|_____|_____|\n"
    "   |     |     |     |     |     |\n1  |  0  |  1  |  1  |  2  |  X  |\n"
    "   |_____|_____|_____|_____|_____|\n   |     |     |     |     |     |\n"
    "2  |  0  |  0  |  0  |  1  |  X  |\n   |_____|_____|_____|_____|_____|",
    "box": "┌───────────┐\n│   1 ░ ░ ░ │\n│   1 1 2 ░ │\n│       1 ░ │\n└───────────┘",
    "a border of hashes": "#######\n#01...#\n#0112.#\n#0001.#\n#######",
    "markdown": "| |A|B|C|D|E|\n|-|-|-|-|-|-|\n|**1**|0|1|?|?|?|\n"
    "|**2**|0|1|1|2|?|\n|**3**|0|0|0|1|?|",
    "brackets": "[0][1][ ][ ][ ]\n[0][1][1][2][ ]\n[0][0][0][1][ ]",
    "latex": "\\begin{array}{|c|c|c|c|c|}\n\\hline\n0 & 1 & & & \\\\ \\hline\n"
    "0 & 1 & 1 & 2 & \\\\ \\hline\n0 & 0 & 0 & 1 & \\\\ \\hline\n\\end{array}",
    "python": "grid = [\n    [0, 1, None, None, None],\n    [0, 1, 1, 2, None],\n"
    "    [0, 0, 0, 1, None],\n]",
    "numpy": "Out[3]:\narray([[ 0.,  1., nan, nan, nan],\n       [ 0.,  1.,  1.,  2., nan],\n"
    "       [ 0.,  0.,  0.,  1., nan]])",
    "pandas": "     0    1    2    3   4\n0  0.0  1.0  NaN  NaN NaN\n1  0.0  1.0  1.0  2.0 NaN\n"
    "2  0.0  0.0  0.0  1.0 NaN",
    "r": "     [,1] [,2] [,3] [,4] [,5]\n[1,]    0    1   NA   NA   NA\n"
    "[2,]    0    1    1    2   NA\n[3,]    0    0    0    1   NA",
    "javascript": "[\n  [ 0, 1, 'X', 'X', 'X' ],\n  [ 0, 1, 1, 2, 'X' ],\n  [ 0, 0, 0, 1, 'X' ]\n]",
    "java": "int[][] b = {{0, 1, -1, -1, -1}, {0, 1, 1, 2, -1}, {0, 0, 0, 1, -1}};",
    "rows printed in turn": "['0', '1', ' ', ' ', ' ']\n['0', '1', '1', '2', ' ']\n"
    "['0', '0', '0', '1', ' ']",
    "strings": '["01###", "0112#", "0001#"]',
    "strings in code": 'String map =\n    "01###\\n" +\n    "0112#\\n" +\n    "0001#";',
    "one string": 'solve("0 1 ? ? ?\\n0 1 1 2 ?\\n0 0 0 1 ?", 2)',
    "a session": '>>> board = """\n... 0 1 # # #\n... 0 1 1 2 #\n... 0 0 0 1 #\n... """',
    "one line": "01###/0112#/0001#",
    "a reply": "> Ideas?\n>\n>     01###\n>     0112#  <-- this one\n>     0001#\n\nTry a corner.",
    "a short title": "Q1\n01###\n0112#\n0001#",
    "dashes between cells": "0-1-?-?-?\n0-1-1-2-?\n0-0-0-1-?",
    "two bars between cells": "0||1||#||#||#\n0||1||1||2||#\n0||0||0||1||#",
    "parentheses": "(0)(1)(?)(?)(?)\n(0)(1)(1)(2)(?)\n(0)(0)(0)(1)(?)",
    "angle brackets": "<0><1><?><?><?>\n<0><1><1><2><?>\n<0><0><0><1><?>",
    "spaced strings": '["0 1 # # #", "0 1 1 2 #", "0 0 0 1 #"]',
    "square cells": "  1 ██████\n  1 1 2 ██\n      1 ██",
    "emoji among digits": " 0 1🟦🟦🟦\n 0 1 1 2🟦\n 0 0 0 1🟦",
    "a list": "* 0 1 ? ? ?\n* 0 1 1 2 ?\n* 0 0 0 1 ?",
    "a list of packed rows": "- 01###\n- 0112#\n- 0001#",
    "a comment": "/**\n * 0 1 ? ? ?\n * 0 1 1 2 ?\n * 0 0 0 1 ?\n */",
    "bold rows": "**01###**\n**0112#**\n**0001#**",
    "labels with a mark": "1 - 0 1 # # #\n2 - 0 1 1 2 #\n3 - 0 0 0 1 #",
    "labels like game IDs": "Row 1: 0, 1, U, U, U\nRow 2: 0, 1, 1, 2, U\nRow 3: 0, 0, 0, 1, U",
    "rows that go on": "0 1 ? ? ? ...\n0 1 1 2 ? ...\n0 0 0 1 ? ...\n...",
    "emoji below": "01###\n0112#\n0001#\n😭😭",
    "dots below": "01###\n0112#\n0001#\n...",
    "a key": ". 1 # # #\n. 1 1 2 #\n. . . 1 #\n\n# = covered\n. = empty",
    "an arrow": "0 1 ? ? ?\n0 1 1 2 ? <--\n0 0 0 1 ?",
    "a row after a colon": "My board: 01###\n0112#\n0001#",
    "a fence within lines": "help please ```01###\n0112#\n0001#``` thanks",
    "a chat's log": "[12:01] <ann> 01###\n[12:01] <ann> 0112#\n[12:02] <ann> 0001#",
    "comments in code": "b = [\n  [0, 1, '#', '#', '#',],  # here\n  [0, 1, 1, 2, '#',],\n"
    "  [0, 0, 0, 1, '#',],\n]",
    "markdown with a short rule": "| | | | | |\n|-|-|-|-|-|\n|0|1|?|?|?|\n|0|1|1|2|?|\n|0|0|0|1|?|",
    "a forum's tags": "[quote=ann][font=Courier]01###\n0112#\n0001#[/font][/quote]",
    "a messenger": "[1/2/26, 14:01] Ann: 01###\n[1/2/26, 14:01] Ann: 0112#\n"
    "[1/2/26, 14:02] Ann: 0001#",
    "a log": "2026-01-02 14:01:02,123 INFO 0 1 # # #\n2026-01-02 14:01:02,124 INFO 0 1 1 2 #\n"
    "2026-01-02 14:01:02,124 INFO 0 0 0 1 #",
    "yaml": "board:\n  - [0, 1, -1, -1, -1]\n  - [0, 1, 1, 2, -1]\n  - [0, 0, 0, 1, -1]",
    "bytes": "b'01###'\nb'0112#'\nb'0001#'",
    "italic rows": "_01###_\n_0112#_\n_0001#_",
    "odd quotes": "«01###»\n«0112#»\n«0001#»",
    "odd brackets": "【0】【1】【#】【#】【#】\n【0】【1】【1】【2】【#】\n"
    "【0】【0】【0】【1】【#】",
    "a bar that touches the cells": "▎0 1 # # #\n▎0 1 1 2 #\n▎0 0 0 1 #",
    "an arrow before each row": "→ 01###\n→ 0112#\n→ 0001#",
    "a long comment mark": "/// 0 1 # # #\n/// 0 1 1 2 #\n/// 0 0 0 1 #",
    "a matrix": "⎡0 1 ? ? ?⎤\n⎢0 1 1 2 ?⎥\n⎣0 0 0 1 ?⎦",
    "a box with round corners": ".-----.\n|01###|\n|0112#|\n|0001#|\n'-----'",
    "emoji for labels": "⬛🇦🇧🇨🇩🇪\n1️⃣01🟦🟦🟦\n2️⃣0112🟦\n3️⃣0001🟦",
    "one line with bars": "01###|0112#|0001#",
    "a size": "3 5\n0 1 x x x\n0 1 1 2 x\n0 0 0 1 x",
}


def unflagged(position):
    return np.where(position.cells == FLAG, HIDDEN, position.cells).tolist(), position.mines


def note_of(text, **options):
    return reading.only(reading.read(io.StringIO(text), **options)).note


@pytest.mark.parametrize("name", SYMBOLS | FRAMES)
@pytest.mark.parametrize("mines", [2, "unknown"])
def test_a_position_reads_however_it_is_typed(name, mines):
    text = (SYMBOLS | FRAMES)[name]
    # The first column might be an indent, or the last row a crop's clues.
    if name in ("spaces for blanks", "square cells") or (name, mines) == (
        "labels below",
        "unknown",
    ):
        text = f"5x3\n{text}"
    expected = unflagged(Position(POSITION.cells, mines))
    assert unflagged(loads(text, mines=mines)) == expected
    assert Position.parse(text, mines) == loads(text, mines=mines)


@pytest.mark.parametrize(
    "count", ["2", "3 5 2", "5 3\n2", "Mines: 2", "2 mines", "Total mines = 2", "Mines left: 2"]
)
def test_a_count_on_a_line_of_its_own_is_the_total(count):
    for text in (f"{count}\n{SYMBOLS['hashes']}", f"{count}\n{FRAMES['numbered']}"):
        assert loads(text) == Position.parse(text) == POSITION
        assert "took the total of 2" in note_of(text)
        assert loads(text, mines="unknown").mines is None


def test_a_count_that_may_be_another_is_not_taken():
    assert loads("Mines left: 1\n01F##\n0112#\n0001#").mines == 2
    for text in (
        "I play expert, with 99 mines, and here is a corner\n01###\n0112#\n0001#",
        "Mines: 2\n01F###\n0112##\n0001##",  # the total, or the counter
        "3\n# # #\n# 3 #\n# # #",  # the total, or the side
    ):
        with pytest.raises(InvalidInput, match="--mines"):
            loads(text)


@pytest.mark.parametrize(
    ("text", "mines", "rows"),
    [
        ("####\n1221\n0000", 2, "????/1221/0000"),
        ("# # # #\n1 2 2 1\n0 0 0 0", 2, "????/1221/0000"),
        ("----\n1221\n0000", 2, "????/1221/0000"),
        ("2 mines\n-------\n1110111", 2, "???????/1110111"),
        ("|----|\n|1221|\n|0000|", 2, "????/1221/0000"),
        ("~~~\n121\n000", 2, "???/121/000"),
        ("[[x, x, x], [1, 2, 1], [B, B, B]]", 2, "???/121/000"),
        ("[[X, M, X], [X, 3, X], [X, X, M]]", 3, "???/?3?/???"),
        ("1.00\n..00\n..00", "unknown", "1?00/??00/??00"),
        ("A B C D\n1 2 2 1\n0 0 0 0", 2, "????/1221/0000"),
        (",,,\n1,2,2,1\n0,0,0,0", 2, "????/1221/0000"),
        (";;\n1;1;\nf;1;\n#;3;1\nf;f;#", 3, "000/110/?10/?31/???"),
        ("|3|-|-|-|\n|2|-|-|-|\n|1|-|-|-|\n|0|1|2|-|", 2, "???/???/???/12?"),
        ("3x3\n    0  1  2\n 0    11   \n 1     3   \n 2         ", "unknown", "???/?3?/???"),
        ("~~~\n~~~\n~11\n12#\n##1", 2, "000/000/011/12?/??1"),
        ("-,-,-\n\n1,1,1\n\n1,#,1\n\n1,1,1\n\n-,-,-", 1, "000/111/1?1/111/000"),
        ("-1# \n-11 \n--- \n-11 \n-1# ", 2, "01?/011/000/011/01?"),
        ("1 1 0\n# 1 0\n1 1 0", 1, "110/?10/110"),
        ("\t1\t?\t?\t?\n" * 3, 3, "01???/01???/01???"),
        ("10 10 10 10\n 1  2  2  1\n 0  0  0  0", 2, "????/1221/0000"),
        (".2.\n...\n.3.", 3, "?2?/???/?3?"),
        (".....\n.....\n.....", 3, "?????/?????/?????"),
        ("???\n1?1\n.??", 2, "???/1?1/0??"),
        ("[[0 1 --]\n [1 2 --]\n [-- -- --]]", "unknown", "01?/12?/???"),
        (".....\n.1221\n.1000", "unknown", "?????/?1221/?1000"),
        ("Time: 012\n1##\n1##\n1##", "unknown", "1??/1??/1??"),
        ("5x3\n01###$\n0112#$\n0001#$", 2, "01???/0112?/0001?"),
        ("####\n1111\n....", "unknown", "????/1111/0000"),
        ("..12#\n..1##\n..2##", "unknown", "0012?/001??/002??"),
    ],
)
def test_no_row_is_lost_and_no_format_is_fancied(text, mines, rows):
    expected = [[HIDDEN if cell == "?" else int(cell) for cell in row] for row in rows.split("/")]
    assert unflagged(loads(text, mines=mines))[0] == expected


@pytest.mark.parametrize(
    "text",
    [
        "[[0,1,-1,1,0],[1,2,1,1,0],[-1,1,0,0,0]]",
        "[[0,1,-1,1,0],[1,2,2,1,0],[-1,1,0,0,0]]",
        "0 1 9 1 0\n1 2 1 1 0\n9 1 0 0 0",
        ",,*,,\n,,,,\n*,,,,",
        "  A B C D E\n1 . . * . .\n2 . . . . .\n3 * . . . .",
        "⬜⬜💣⬜⬜\n⬜⬜⬜⬜⬜\n💣⬜⬜⬜⬜",
        str(BOARD.mask),
        repr(BOARD),
        render.text(BOARD),
    ],
)
def test_a_board_reads_however_it_is_typed(text):
    assert loads(text) == loads(text, kind="board", mines=2) == Board.parse(text) == BOARD


def test_a_board_in_any_two_symbols_needs_its_kind():
    assert loads("--#--\n-----\n#----", kind="board") == BOARD
    assert loads("aabaa\naaaaa\nbaaaa", symbols="a=blank b=mine") == BOARD


@pytest.mark.parametrize(
    ("text", "mines", "cause"),
    [
        ("o 1 _\no 2 _\no 1 _", 2, '2 readings that fit: choose with --symbols "._?=blank'),
        ("1 2 3\n# # #\n# # #\n# # #", "unknown", "cells or labels"),
        ("X X X\nX 1 X\nX X X\nX X X\n1 2 3", "unknown", "cells or labels"),
        (f"{'':9}\n" * 4 + "      2  " + f"\n{'':9}" * 4, 10, "may be .*9x9"),
        ("  1##\n  1##\n  1##", 2, "may be [35]x3 or [35]x3.* put its size"),
        ("    1  1 -1\n    1 -1 -1\n    1  1 -1", 1, "may be [34]x3 or [34]x3"),
        ("1\n 11X\n 1XX\n 11X", 1, "may be [34]x3 or [34]x3"),
        (". 1 # #\n. 5 1 #\n. . 1 #", 2, "no board fits .* --symbols"),
        ("01###\n0112\n0001#", 2, "line 2, column 5: the row has 4 cells, not 5"),
        ("01###\n0o12#\n0001#", 2, "'o' may be a slip|readings"),
        ("0,1,#,#,#\n0,1,1,2,#\n0,0,oops,1,#", 2, "line 3, .* may be a row of the grid"),
        ("5x3/2\n01###\n0112#\n0001#", 2, "line 2, column 3: '#' is not one of"),
        ("0001#\n1112#\n##### any ideas", "unknown", "line 3, .* may be a row of the grid"),
        ("0001#\n1112#\n# # # # # so?", 3, "line 3, .* may be a row of the grid"),
        ('rows = "01###\\n" +\n"0112#\\n" +\n"0001#"', "unknown", "line 1, .* may be a row"),
        ("oops,1,,,\n0,1,1,2,\n0,0,0,1,", "unknown", "line 1, .* may be a row of the grid"),
        ("Stuck,,,,\n,,,,\n0,1,,,\n0,1,1,2,\n0,0,0,1,", "unknown", "may be 5x4 or 5x3"),
        ("01###$\n0112#$\n0001#$", 2, "[$] beside each row"),
        ("01###\n0112#\n0001#\n😭😭😭😭😭", 2, "line 4"),
        ("1###\n  12##\n   1##\n1112##\n######", "unknown", "may be a slip"),
        ("|A|B|C|\n|-|-|-|\n|1|-|-|\n|1|-|-|\n|1|1|-|", 2, "may be 3x4 .* or 3x3 without the rule"),
        ("Stuck\n-----\n01---\n0112-\n0001-", "unknown", "line 2, .* the title's underline"),
        ("# 0 1 # # #\n# 0 1 1 2 #\n# 0 0 0 1 #", 2, "5x3 without the # before each row"),
        ("L1 0 1 # # #\nL2 0 1 1 2 #\nL3 0 0 0 1 #", "unknown", "L beside each row and row labels"),
        ("[[0 1 ... -1]\n [0 1 ... -1]]", 2, "printed in part"),
    ],
)
def test_what_is_in_doubt_is_refused_with_the_cause(text, mines, cause):
    for read in (loads, Position.parse):
        with pytest.raises(InvalidInput, match=cause):
            read(text, mines=mines)


def test_a_position_is_not_taken_as_won_while_it_may_have_covered_cells():
    with pytest.raises(InvalidInput, match="2 readings that fit"):
        Position.parse("┌─────┐\n│- 1 *│\n│- 1 1│\n│- - -│\n└─────┘", 1)


@pytest.mark.parametrize("mines", [2, "unknown"])
@pytest.mark.parametrize(
    "text",
    [
        "1 X ?\n1 2 ?\n0 1 ?",
        "1X?\n12?\n01?",
        "3 x 3\n1X?\n12?\n.1?",
        "1,X,#\n1,2,#\n.,1,#",
        "1 X E\n1 2 E\n0 1 E",
        '[[1, "X", "?"], [1, 2, "?"], [0, 1, "?"]]',
    ],
)
def test_a_lone_x_is_a_marked_mine(text, mines):
    for read in (loads, Position.parse):
        assert read(text, mines=mines) == Position([[1, FLAG, -1], [1, 2, -1], [0, 1, -1]], mines)


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("3x3/2\n1X?\n12?\n01?", {}),
        ("3x3/? v2\n1X?\n12?\n01?", {}),
        ("1X?\n12?\n01?", {"format": "text"}),
        ("1X?\n12?\n01?", {"symbols": "X=exploded"}),
        ("1💥?\n12?\n01?", {}),
        ("1XE\n12E\nB1M", {}),
        ("[[1, -3, -1], [1, 2, -1], [0, 1, -1]]", {}),
        (render.text(Position.parse("3x3/2\n1X?\n12?\n01?")), {}),
    ],
)
def test_a_game_is_lost_where_the_text_shows_it(text, options):
    assert loads(text, mines=2, **options) == Position.parse("3x3/2\n1X?\n12?\n01?")


@pytest.mark.parametrize(
    ("text", "as_clues", "as_labels"),
    [
        ("4 x ? ? ?\n3 x ? ? ?\n2 x 3 3 ?\n1 1 2 ? ?\n0 0 1 ? ?", (5, 5), (5, 4)),
        (".1332.1\n.1??212\n.124?33\n...2??4", (4, 7), (4, 6)),
        ("0 1 2 3 4\n0 1 ? 2 3\n0 1 2 ? 2", (3, 5), (2, 5)),
        ("1 ? ?\n? ? 3\n? ? ?\n3 3 2", (4, 3), None),
    ],
)
def test_an_edge_that_fits_as_clues_is_asked_about_and_its_size_settles_it(
    text, as_clues, as_labels
):
    with pytest.raises(InvalidInput, match=r"size.* on a line above"):
        loads(text, mines="unknown")
    for height, width in filter(None, (as_clues, as_labels)):
        assert loads(f"{width}x{height}\n{text}", mines="unknown").shape == (height, width)


def test_crops_are_read_rightly_or_refused():
    verdicts = Counter(judge(type_crop(seed), has_total=False) for seed in range(300))
    assert verdicts.keys() <= {"right", "refused"}
    assert verdicts["right"] > 275


def test_rows_that_are_alike_may_share_a_line():
    assert loads("2#2/2#2", mines=2) == Position.parse("2?2\n2?2", 2)


def test_symbols_settle_it():
    text = "o 1 _\no 2 _\no 1 _"
    assert str(loads(text, mines=2, symbols="o=blank")) == "3x3/2\n01?\n02?\n01?"
    assert str(loads(text, mines=2, symbols={"_": "blank"})) == "3x3/2\n?10\n?20\n?10"
    assert loads("5x3/2\n01###\n0112#\n0001#", symbols="#=covered") == POSITION
    assert loads("0,1,,,\n0,1,1,2,\n0,0,0,1,", mines=2, symbols="empty=covered") == POSITION
    assert loads("01x??\n0112?\n0001?", mines=2, symbols="x=exploded").cells[0, 2] == EXPLODED


@pytest.mark.parametrize(
    ("symbols", "cause"),
    [("#", "symbols are given as"), ("#=shut", "not 'shut'"), ("#=flag #=blank", "two"), (3, "as")],
)
def test_bad_symbols_are_refused(symbols, cause):
    with pytest.raises(InvalidInput, match=cause):
        loads("1#", mines=1, symbols=symbols)


def test_the_note_says_what_was_worked_out():
    assert note_of(str(POSITION)) == note_of("01???\n0112?\n0001?", mines=2) == ""
    assert note_of(SYMBOLS["blocks"], mines=2) == "read the symbols as □=blank ■=covered ⚑=flag"
    assert note_of(FRAMES["spreadsheet"], mines=2) == "left out column labels and row labels"
    assert "the 2 at (1, 2), which" in note_of("[[0,1,-1,1,0],[1,2,2,1,0],[-1,1,0,0,0]]")
    assert note_of("01X??\n0112?\n0001?", mines=2) == "read the symbols as ?=covered X=flag"


def test_each_of_several_grids_is_read():
    text = f"Before:\n{SYMBOLS['hashes']}\nAnd in dots:\n{SYMBOLS['dots and dashes']}"
    assert load_all(io.StringIO(text), mines=2) == [POSITION, POSITION]


@pytest.mark.parametrize("seed", range(12))
def test_what_deminer_prints_reads_back(seed):
    position = play(seed)
    analysis = analyse(position)
    mark = tuple(np.argwhere(position.cells < 0)[0])
    for text in (
        render.text(position),
        render.text(position, mark=mark, colour=True),
        render.text(analysis),
        render.text(analysis, mark=mark, columns=20),
        str(position.cells),
        repr(position.cells),
        str(position.cells.tolist()),
    ):
        found = loads(text, kind="position", mines=position.mines)
        assert unflagged(found) == unflagged(position), text
    assert loads(render.text(position), mines=position.mines) == position
    assert loads(repr(position)) == loads(json.dumps({"position": str(position)})) == position


def test_random_texts_are_read_rightly_or_refused():
    verdicts = Counter(judge(type_one(seed)) for seed in range(240))
    assert verdicts["misread"] == 0
    assert verdicts["right"] > 220


@pytest.mark.parametrize("options", [(), ("--mines", "unknown"), ("--cut", "left,top")])
def test_what_analyse_prints_reads_back(command, options):
    position = play(3)
    printed = command("analyse", "-", *options, stdin=str(position)).out
    found = loads(printed)
    assert unflagged(found) == (unflagged(position)[0], None if options else position.mines)
    assert ("left" in found.cut) >= ("--cut" in options)
    as_json = command("analyse", "-", "--json", *options, stdin=str(position)).out
    assert np.array_equal(loads(as_json).cells, position.cells)


def test_the_narrowest_heat_map_reads_back():
    position = next(p for p in map(play, range(0, 99, 3)) if p.shape == (16, 30))
    drawn = render.text(analyse(position), columns=80)
    assert unflagged(loads(drawn, mines=99)) == unflagged(position)


def test_a_command_says_how_it_read_the_symbols(command):
    status, out, err = command("convert", "-", "--mines", 2, stdin=SYMBOLS["dots and dashes"])
    assert (status, out) == (0, f"{POSITION}\n")
    assert err == "note: read the symbols as -=blank .=covered\n"
