"""A screenshot wherever a file is taken."""

import io
import json
from contextlib import suppress

import numpy as np
import pytest

import deminer
from deminer import FLAG, HIDDEN, InconsistentPosition, InvalidInput, Position, analyse, explain
from deminer._io.render import palette
from deminer._kernel import extras
from deminer._services.study import Study

pytest.importorskip("PIL")
from PIL import Image, ImageDraw

from tests.io.screenshot.pictures import POSITION, draw, saved

SHOT = draw(size=(32, 32), caption="Easy")
SMUDGED = (1, 3)


def smudged():
    image, (left, top, _, _) = SHOT.image.copy(), SHOT.box
    x, y = left + 32 * SMUDGED[1], top + 32 * SMUDGED[0]
    ImageDraw.Draw(image).polygon([(x + 3, y + 2), (x + 30, y + 18), (x + 8, y + 30)], "orange")
    return image


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    SHOT.image.save("shot.png")
    smudged().save("smudged.png")
    SHOT.image.crop((SHOT.box[0] + 48, 0, *SHOT.image.size)).save("cut.png")
    return tmp_path


def test_load_reads_a_picture_as_its_position(files):
    assert deminer.load("shot.png", mines=16) == POSITION
    assert deminer.loads(saved(SHOT.image, "JPEG"), format="screenshot", mines=16) == POSITION
    assert deminer.load_all("shot.png") == [Position(POSITION.cells, None)]
    assert deminer.load("shot.png", cut="top") == Position(POSITION.cells, None, "top")


@pytest.mark.parametrize(
    ("name", "words"), [("smudged.png", r"check .*\(1, 3\)"), ("cut.png", "16 mines is dropped")]
)
def test_load_warns_once_and_at_the_callers_line(files, name, words):
    with pytest.warns(UserWarning, match=words) as caught:
        deminer.load(name, mines=16)
    assert [warning.filename for warning in caught] == [__file__]


def test_a_clear_picture_gets_the_answer_of_its_text(files, command):
    text = command("analyse", "-", stdin=str(POSITION))
    for total in (["--mines", 16], ["--mines-left", 16 - (POSITION.cells == FLAG).sum()]):
        shot = command("analyse", "shot.png", *total)
        assert shot == (0, f"{text.out}Read from a picture, so check the grid.\n", "")


def test_what_rests_on_a_doubt_is_marked(files, command):
    found = json.loads(command("analyse", "smudged.png", "--json").out)
    doubtful, resting = found["doubtful"], found["rests_on_doubts"]
    assert list(SMUDGED) in doubtful
    certain = found["safe"] + found["certain_mines"]
    assert certain
    assert resting
    assert not [cell for cell in resting if cell in certain]

    out = command("analyse", "smudged.png").out
    marks = sum(line.count("~") for line in out.splitlines() if "|" in line)
    assert marks == len({*map(tuple, doubtful + resting)} - {tuple(found["hint"]["cell"])})
    assert "--set" in out


@pytest.mark.parametrize("cell", [(2, 4), (3, 5), (5, 7), (7, 6), (6, 0)])
def test_firm_advice_holds_whatever_a_doubtful_cell_shows(cell):
    study, lost = Study(POSITION, doubtful=[cell]), set()
    move, resting = study.hint(), set(study.resting_on_doubts)
    for value in range(HIDDEN, 9):
        with suppress(InconsistentPosition):
            other = analyse(Position(POSITION.with_cell(cell, value).cells, None))
            assert move.cell in other.safe
            assert set(study.analysis.safe) - resting <= set(other.safe)
            assert set(study.analysis.certain_mines) - resting <= set(other.certain_mines)
            lost |= resting - {*other.safe, *other.certain_mines}
    assert lost == resting
    assert all(study.rests_on_doubts(explain(POSITION, each)) for each in resting)
    assert move.caveats == ("This move is safe whatever the doubtful cells show.",)


def test_a_pointer_makes_no_mine_look_safe(samples, command):
    path = samples / "screenshots-hard" / "pointer.png"
    move = json.loads(command("hint", path, "--json").out)
    assert move["risk"]
    assert (move["doubtful"], Position.parse(move["position"]).mines) == ([[8, 0]], 10)
    assert move["move_rests_on_doubts"]


def test_a_counters_total_is_not_converted_as_a_fact(files, command):
    draw(displays=["009", "042"]).image.save("counted.png")
    assert deminer.read_screenshot("counted.png").counted
    converted = command("convert", "counted.png")
    assert (Position.parse(converted.out).mines, "--mines" in converted.err) == (None, True)


def test_a_picture_that_ends_with_its_grid_is_a_crop_even_at_a_usual_size(files, command):
    game = deminer.Game("beginner", (4, 4), start="opening", seed=2)
    shot = draw(game.cells, size=(32, 32))
    shot.image.crop(shot.box).save("bare.png")
    assert len(json.loads(command("analyse", "bare.png", "--json").out)["cut"]) == 4
    assert Position.parse(command("convert", "bare.png").out).cut
    assert len(deminer.load("bare.png").cut) == 4
    assert deminer.load("bare.png", mines=10) == game.position
    assert json.loads(command("analyse", "bare.png", "--cut", "none", "--json").out)["cut"] == []


