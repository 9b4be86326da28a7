"""Review, Odds and Records, and what every page owes to every user."""

import signal

import pytest

import deminer
from deminer import Board, Position, Replay
from deminer._services.records import History
from deminer.records import Record, Records
from deminer.replays import dumps_replay
from tests.apps.web.pages import (
    clipboard,
    downloaded,
    expect,
    expect_board,
    expect_said,
    press,
    transfer,
)
from tests.apps.web.serving import link_to
from tests.io.replays.writers import evfs

pytestmark = pytest.mark.native

NAME = "<img src=x onerror=alert(1)>"
MOVES = [(0, "reveal", (2, 0)), (300, "flag", (0, 2)), (2600, "reveal", (1, 4))]
REPLAY = Replay.from_moves(Board.parse("5x3/2\n..*..\n....*\n....."), MOVES, player=NAME)
_FAULTS = """async () => (await axe.run()).violations.flatMap(
  ({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}`))"""


@pytest.fixture(scope="module")
def recorded(server):
    record = Record(
        REPLAY.board, History(None, [*REPLAY.moves]), won=False, milliseconds=2600, clicks=3
    )
    return Records(server.folder / "data/deminer").add(record).number


def test_a_replay_plays_back_and_any_moment_opens_in_analyse(visit):
    page = visit("analyse")
    transfer(page, "drop", dumps_replay(REPLAY, "evf"))
    expect(page.locator("#game-about")).to_have_text(f"5x3/2, by {NAME}")
    press(page, "Home", "ArrowRight")
    expect_board(page, REPLAY.position_after(1))
    page.get_by_label("Speed").fill("-3")
    press(page, "Space")
    expect(page.locator(".pointer")).to_be_visible()
    page.get_by_label("Speed").fill("5")
    expect_board(page, REPLAY.position_after(3))
    expect(page.locator("#graph .dot")).to_have_count(1)

    page.get_by_role("button", name="Needless guess").click()
    judged = deminer.review(REPLAY).moves[-1]
    expect(page.locator("#proof")).to_contain_text(judged.text)
    expect(page.locator("#graph-note")).to_contain_text(f"{judged.best_win_chance:.0%}")
    expect_said(page, judged.better, "best move")
    assert deminer.load_replay(downloaded(page, "Save as EVF")).moves == REPLAY.moves
    page.locator("#plot").click(position={"x": 50, "y": 20})
    expect_board(page, REPLAY.position_after(0))
    press(page, "ArrowRight", "a")
    expect(page.locator("#headline")).to_have_text("2 safe cells")
    page.go_back()
    expect(page.locator("#move-title")).to_have_text("Move 2 of 3")
    transfer(page, "drop", b"no replay")
    expect(page.locator("#message")).to_contain_text("no AVF")


def test_a_review_s_address_holds_its_file_game_and_move(visit):
    flags = [(100 * count, "flag", (0, 1)) for count in (1, 2, 3)]
    moves = [(0, "reveal", (0, 0)), *flags, (400, "chord", (0, 0))]
    chorded = Replay.from_moves(Board.parse("...\n*.*"), moves)
    page = visit("review")
    expect(page.locator("#open")).to_be_visible()
    transfer(page, "drop", dumps_replay(chorded, "evf"))
    expect(title := page.locator("#move-title")).to_have_text("Move 5 of 5")
    expect_said(page, (1, 0), "exploded")
    expect_said(page, (0, 1), "wrong flag")
    expect(page.locator("#graph-note")).to_contain_text("with good play")
    press(page, "Home")
    dot = page.locator(".dot").last.bounding_box()
    page.mouse.click(dot["x"] - 8, dot["y"])
    press(page, "ArrowLeft", "ArrowLeft")
    expect(page.locator("#proof")).to_contain_text("The flag at (0, 1) is taken off.")
    first = page.url.partition("#")[2]
    with page.expect_download() as download:
        page.get_by_role("button", name="Save as EVF").click()
    assert download.value.suggested_filename == "3x2-2-lost-0.40s.evf"

    transfer(page, "drop", evfs(*(dumps_replay(each, "evf") for each in (chorded, REPLAY))))
    page.get_by_role("link", name="5x3/2, lost").click()
    expect(title).to_have_text("Move 3 of 3")
    page.get_by_label("need no guess").check()
    expect(page.locator("#graph-note")).to_have_text("No-guess board: 100%")
    press(page, "ArrowLeft")
    page.reload()
    expect(title).to_have_text("Move 2 of 3")
    expect(page.locator("#overview")).to_contain_text("A no-guess board")
    page.evaluate("history.go(-3)")
    expect(title).to_have_text("Move 3 of 5")
    other = visit(f"review#{first}", page=page.context.new_page())
    expect(other.locator("#move-title")).to_have_text("Move 3 of 5")


