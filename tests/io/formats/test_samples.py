"""Files written by other programs give the values that those programs give."""

import json
from dataclasses import asdict

import numpy as np
import pytest

from deminer import FLAG, Board, InconsistentPosition, InvalidInput, Position
from deminer._io.formats import dumps, load, load_all, loads
from deminer._solver.analysis import analyse


@pytest.fixture
def entries(samples):
    expected = json.loads((samples / "expected.json").read_text())
    assert len(expected) > 50
    return [(samples / name, entry) for name, entry in expected.items()]


def load_sample(path, entry, **options):
    return load(path, mines=entry["mines"] if path.parent.name == "minesweepr" else None, **options)


def annotated(board, zero):
    numbers = np.where(board.mask, "*", board.numbers.astype(str))
    return ["".join(row).replace("0", zero) for row in numbers]


def test_kinds_sizes_and_views(entries):
    for path, entry in entries:
        thing = load_sample(path, entry)
        assert type(thing) is {"board": Board, "position": Position}[entry["kind"]], path
        assert str(thing.level) == "{width}x{height}/{mines}".format(**entry), path
        if "view" in entry:
            assert str(thing).replace("F", "?").split()[1:] == entry["view"], path
        if "flags" in entry:
            assert np.count_nonzero(thing.cells == FLAG) == entry["flags"], path
        if path.parent.name == "tatham":
            assert list(thing.first_click or []) == entry.get("start", []), path


def test_layouts(entries):
    for path, entry in entries:
        if "layout" in entry:
            board = load_sample(path, entry, kind="board")
            assert str(board).split("\n")[1:] == entry["layout"], path
        else:
            with pytest.raises(InvalidInput, match="where the mines are"):
                load_sample(path, entry, kind="board")


def test_metrics(entries):
    for path, entry in entries:
        if "layout" in entry:
            metrics = asdict(load_sample(path, entry, kind="board").metrics())
            assert metrics == {name: entry[name] for name in metrics}, path


def test_analyses(entries):
    for path, entry in entries:
        if entry.get("consistent"):
            analysis = analyse(load_sample(path, entry))
            assert len(analysis.safe) == entry["safe"], path
            assert np.nanmin(analysis.probabilities) == pytest.approx(entry["lowest"]), path
        elif "consistent" in entry:
            with pytest.raises(InconsistentPosition):
                analyse(load_sample(path, entry))


@pytest.mark.parametrize(
    ("pattern", "format"),
    [
        ("mbf/*.mbf", "mbf"),
        ("mbf/*.hex", "mbf-hex"),
        ("pttacg/*", "pttacg"),
        ("tatham/*[0-9et].txt", "tatham"),
        ("kattis/*.in", "kattis"),
        ("uva/*.in", "uva"),
        ("discord/*", "discord"),
        ("mine/*no-flags.mine", "mine"),
    ],
)
def test_writers_give_the_other_programs_bytes(samples, pattern, format):
    paths = list(samples.glob(pattern))
    assert paths
    for path in paths:
        original = path.read_bytes() if format == "mbf" else path.read_text().strip()
        assert dumps(load_all(path), format) == original, path


def test_uva_answer(samples):
    boards = load_all(samples / "uva/two-fields.in")
    fields = ["\n".join([f"Field #{k}:", *annotated(b, "0")]) for k, b in enumerate(boards, 1)]
    assert "\n\n".join(fields) + "\n" == (samples / "uva/two-fields.out").read_text()
    assert load_all(samples / "uva/two-fields.out") == boards


@pytest.mark.parametrize("name", ["minesweeper", "flower-field"])
def test_exercism_answers(samples, name):
    cases = json.loads((samples / f"exercism/{name}.json").read_text())["cases"]
    assert len(cases) > 10
    fields = [rows for case in cases for rows in case["input"].values() if any(rows)]
    assert load_all(samples / f"exercism/{name}.json") == [loads(json.dumps(f)) for f in fields]
    for case in cases:
        (rows,) = case["input"].values()
        for text in (json.dumps(rows), json.dumps(case), "\n".join(rows)):
            if not any(rows):
                with pytest.raises(InvalidInput, match="no cells"):
                    loads(text)
                continue
            assert annotated(loads(text), " ") == case["expected"], text
            assert loads(json.dumps(case["expected"])) == loads(text)
