"""A random walk on Analyse, held at each step to the library's answer for what the user entered.

DEMINER_WALK_STEPS and DEMINER_WALK_SEED give a longer walk, or another.
"""

import os
import random
import re
from collections import Counter
from dataclasses import dataclass, replace

import numpy as np
import pytest

import deminer
from deminer import FLAG, HIDDEN, Position
from tests.apps.web.pages import clipboard, middle, press, transfer
from tests.apps.web.serving import link_to
from tests.io.screenshot import pictures
from tests.io.screenshot.test_commands import smudged

pytestmark = pytest.mark.native

SIDES = ("left", "top", "right", "bottom")
MOST_VISITS = 40  # A browser forgets those before the last 50.
_AWAIT_A_QUESTION = """() => {
  const verdict = document.getElementById("verdict");
  window.isAwaited = true;
  new MutationObserver((_, watch) => {
    if (verdict.ariaBusy === "true") watch.disconnect(), window.isAwaited = false;
  }).observe(verdict, { attributeFilter: ["aria-busy"] });
}"""
_SHOWN = """async () => {
  const one = (id) => document.getElementById(id);
  const all = (query, read) => [...document.querySelectorAll(query)].map(read);
  const end = performance.now() + 20_000;
  while (window.isAwaited || one("verdict").ariaBusy !== "false") {
    if (performance.now() > end) throw new Error("the page gave no answer");
    await new Promise((resume) => setTimeout(resume, 5));
  }
  return {
    cells: all("[role=row]", (row) => [...row.children].map((cell) => cell.ariaLabel)),
    total: one("mines").value,
    cut: all("#cut :checked", (side) => side.value),
    headline: one("headline").textContent,
    advice: one("advice").textContent,
    assumptions: one("assumptions").textContent,
    listed_safe: all("#moves button", (row) => row.children[1].innerText === "safe" && row.value),
  };
}"""


@dataclass(frozen=True)
class Entered:
    """What the user has said, by the manual's rules."""

    rows: tuple
    total: int | None = None
    cut: frozenset = frozenset()
    doubtful: frozenset = frozenset()
    is_total_assumed: bool = False
    is_cut_assumed: bool = False
    has_notes: bool = False

    @property
    def cells(self):
        return np.array(self.rows)

    @property
    def sides(self):
        gives_way = self.is_cut_assumed and self.total is not None
        return [side for side in SIDES if side in self.cut and not gives_way]

    @property
    def mines(self):
        return None if self.sides else self.total

    def with_cell(self, place, value):
        cells, doubtful = self.cells, self.doubtful - {place}
        cells[place] = value
        has_notes = self.has_notes and bool(doubtful or not self.doubtful)
        return replace(self, rows=rows_of(cells), doubtful=doubtful, has_notes=has_notes)

    def resized(self, height, width):
        cells, old = np.full((height, width), HIDDEN), self.cells[:height, :width]
        cells[: old.shape[0], : old.shape[1]] = old
        doubtful = frozenset(
            (row, col) for row, col in self.doubtful if row < height and col < width
        )
        return replace(self, rows=rows_of(cells), doubtful=doubtful)


def rows_of(cells):
    return tuple(map(tuple, np.asarray(cells).tolist()))


def check(page, entered):
    """Gives the kind of answer that was due."""
    shown, cells = page.evaluate(_SHOWN), entered.cells
    faces = {HIDDEN: "covered", FLAG: "flag"}
    labels = {
        place: shown["cells"][place[0]][place[1]].split(", ") for place in np.ndindex(cells.shape)
    }
    assert np.shape(shown["cells"]) == cells.shape
    assert [words[0] for words in labels.values()] == [faces.get(n, str(n)) for n in cells.flat]
    assert {place for place in labels if "perhaps misread" in labels[place]} == entered.doubtful
    assert (shown["total"], shown["cut"]) == (str(entered.total).replace("None", ""), entered.sides)

    assumes_total = entered.is_total_assumed and entered.mines is not None
    assumes_cut = entered.is_cut_assumed and bool(entered.sides)
    try:
        position = Position(cells, entered.mines, entered.sides)
        risks = firm = deminer.analyse(position).probabilities
    except (deminer.InconsistentPosition, deminer.InvalidInput):
        assert shown["headline"] == "This cannot be"
        assert not any("safe" in word for words in labels.values() for word in words)
        return "conflict"
    assert ("from a counter" in shown["assumptions"]) == assumes_total
    assert ("taken for a crop" in shown["assumptions"]) == assumes_cut
    others = re.sub("(The total of|Nothing shows) .*", "", shown["assumptions"])
    assert bool(others) == entered.has_notes
    if is_in_doubt := bool(entered.doubtful or assumes_total):
        for place in entered.doubtful:
            cells[place] = HIDDEN
        firm = deminer.analyse(Position(cells, None, entered.sides)).probabilities.copy()
        for place in entered.doubtful:
            firm[place] = np.nan

    for place in map(tuple, np.argwhere(entered.cells < 0).tolist()):
        said, risk, is_flag = labels[place], risks[place], entered.cells[place] == FLAG
        certain = {"safe", "wrong flag", "mine", "proved safe", "proved mine"}.intersection(said)
        if risk not in (0, 1):
            assert not certain
            figure = re.match(r"<?(\d+)% chance of a mine", said[1])[1]
            assert abs(int(figure) - 100 * risk) <= 1
        elif firm[place] != risk:
            assert not certain
            assert said[1].startswith("perhaps a mine" if risk else "perhaps safe")
        elif risk == 0:
            assert said[1] == ("wrong flag" if is_flag else "safe")
        else:
            assert is_flag or said[1] == "mine"

    if shown["headline"].startswith("The game is") or entered.cells.max() < 0:
        return "no move, or the first"
    safe = {f"{row},{col}" for row, col in np.argwhere(firm == 0)}
    assert (re.match(r"(\d+) safe", shown["headline"]) or [0, "0"])[1] == str(len(safe))
    assert safe.issuperset(filter(None, shown["listed_safe"]))
    assert bool(shown["listed_safe"][0]) == bool(safe)
    if not is_in_doubt:
        assert shown["advice"] == deminer.hint(position).text
    return "in doubt" if is_in_doubt else "fragment" if entered.mines is None else "whole"


