import io
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from rich.text import Text

from deminer import HIDDEN, BackendUnavailable, Board, InvalidInput, Position, explain, render
from deminer._io.render import palette
from deminer._solver.analysis import analyse

BOARD = Board.parse("..*..\n.....\n....*")
POSITION = Position.parse("5x3/3\n01F??\n0112X\n0001?")
HEAT = Position.parse("F1?1F??", 2)
CERTAIN = Position.parse("F1F1???", 1)
SVG = "{http://www.w3.org/2000/svg}"

# Machado, Oliveira and Fernandes's model of the three dichromacies, on linear RGB.
COLOUR_BLINDNESS = [
    [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
]


def grid_lines(thing, **options):
    return render.text(thing, **options).split("\n\n")[0].splitlines()[1:]


def linear(colour):
    return (np.array(colour) / 255) ** 2.2


def luminance(light):
    return light @ [0.2126, 0.7152, 0.0722]


def test_text_of_a_board_and_a_position():
    assert render.text(BOARD) == "   0 1 2 3 4\n0| . 1 * 1 .\n1| . 1 1 2 1\n2| . . . 1 *"
    assert grid_lines(POSITION) == ["0| . 1 F ? ?", "1| . 1 1 2 X", "2| . . . 1 ?"]


def test_text_of_a_heat_map():
    assert grid_lines(analyse(HEAT), mark=(0, 5)) == ["0| F33   1 67%   1 F33 >33 33%"]
    assert grid_lines(analyse(CERTAIN)) == ["0|   !   1   F   1   S   S   S"]
    assert render.text(analyse(CERTAIN)).endswith("S safe   F flagged mine   ! wrong flag")


def test_a_narrow_heat_map_tells_chances_from_clues():
    analysis = analyse(Position.parse("?1?" + "?" * 20, 2))
    assert grid_lines(analysis, columns=80)[0].startswith("0| 50  1 50 05 05")


def test_at_its_narrowest_a_heat_map_gives_its_lowest_chances_as_letters():
    analysis = analyse(Position.parse("?1?1?????F??\n????????????", 5))
    assert render.text(analysis, columns=30, mark=(0, 2)).splitlines() == [
        "   0   2   4   6   8  10",
        "0| b 1>a 1 b ? ? ? ? f ? ?",
        "1| b b a b b ? ? ? ? ? ? ?",
        "",
        "a 19%, b 21%, ? 24% chance of a mine",
        "f unproved flag   > next move",
    ]


def test_a_fragment_shows_its_cut_sides_and_its_density():
    fragment = Position(HEAT.cells, None, "left,top")
    assert render.text(fragment).endswith("\n\ncut on the left and top")
    for picture in (render.text, render.svg):
        assert "chance of a mine at a density of 10.0%" in picture(analyse(fragment, density=0.1))
    root = ElementTree.fromstring(fragment._repr_svg_())
    assert root.find(f"{SVG}title").text.endswith("7x1/? cut left,top")
    assert len(root.findall(f"{SVG}polyline")) == 2
    assert Image.open(io.BytesIO(render.png(fragment))).width == int(root.get("width"))
    assert render.rgb(fragment, cell_size=8).shape == (8, 56, 3)


def test_pictures_mark_the_clues_and_cells_of_each_step():
    position = Position.parse("1?1???", 2)
    steps = explain(position, (0, 3)).steps
    root = ElementTree.fromstring(render.svg(position, steps=steps))
    marks = [use.get("href").split("-")[2:] for use in root.findall(f"{SVG}use")[:6]]
    assert marks == [["clue1"], ["settled1"], ["clue2"], ["settled2"], [], []]
    assert f"2. {steps[1].text}" in " ".join(text.text for text in root.findall(f"{SVG}text"))
    changed = render.rgb(position, steps=steps) != render.rgb(position)
    assert changed.reshape(32, 6, -1).any((0, 2)).tolist() == [True] * 4 + [False] * 2
    coloured = Text.from_ansi(render.text(position, steps=steps, colour=True))
    assert [coloured.plain[s.start : s.end] for s in coloured.spans if s.style.underline] == [
        " 1"
    ] * 2


@pytest.mark.parametrize(("mines", "label"), [(1, "1%"), (399, "99%")])
def test_rounding_never_shows_certainty(mines, label):
    analysis = analyse(Position(np.full((20, 20), HIDDEN), mines))
    assert set(grid_lines(analysis)[0].split()[1:]) == {label}


def test_colour_adds_nothing_to_the_text():
    coloured = render.text(analyse(HEAT), colour=True)
    assert "\x1b[" in coloured
    assert Text.from_ansi(coloured).plain == render.text(analyse(HEAT))


@pytest.mark.parametrize("thing", [BOARD, POSITION])
def test_svg_and_pixels_put_each_cell_in_its_place(thing):
    symbols = np.array([line.split()[1:] for line in grid_lines(thing)]).ravel()
    uses = ElementTree.fromstring(render.svg(thing)).findall(f"{SVG}use")
    uses.sort(key=lambda use: (int(use.get("y")), int(use.get("x"))))
    blocks = render.rgb(thing, cell_size=16).reshape(3, 16, 5, 16, 3).swapaxes(1, 2)
    pixels = [block.tobytes() for row in blocks for block in row]
    for looks in ([use.get("href") for use in uses], pixels):
        assert len(set(zip(symbols, looks, strict=True))) == len(set(symbols)) == len(set(looks))


def test_an_svg_id_means_one_drawing_in_every_picture():
    drawings = {}
    for thing in (BOARD, POSITION, analyse(HEAT), analyse(CERTAIN)):
        root = ElementTree.fromstring(render.svg(thing, mark=(0, 0)))
        own = {f"#{g.get('id')}": ElementTree.tostring(g).strip() for g in root.iter(f"{SVG}g")}
        assert {use.get("href") for use in root.iter(f"{SVG}use")} <= own.keys()
        assert all(drawings.setdefault(name, drawing) == drawing for name, drawing in own.items())


def test_png_is_the_size_of_the_svg():
    root = ElementTree.fromstring(render.svg(analyse(HEAT)))
    image = Image.open(io.BytesIO(render.png(analyse(HEAT))))
    assert image.size == (int(root.get("width")), int(root.get("height")))


def test_pixels_are_the_callers_own():
    board = Board([[1]])
    render.rgb(board)[:] = 0
    assert render.rgb(board).any()


def test_a_large_board_is_drawn_smaller():
    board = Board(np.eye(600, 1000))
    assert render.rgb(board).shape == (3000, 5000, 3)
    assert board._repr_svg_() is None


@pytest.mark.parametrize("thing", [BOARD, POSITION])
def test_they_draw_themselves_in_jupyter(thing):
    assert (thing._repr_svg_(), thing._repr_png_()) == (render.svg(thing), render.png(thing))


def test_without_pillow_only_pixels_are_missing(monkeypatch):
    for module in ("deminer._kernel.extras", "deminer._io.render.notebook"):
        monkeypatch.setattr(f"{module}.find_spec", lambda name: None)
    assert BOARD._repr_png_() is None
    with pytest.raises(BackendUnavailable, match="'png' extra"):
        render.png(BOARD)


@pytest.mark.parametrize(
    ("thing", "options", "cause"),
    [
        ("..*", {}, "only a Board"),
        (BOARD, {"mark": (-1, 0)}, "outside"),
        (BOARD, {"steps": [(0, 0)]}, "steps must be"),
        (BOARD, {"cell_size": 0}, "at least 1"),
        (Board(np.eye(100)), {"cell_size": 200}, "pixels"),
        (Board(np.eye(1001, dtype=bool)), {}, "1,000,000 cells"),
    ],
    ids=["type", "mark", "steps", "size", "pixels", "cells"],
)
def test_bad_input_is_refused(thing, options, cause):
    with pytest.raises(InvalidInput, match=cause):
        render.png(thing, **options)


@pytest.mark.parametrize("vision", [np.eye(3), *COLOUR_BLINDNESS])
def test_the_heat_map_reads_without_colour_vision(vision):
    def seen(colour):
        return np.clip(linear(colour) @ np.transpose(vision), 0, 1)

    ramp = seen([palette.heat(percent) for percent in range(0, 101, 5)])
    assert (np.diff(luminance(ramp)) < 0).all()
    distances = np.linalg.norm(ramp ** (1 / 2.2) - seen(palette.SAFE) ** (1 / 2.2), axis=1)
    assert distances.min() > 0.4


def test_every_label_has_enough_contrast():
    fills = [palette.SAFE, palette.MINE, *map(palette.heat, range(101))]
    pairs = [(fill, palette.ink_on(fill)) for fill in fills]
    for pair in pairs + [(palette.OPEN, ink) for ink in palette.NUMBERS[1:]]:
        dark, light = sorted(luminance(linear(pair)))
        assert (light + 0.05) / (dark + 0.05) >= 4.5, pair


def test_plain_text_loads_no_other_way_of_drawing():
    code = (
        "import sys, deminer; from deminer._io import render\n"
        "print(render.text(deminer.analyse(deminer.Position([[1, -1]], 1)))); print(*sys.modules)"
    )
    printed = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    loaded = {name.rpartition(".")[2] for name in printed.splitlines()[-1].split()}
    assert "_terminal" in loaded
    assert not loaded & {"_raster", "_svg", "_shapes", "_overlay", "rich", "evaluation"}