def test_the_list_of_marked_moves_follows_the_move(visit):
    guesses = [(0, "reveal", (0, col)) for col in range(0, 60, 5)]
    long = Replay.from_moves(Board.parse(".*..." * 12), guesses)
    page = visit("review")
    expect(page.locator("#open")).to_be_visible()
    transfer(page, "drop", dumps_replay(long, "evf"))
    expect((rows := page.locator("#moments li")).last).not_to_be_in_viewport()
    expect(rows).to_have_count(11)
    press(page, "End", "ArrowUp")
    expect(rows.last).to_be_in_viewport()


def test_the_records_are_the_terminals(visit, server, recorded, command, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", server.variables["XDG_DATA_HOME"])
    page = visit("records")
    rows = page.get_by_label("Levels").locator("tr")
    expect(rows.first).to_be_visible()
    printed = command("records").out.partition("\n\n")[0].lower().splitlines()
    assert [row.lower().split() for row in rows.all_inner_texts()] == list(map(str.split, printed))
    page.get_by_role("link", name="5x3/2", exact=True).click()
    page.set_viewport_size({"width": 360, "height": 900})
    expect(page.get_by_label("Games", exact=True).locator("tbody tr")).to_have_count(1)
    expect(page.get_by_role("cell", name="2.60 s")).to_be_in_viewport(ratio=1)
    page.get_by_role("link", name=f"{recorded}. 5x3/2").click()
    expect(page.locator("#game-title")).to_have_text("Lost after 2.60 s")


def test_the_odds_follow_each_key(visit, command):
    page = visit("odds")
    page.get_by_role("button", name="Beginner").click()
    page.get_by_label("Revealed").fill("")
    for key, chance in (("6", "13.33%"), ("0", "47.62%")):
        press(page, key)
        expect(page.locator("#chance")).to_have_text(chance)
    page.get_by_role("button", name="Copy").click()
    printed = command("odds", "beginner", "--revealed", 60).out
    copied = clipboard(page).translate(dict.fromkeys(b":()")).split()
    assert copied == printed.replace(":", "").split()[: len(copied)]
    assert copied[-1] == "first."

    page.get_by_label("Flagged").fill("11")
    page.get_by_label("Width").fill("x")
    page.get_by_role("button", name="Calculate").click()
    expect(page.get_by_label("Width")).to_be_focused()
    expect(page.get_by_label("Width")).to_have_accessible_description("Give a whole number.")
    expect(page.locator("#flagged-fault")).to_contain_text("At most 10")
    page.get_by_role("button", name="Reset").click()
    expect(page.locator("#advice")).to_contain_text("Give the width")
    page.reload()
    expect(page.locator("#advice")).to_contain_text("Give the width")
    assert [field.input_value() for field in page.locator("input").all()] == [""] * 5
    page.go_back()
    expect(page.get_by_label("Flagged")).to_have_value("11")


def test_odds_that_are_out_of_date_go_when_the_server_does_not_answer(visit, server):
    page = visit("odds#width=9&height=9&mines=10")
    expect(page.locator("#chance")).to_have_text("12.35%")
    server.process.send_signal(signal.SIGSTOP)
    try:
        page.get_by_label("Mines").fill("20")
        expect(page.get_by_role("button", name="Copy")).to_be_disabled()
        assert "%" not in page.locator("#answer").inner_text()
    finally:
        server.process.send_signal(signal.SIGCONT)
    expect(page.locator("#chance")).to_have_text("24.69%")


@pytest.mark.parametrize(
    ("path", "ready"),
    [
        (link_to(Position.parse("01?F??\n0112??\n0001??\n112???\n??????", 6)), "#moves li"),
        ("play", ".cell"),
        ("review#game={}", "#moments li"),
        ("odds", "#working table"),
        ("records", "#tables table"),
    ],
    ids=["analyse", "play", "review", "odds", "records"],
)
def test_axe_finds_no_fault_and_a_phone_needs_no_sideways_scroll(
    visit, server, axe, recorded, path, ready
):
    server.ask("play/deal", {"level": "newbie", "kind": "standard"})
    page = visit(path.format(recorded))
    expect(page.locator(ready).first).to_be_visible()
    press(page, "b")
    page.evaluate(axe)
    assert page.evaluate(_FAULTS) == []
    page.get_by_label("light and dark").click()
    page.set_viewport_size({"width": 340, "height": 700})
    assert page.evaluate(_FAULTS) == []
    assert page.evaluate("document.documentElement.scrollWidth") == 340
