"""Files as people type and save them, and the errors for those that cannot be read."""

import io
import subprocess
import sys
import zipfile

import numpy as np
import pytest

from deminer import Board, InvalidInput, Position
from deminer._io.formats import FORMATS, dumps, load, load_all, loads, source
from deminer._text import reader

BOARD = Board.parse("5x4/3\n..*..\n.....\n....*\n...*.")
POSITION = Position.parse("5x4/3\n01F??\n0112?\n0012?\n001??")

TEXTS = {
    **{
        f"{name} board": (dumps(BOARD, name), BOARD)
        for name in ("text", "mbf-hex", "pttacg", "tatham", "uva", "kattis", "exercism", "discord")
    },
    **{
        f"{name} position": (dumps(POSITION, name), POSITION)
        for name in ("text", "mine", "jsminesweeper", "minesweepr")
    },
    "leetcode": (dumps(BOARD, "leetcode"), Position(np.full((4, 5), -1), 3)),
    "bare board": (str(BOARD).split("\n", 1)[1], BOARD),
    "bare position": (str(POSITION).split("\n", 1)[1], POSITION),
    "bare mine": ("01FHH\n0112H\n0012H\n001HH", POSITION),
    "bare minesweepr": (".1*xx\n.112x\n..12x\n..1xx", POSITION),
    "bare tatham": ("-1*??\n-112?\n--12?\n--1??", POSITION),
}


def each_line(change):
    return lambda text: "\n".join(map(change, text.split("\n")))


def each_row(change):
    return each_line(lambda line: change(line) if len(line) == 5 and "/" not in line else line)


SAVINGS = {
    "crlf": lambda text: text.replace("\n", "\r\n") + "\r\n",
    "cr": lambda text: text.replace("\n", "\r"),
    "marked utf-8": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "unmarked utf-16": lambda text: text.encode("utf-16-be"),
    "utf-32": lambda text: text.encode("utf-32"),
    "windows title": lambda text: f"Partie de Zoé\n{text}".encode("cp1252"),
    "blank lines": lambda text: "\n \n" + text.replace("\n", "\n\n") + "\n\n\t\n",
    "indented": each_line(lambda line: f"\u00a0 \t{line}  "),
    "title": lambda text: f"Game 12, saved at 10:45 on 2 May\n{text}\nWhat now?",
    "heading": lambda text: f"# Help\n\nI am stuck:\n```text\n{text}\n```\nThanks!",
    "end-of-file mark": lambda text: f"{text}\r\n\x1a",
}
TYPINGS = {
    "spaces": each_row(" ".join),
    "tabs": each_row("\t".join),
    "commas": each_row(", ".join),
    "semicolons": each_line(lambda line: ";".join([line, "", ""] if "/" in line else line)),
    "quoted": each_row(lambda row: ",".join(f'"{cell}"' for cell in row)),
    "floats": each_row(lambda row: " ".join(f"{c}.0" if c.isdigit() else c for c in row)),
    "table": lambda text: "|---|---|\n" + each_row(lambda row: f"| {' | '.join(row)} |")(text),
    "quotation": each_line(lambda line: f"> {line}"),
    "upper": str.upper,
    "lower": str.lower,
    "autocorrected": lambda text: text.replace("...", "\u2026").replace("5x4/3", "5 × 4 / 3"),
    "caption": lambda text: text.replace("/3\n", "/3\nfrom the night shift\n"),
    "date": lambda text: f"2024-05-01 10:45\n{text}",
    "size in the title": lambda text: f"5x4\n{text}",
    "comment": lambda text: text.replace("\n", "\n# look here\n", 2),
}


@pytest.mark.parametrize("saving", SAVINGS)
def test_saving_changes_nothing(saving):
    for name, (text, thing) in TEXTS.items():
        assert loads(SAVINGS[saving](text), mines=3) == thing, name


@pytest.mark.parametrize("typing", TYPINGS)
def test_typing_changes_nothing(typing):
    for name, (text, thing) in TEXTS.items():
        if name.split()[0] in ("text", "bare"):
            assert loads(TYPINGS[typing](text), mines=3) == thing, name


@pytest.mark.parametrize("change", [*TYPINGS, "crlf", "blank lines", "title", "heading"])
def test_parse_is_as_tolerant_as_load(change):
    retype = (TYPINGS | SAVINGS)[change]
    assert Board.parse(retype(str(BOARD))) == Board.parse(retype(TEXTS["bare board"][0])) == BOARD
    assert Position.parse(retype(str(POSITION))) == POSITION
    assert Position.parse(retype(TEXTS["bare position"][0]), 3) == POSITION