class Walk:
    """Each step acts on the page as a user would, and notes what that user now means."""

    def __init__(self, page, seed):
        self.page, self.random = page, random.Random(seed)
        self.visits, self.at = [Entered(((HIDDEN,) * 9,) * 9, 10)], 0
        self.past, self.future, self.is_typing = [], [], False
        counted = pictures.draw(displays=["009", "042"]).image
        self.shots = [
            (data, deminer.read_screenshot(data))
            for data in map(pictures.saved, (smudged(), counted))
        ]
        assert self.shots[0][1].doubtful
        assert self.shots[1][1].counted

    @property
    def entered(self):
        return self.visits[self.at]

    def edited(self, entered, is_typing=False):
        if not (is_typing and self.is_typing):
            self.past.append(self.entered)
        self.visits[self.at], self.future, self.is_typing = entered, [], is_typing

    def opened(self, entered):
        if entered != self.entered:
            self.visits = [*self.visits[: self.at + 1], self.entered][-MOST_VISITS:]
            self.at = len(self.visits) - 1
        self.edited(entered)

    def paste(self, content, entered):
        self.page.evaluate(_AWAIT_A_QUESTION)
        transfer(self.page, "paste", content)
        self.opened(entered)

    def any_cell(self):
        doubtful = sorted(self.entered.doubtful)
        if doubtful and self.random.random() < 0.1:
            return self.random.choice(doubtful)
        return tuple(map(self.random.randrange, self.entered.cells.shape))

    def any_game(self):
        level = (
            f"{self.random.randint(4, 7)}x{self.random.randint(4, 6)}/{self.random.randint(3, 5)}"
        )
        board = deminer.generate(level, (0, 0), start="opening", seed=self.random.randrange(10**6))
        game = deminer.Game(board)
        return self.any_game() if game.over else game.position

    def set_cell(self, place, value):
        if (entered := self.entered.with_cell(place, value)) != self.entered:
            self.edited(entered)

    def type_in_cell(self):
        place, value = self.any_cell(), self.random.choice([HIDDEN] * 8 + [0, 1, 1, 1, 2, 3])
        self.page.mouse.click(*self.point_at(place))
        press(self.page, "c" if value == HIDDEN else str(value))
        self.set_cell(place, value)

    def point_at(self, place):
        self.page.evaluate("document.activeElement.blur(), scrollTo(0, 0)")
        return middle(self.page, place)

    def flag(self):
        place = self.any_cell()
        self.page.mouse.click(*self.point_at(place), button="right")
        self.set_cell(place, HIDDEN if self.entered.cells[place] == FLAG else FLAG)

    def type_in_total(self):
        text = str(self.entered.total).replace("None", "")
        self.page.locator("#mines").press("End")
        if text and (len(text) > 1 or text == "0" or self.random.random() < 0.9):
            press(self.page, "Backspace")
            text = text[:-1]
        else:
            press(self.page, digit := self.random.choice("3456"))
            text += digit
        total = int(text) if text else None
        self.edited(replace(self.entered, total=total, is_total_assumed=False), is_typing=True)

    def tick_side(self):
        sides = self.entered.sides
        side = self.random.choice(sides if sides and self.random.random() < 0.7 else SIDES)
        self.page.locator(f"#cut [value={side}]").click()
        cut = frozenset(sides) ^ {side}
        is_assumed = not cut and self.entered.total is not None
        cut = frozenset(SIDES) if is_assumed else cut
        self.edited(replace(self.entered, cut=cut, is_cut_assumed=is_assumed))

    def resize(self):
        shape, axis = list(self.entered.cells.shape), self.random.randrange(2)
        shape[axis] += (
            self.random.choice([-1, 1]) if 3 < shape[axis] < 11 else 1 if shape[axis] < 4 else -1
        )
        self.page.locator(("#height", "#width")[axis]).fill(str(shape[axis]))
        press(self.page, "Tab")
        self.edited(self.entered.resized(*shape))

    def settle(self):
        entered = self.entered
        if entered.doubtful:
            name, change = "All are right", {"doubtful": frozenset(), "has_notes": False}
        elif entered.has_notes:
            name, change = "It was read right", {"has_notes": False}
        elif entered.is_total_assumed:
            name, change = "The total is", {"is_total_assumed": False}
        elif entered.mines != entered.total:
            name, change = "It is a whole board", {"cut": frozenset()}
        else:
            return False
        self.page.get_by_role("button", name=name).click()
        return self.edited(replace(entered, **change))

    def travel(self, button, source, target):
        if not source:
            return False
        self.page.locator(button).click()
        target.append(self.entered)
        self.visits[self.at], self.is_typing = source.pop(), False
        return None

    def undo(self):
        return self.travel("#undo", self.past, self.future)

    def redo(self):
        return self.travel("#redo", self.future, self.past)

    def paste_text(self):
        position, kind = self.any_game(), self.random.choice(["whole", "bare", "symbols"])
        rows, grid = rows_of(position.cells), str(position).partition("\n")[2]
        if kind == "whole":
            return self.paste(str(position), Entered(rows, position.mines))
        text = grid.replace("?", "#") if kind == "symbols" else grid
        try:
            deminer.loads(text, mines="unknown")
        except deminer.InvalidInput:
            return False
        entered = Entered(rows, None, frozenset(SIDES), is_cut_assumed=True, has_notes=text != grid)
        return self.paste(text, entered)

    def paste_screenshot(self):
        data, seen = self.random.choice(self.shots)
        position = seen.position
        parts = rows_of(position.cells), position.mines, frozenset(position.cut)
        doubtful = frozenset(seen.doubtful)
        self.paste(data, Entered(*parts, doubtful, seen.counted, has_notes=bool(seen.notes)))

    def paste_link(self):
        position = self.any_game()
        self.paste(link_to(position), Entered(rows_of(position.cells), position.mines))

    def copy_text(self):
        """Another program that reads it must find nothing safe that is not firmly so."""
        self.page.get_by_role("button", name="Copy text").click()
        entered, cells = self.entered, self.entered.cells
        for place in entered.doubtful:
            cells[place] = HIDDEN
        mines = None if entered.is_total_assumed else entered.mines
        if (mines or 0) <= cells.size:
            assert deminer.loads(clipboard(self.page)) == Position(cells, mines, entered.sides)

    def forget_edits(self):
        self.past, self.future, self.is_typing = [], [], False

    def reload(self):
        self.page.reload()
        self.forget_edits()

    def visit(self, step):
        if not 0 <= self.at + step < len(self.visits):
            return False
        # The address has an edit sooner than a hand could reach Back.
        self.page.wait_for_function(
            "() => location.href.endsWith(JSON.parse(sessionStorage.position))"
        )
        left = self.page.evaluate("navigation.currentEntry.key")
        self.page.go_back() if step < 0 else self.page.go_forward()
        self.page.wait_for_function("(left) => navigation.currentEntry.key !== left", arg=left)
        self.at += step
        return self.forget_edits()

    def back(self):
        return self.visit(-1)

    def forward(self):
        return self.visit(1)

    def new_tab(self):
        self.page.get_by_role("button", name="Copy link").click()
        link = clipboard(self.page)
        self.page.wait_for_function("(link) => location.href === link", arg=link)
        other = self.page.context.new_page()
        other.goto(link)
        check(other, self.entered)
        other.close()