def test_our_own_drawing_of_a_doubt_or_a_cut_is_not_read_as_a_fact():
    crop = Position(POSITION.cells, None, "left")
    for drawing in (deminer.render.png(crop), deminer.render.png(POSITION, doubtful=[SMUDGED])):
        with pytest.raises(InvalidInput, match="deminer drew this picture"):
            deminer.read_screenshot(drawing)


def test_a_converted_crop_stays_a_crop(command):
    crop = "????\n1111\n0000\n"
    converted = command("convert", "-", "--mines", "unknown", stdin=crop).out
    assert json.loads(command("analyse", "-", "--json", stdin=converted).out)["safe"] == []
    whole = command("convert", "-", "--mines", "unknown", "--cut", "none", stdin=crop).out
    assert Position.parse(whole).cut == ()


def test_a_correction_ends_the_doubt(files, command):
    found = json.loads(command("hint", "smudged.png", "--set", "1,3=2", "--json").out)
    assert (found["doubtful"], found["notes"], found["move_rests_on_doubts"]) == ([], [], False)
    assert np.array_equal(Position.parse(found["position"]).cells, POSITION.cells)
    fixed = command("convert", "smudged.png", "--set", "(1, 3)=2", "--mines", 16)
    assert fixed == (0, f"{POSITION}\n", "")


def test_hint_shows_the_grid_and_convert_the_doubts(files, command):
    out = command("hint", "smudged.png").out
    assert "~" in out.splitlines()[1 + SMUDGED[0]]
    assert "Doubtful: " in out
    converted = command("convert", "smudged.png")
    assert "(1, 3)" in converted.err
    assert Position.parse(converted.out).cells[SMUDGED] == HIDDEN != POSITION.cells[SMUDGED]
    assert json.loads(command("convert", "smudged.png", "--json").out)["doubtful"] == [[1, 3]]


def test_a_reading_that_fits_nothing_is_shown_with_its_error(files, command):
    status, out, err = command("analyse", "shot.png", "--mines", 2)
    assert (status, out) == (2, "")
    assert "0|  .  .  .  1  ?" in err
    assert "do not fit a total of 2" in err


def test_box_and_shape_reach_the_reader(command):
    left, top, _, bottom = SHOT.box
    options = "--box", left, top, left + 5 * 32, bottom, "--shape", 9, 5
    out = command("analyse", "-", "--json", *options, stdin=saved(SHOT.image)).out
    assert Position.parse(json.loads(out)["position"]) == Position(
        POSITION.cells[:, :5], None, "right"
    )


@pytest.mark.parametrize("words", [["analyse"], ["hint"], ["analyse", "--mines", 16]])
def test_png_draws_over_the_picture(files, command, words):
    assert command(*words, "smudged.png", "--png", "out.png", "--svg", "out.svg").status == 0
    drawn = np.asarray(Image.open(io.BytesIO((files / "out.png").read_bytes())))
    above = np.s_[: SHOT.box[1]]
    assert np.array_equal(drawn[above], np.asarray(SHOT.image)[above])
    assert (drawn == palette.DOUBT).all(-1).any()
    assert "in doubt" in (files / "out.svg").read_text("utf-8")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["analyse", "shot.png", "--png", "./shot.png"], "is the input"),
        (["analyse", "shot.png", "--set", "1,3"], "ROW,COL=VALUE"),
        (["analyse", "shot.png", "--set", "1,3=9"], "ROW,COL=VALUE"),
        (["analyse", "shot.png", "--set", "9,0=1"], "outside the board"),
        (["analyse", "shot.png", "--symbols", "#=covered"], "no text"),
        (["analyse", "4x3:0,0,m6a4", "--shape", 3, 4], "for a screenshot"),
        (["analyse", "cut.png", "--mines", 16, "--win-chances"], "is dropped"),
        (["metrics", "shot.png"], "not a board"),
        (["convert", "shot.png", "--format", "screenshot"], "only read"),
    ],
)
def test_refusals(files, command, words, message):
    status, out, err = command(*words)
    assert (status, out) == (2, "")
    assert message in err


def test_other_kinds_of_picture_are_named_as_such():
    for data in (b"%PDF-1.7\n", b"\0\0\0\x18ftypheic"):
        with pytest.raises(InvalidInput, match="save it as a PNG"):
            deminer.loads(data)


def test_a_missing_extra_says_how_to_install_it(files, command, monkeypatch):
    monkeypatch.setattr(extras, "find_spec", lambda module: None)
    status, _, err = command("analyse", "shot.png")
    assert status == 2
    assert 'pip install ".[screenshot]"' in err