@pytest.mark.parametrize("separator", ["", ",", " "])
@pytest.mark.parametrize("typo", ["o", "9", "NaN", "#DIV/0!", "about 1", "??"])
@pytest.mark.parametrize("name", ["bare board", "bare position", "bare mine", "bare minesweepr"])
def test_a_mistyped_row_is_never_dropped_as_prose(name, typo, separator):
    for row, col in [(0, 0), (0, 2), (0, 4), (1, 1), (3, 0), (3, 2), (3, 4)]:
        cells = [list(line) for line in TEXTS[name][0].split("\n")]
        cells[row][col] = typo
        text = "\n".join(map(separator.join, cells))
        if typo in ("9", "o") and (row, col) in [(0, 2), (0, 4), (3, 4)]:
            continue  # On a covered cell, that is only another way to write a flag.
        with pytest.raises(InvalidInput, match=r"line \d, column \d+"):
            loads(text, mines=3)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("", "the grid has no cells"),
        ("[]", "the grid has no cells"),
        ('[""]', "the grid has no cells"),
        ("[[]]", "no cells"),
        ("0x3/0\n", "line 1, column 1: the grid has no cells"),
        ("Dear all", "no board or position was found"),
        ("title\r\n\r\n3x2/1\r\n  01?\r\n  0k?", "line 5, column 4: 'k' is not one of"),
        ("3x2/1\n0 1 ?\n0 1 ? ?", "line 3, column 7: the row has 4 cells, not 3"),
        ("3x2/1\n01?", "line 1, column 1: the header says 2 rows, but the grid has 1"),
        ("3x1/1\n01?\n01?", "line 3, column 1: the header says 1 rows, but the grid has more"),
        ("3x1/2\n..*", "the header says 2 mines, but the grid has 1"),
        ("3x1/4\n???", "4 mines do not fit"),
        ("3x1/1 at 1,0\n..*", r"first click \(1, 0\) is outside"),
        ("3x1/1 at 0\n..*", "a header is WxH/M"),
        ("2x2/0\n..\n..\nlost header\n..\n..", "line 5, column 1: this grid has no header"),
        ("3x2/1\n?,,1\n?,,1", "line 2, column 2: a cell is empty"),
        ("3x2/1\n?\t\t1\n?\t\t1", "line 2, column 2: a cell is empty"),
        ("4x2/2\n?1 1?\n?1 1?", "only some cells are separated"),
        (",1,?\n1,?,", "line 1, column 1: the symbols have 2 readings"),
        ("3x2/1\n01?\n01? <- here", "line 3, column 5"),
        ("01?\n01?", "--mines"),
        ("3x2/1\n01.\n01F", "line 2, column 3: '.' is not one of X F"),
        ("4x3x2\n001H\n01zH\n01FH", "line 3, column 3: 'z'"),
        (b"\x04\x03\x00\x02\x03\x00\x02", "has 8 bytes, but there are 7"),
        (b"\x04\x03\x00\x01\x04\x00", r"byte 4: mine \(0, 4\) is outside"),
        (b"\x04\x03\x00\x02\x01\x01\x01\x01", "byte 6: .* listed twice"),
        (b"\x89PNG\r\n\x1a\n\0\0", "cut off or damaged"),
        ("04 03 00 02 03 0g 02 02", "line 1, column 17: 'g'"),
        ("?analysis=aeadaaacclSclSc2", "cut short: it has 11 of 4x3"),
        ("?analysis=aeadaaacclSclSc2T", "line 1, column 27: .* more cells"),
        ("?analysis=acabaaabM2", r"\(0, 0\) the number 9"),
        ("?board=9x9x10&seed=5", "only starts a new game"),
        ("?b=43&m=2z", "line 1, column 10: 'z'"),
        ("?b=43&m=20h", "beyond a 4x3 board"),
        ("?b=1&m=0200344\n40020000hg", "broken across lines"),
        ("?b=4&m=0", "b is 1, 2, 3"),
        ("4x3:0,0,m6a", "line 1, column 12: .* 3 hexadecimal digits, not 2"),
        ("4x3:0,3,m6a4", "outside the board"),
        ("9x9n10#12345", "holds no mines yet"),
        ("9x9:r10,u,abcdef", "holds no mines yet"),
        ("9x9n10", "holds no mines yet"),
        ("4 3\n...*\n....\n..*.\n0 0", "line 2, column 4: the row has 4 cells, not 3"),
        ("Field #1:\n1*\n12", "line 3, column 2: the cell shows 2"),
        ("3 4 2\n1 4\n0 3", "line 3, column 1: mine 0 3 is outside"),
        ("3 4 2\n1 4\n1 4", "listed twice"),
        ("3 4 2\n1 4", "says 2 mines, but 1 are listed"),
        ('[" *",\n " o"]', "line 2, column 4: 'o'"),
        ('[" *",\n " *"', "line 2, column 6: bad JSON"),
        ('["  *", " *"]', "line 1, column 12: .* each space is a cell"),
        ('[["E","M"],\n ["E","Q"]]', "line 2, column 8: 'Q'"),
        ('[["E","M"],["E","E"]', "closing"),
        ('{"board": "1x", "total_mines": "n/a"}', "total_mines must be a whole number"),
        ("||:bomb:||||:two:||", "line 1, column 1: in cell 2 of the row, the cell shows 2"),
        ("||:bomb:||||:on:||", "line 1, column 11: expected an emoji"),
    ],
)
def test_errors_name_the_cause_and_the_place(data, message):
    with pytest.raises(InvalidInput, match=message):
        loads(data)