WEIGHTS = {
    Walk.type_in_cell: 16,
    Walk.flag: 5,
    Walk.type_in_total: 14,
    Walk.tick_side: 12,
    Walk.resize: 4,
    Walk.settle: 3,
    Walk.undo: 7,
    Walk.redo: 7,
    Walk.paste_text: 6,
    Walk.paste_screenshot: 5,
    Walk.paste_link: 1,
    Walk.copy_text: 2,
    Walk.reload: 6,
    Walk.back: 7,
    Walk.forward: 6,
    Walk.new_tab: 1,
}


def test_no_walk_differs_from_the_library(visit):
    steps = int(os.environ.get("DEMINER_WALK_STEPS", 40))
    page, taken, answers = visit("analyse"), [], Counter()
    walk = Walk(page, int(os.environ.get("DEMINER_WALK_SEED", 3)))
    while len(taken) < steps:
        (step,) = walk.random.choices(list(WEIGHTS), WEIGHTS.values())
        if step(walk) is not False:
            taken.append(step.__name__)
            try:
                answers[check(page, walk.entered)] += 1
            except AssertionError as error:
                pytest.fail(f"step {len(taken)}, after {taken[-8:]}, at {page.url}: {error}")
    print(Counter(taken), answers)
    assert {"whole", "fragment", "in doubt"} <= set(answers)