@pytest.mark.parametrize(
    ("text", "remedy"),
    [
        ("0 1 0\n0 0 0", "--kind board"),
        ("[[0, 1, 0], [0, 0, 0]]", "--kind board"),
        ("3x2/1\n1xx\n1xx", "--from"),
        ("..x\n...", "--symbols"),
        ("3x2/1\n..x\n...", "--from"),
        ("..*\n...\n\n*..\n...", "one grid or 2"),
    ],
)
def test_a_text_with_two_readings_is_refused(text, remedy):
    with pytest.raises(InvalidInput, match=remedy):
        loads(text, mines=1)


def test_the_named_option_settles_it():
    np.savetxt(file := io.StringIO(), BOARD.mask)
    assert loads(file.getvalue(), kind="board") == BOARD
    assert loads(str(BOARD.mask.astype(int).tolist()), kind="board") == BOARD
    assert loads("3x2/1\n1xx\n1xx", format="minesweepr") == Position.parse("1??\n1??", 1)


@pytest.mark.parametrize("mine", [9, -1, 2, 255])
@pytest.mark.parametrize("kind", [None, "board"])
def test_a_grid_of_numbers_is_never_a_mask(mine, kind):
    grid = np.where(BOARD.mask, mine, BOARD.numbers.astype(int))
    np.save(array := io.BytesIO(), grid)
    with pytest.raises(InvalidInput):
        loads(array.getvalue(), kind=kind)
    np.savetxt(table := io.StringIO(), grid, "%d", ",")
    for text in (table.getvalue(), str(grid.tolist())):
        if mine == 2 or (mine, kind) == (255, None):
            with pytest.raises(InvalidInput):
                loads(text, kind=kind)
        else:
            assert loads(text, kind=kind) == BOARD


def test_windows_1252_may_hold_symbols_and_a_header():
    assert loads("01F§§\n0112§\n0012§\n001§§".encode("cp1252"), mines=3) == POSITION
    assert loads("5 × 4/3\n..*..\n…..\n….*\n…*.".encode("cp1252")) == BOARD


def test_a_text_that_is_cut_inside_a_character_is_refused():
    with pytest.raises(InvalidInput, match="damaged at byte"):
        loads(str(POSITION).encode("utf-16")[:-1])


@pytest.mark.parametrize("name", ["bare mine", "bare minesweepr", "bare tatham", "bare position"])
def test_a_named_format_has_only_its_own_symbols(name):
    text, format = TEXTS[name][0], name.split()[1].replace("position", "text")
    assert loads(SAVINGS["heading"](text), format=format, mines=3) == POSITION
    with pytest.raises(InvalidInput, match="line 1, column 2: '#' is not one of"):
        loads(text.replace("1", "#", 1), format=format, mines=3)


def test_a_grid_too_large_to_work_out_is_still_read_under_a_title():
    mask = np.eye(1001, dtype=bool)
    rows = str(Board(mask)).split("\n", 1)[1]
    assert loads(f"My board\n{rows}\nThanks") == Board(mask)
    assert loads(str(mask.astype(int).tolist()), kind="board") == Board(mask)


@pytest.mark.parametrize("name", ["text position", "bare position", "text board", "bare board"])
def test_a_clean_file_loads_no_other_reader(name):
    code = f"import deminer, sys; deminer.loads({TEXTS[name][0]!r}, mines=3); print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", code], check=True, capture_output=True, text=True)
    others = [f"_io.formats.{format}" for format in FORMATS]
    others += ["_io.replays", "_io.screenshot", "_io.render", "_text.typed"]
    assert not {f"deminer.{module}" for module in others} & set(done.stdout.split())


@pytest.mark.parametrize("rows", ["*\n.\n.", "*..", "*.\n..\n..", "?\n1\n0", "?10", "?1\n11\n00"])
def test_a_narrow_grid_reads_between_remarks_as_it_does_alone(rows):
    text = f"Game 12, saved on 2 May\n```text\n{rows}\n```\nWhat now?"
    assert loads(text, mines=1) == loads(rows, mines=1)


@pytest.mark.parametrize(
    ("cells", "mines", "read"),
    [("0001F1?", 1, "0001F1?"), ("-1?", 1, "01?"), (".1xxx*", 2, "01???F")],
)
def test_no_cell_of_a_single_column_is_taken_for_an_ornament(cells, mines, read):
    found = loads("\n".join([f"Mines: {mines}", *cells]), mines=mines)
    assert found == Position.parse("\n".join(read), mines)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("-1222\n111-2\n..112", "2 readings that fit"),
        ("2 1 1\n2 _ 1\n1 1 1\n. . .\n1 1 1\n2 _ 1", "2 readings that fit"),
        ("1 1 2\n2 2 ?\n2 ? ?\n2 2 1\n? 3 ?\n? ? 2\n6 x 3", "'6 x 3' may be a row, a size"),
    ],
)
def test_a_crop_that_misleads_is_asked_about(text, cause):
    with pytest.raises(InvalidInput, match=cause):
        loads(text, mines="unknown")


def test_a_ruled_line_is_no_row():
    for name in ("bare board", "bare position"):
        text, thing = TEXTS[name]
        assert loads(f"Game one\n--------\n{text}\n---", mines=3) == thing


def test_a_given_count_replaces_a_positions_but_not_a_boards():
    assert loads(str(POSITION), mines=4).mines == 4
    with pytest.raises(InvalidInput, match="has 3 mines, not 4"):
        loads(str(BOARD), mines=4)


def array_header(shape, descr="|b1"):
    file = io.BytesIO()
    np.lib.format.write_array_header_1_0(
        file, {"descr": descr, "fortran_order": False, "shape": shape}
    )
    return file.getvalue()


@pytest.mark.parametrize(
    "data",
    [
        "20000x20000/1\n*",
        "20000x20000x1\nH",
        "20000 20000\n*",
        "20000 20000 0",
        "?b=2000020000",
        "20000x20000:u0",
        array_header((20000, 20000)),
        array_header((10**9, 16, 30)),
        "?b=0800008000\n" * 2,
    ],
    ids=lambda data: repr(data[:14]),
)
def test_a_size_past_the_limit_is_refused(data):
    with pytest.raises(InvalidInput, match="limit of 100,000,000"):
        loads(data)


@pytest.mark.parametrize("text", ["[" * 100_000, '{"input":' * 100_000])
def test_deep_nesting_is_refused(text):
    with pytest.raises(InvalidInput, match="nested"):
        loads(text)


def test_input_past_the_limit_is_refused(tmp_path, monkeypatch):
    class Endless:
        def read(self, size):
            return b"." * size

    monkeypatch.setattr(source, "MAX_BYTES", 2**20)
    (tmp_path / "long").write_bytes(b"." * (2**20 + 1))
    for origin in (Endless(), tmp_path / "long"):
        with pytest.raises(InvalidInput, match="limit of 1 MiB"):
            load(origin)


def test_too_many_lines_are_refused():
    with pytest.raises(InvalidInput, match="limit of 10,000,000 lines"):
        loads(".\n" * 10_000_001)


def test_a_bare_grid_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(reader, "MAX_BOARD_CELLS", 19)
    for read in (loads, Board.parse):
        with pytest.raises(InvalidInput, match="limit of 19 cells"):
            read(TEXTS["bare board"][0])


def test_a_zip_bomb_is_refused():
    np.savez_compressed(file := io.BytesIO(), masks=np.zeros((2_000_000, 1, 1), bool))
    with pytest.raises(InvalidInput, match="unpacks to more than the limit"):
        load_all(io.BytesIO(file.getvalue()))


def test_nothing_is_unpickled(tmp_path):
    class Trap:
        def __reduce__(self):
            return (tmp_path / "sprung").touch, ()

    for write in (np.save, np.savez):
        write(file := io.BytesIO(), np.array([[Trap()]]))
        with pytest.raises(InvalidInput, match="type object"):
            loads(file.getvalue())
    assert not (tmp_path / "sprung").exists()


@pytest.mark.parametrize("format", ["npy", "npz", "mbf"])
def test_a_binary_file_that_is_cut_short_is_refused(format):
    data = dumps(BOARD, format)
    for length in range(len(data)):
        with pytest.raises(InvalidInput):
            loads(data[:length], format=format)


def test_a_changed_cell_fails_the_archives_checksum():
    data = dumps(BOARD, "npz").replace(BOARD.mask.tobytes(), (~BOARD.mask).tobytes())
    with pytest.raises(InvalidInput, match="damaged"):
        loads(data)


def test_another_kind_of_archive_is_refused():
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("sheet.xml", "<a/>")
    with pytest.raises(InvalidInput, match="one array"):
        loads(file.getvalue())
