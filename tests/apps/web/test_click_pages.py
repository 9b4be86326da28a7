"""The fewest clicks on the pages."""

from functools import partial

import pytest

from deminer import Board, Game, Replay, efficient_move, fewest_clicks, generate
from deminer.replays import dumps_replay
from tests.apps.web.pages import click, expect, expect_board, expect_said, press, transfer
from tests.apps.web.serving import link_to
from tests.services.coach.test_clicks import BY_HAND, CROSS, replay_of

pytestmark = pytest.mark.native


def test_a_win_shows_the_fewest_and_leads_to_its_wasted_clicks(visit, server):
    name = server.ask("play/deal", {"level": "beginner", "kind": "hard"})["id"]
    server.ask("play/moves", {"id": name, "after": 0, "moves": [[0, "reveal", 4, 4]]})
    assert server.send("/private/play/fewest", {"id": name}).status == 400
    board = Board(server.game(name).board.mask)
    _, *moves, (action, last) = (plan := fewest_clicks(board, (4, 4))).moves
    moves = [("flag", last), ("flag", last), *moves]
    server.ask("play/moves", {"id": name, "after": 1, "moves": [[0, a, *at] for a, at in moves]})
    page = visit(f"play#{name}")
    expect_board(page, server.game(name).position)
    click(page, last, "middle" if action == "chord" else "left")
    expect(told := page.locator("#fewest")).to_contain_text(f"start are {plan.clicks}:")
    expect(told).to_contain_text(f"{plan.clicks + 2} clicks")
    text = told.inner_text()
    page.get_by_role("link", name="Review the clicks").click()
    expect(page.locator("#clicks-overview")).to_contain_text(text)


def test_a_review_marks_waste_and_plays_the_shortest_game_from_its_address(visit, axe):
    replay, asked = replay_of(CROSS, BY_HAND), []
    page = visit("review")
    expect(page.locator("#open")).to_be_visible()
    with page.expect_response("**/review/graph"):
        page.on("request", note := lambda request: asked.append(request.url.rpartition("/")[2]))
        transfer(page, "drop", dumps_replay(replay, "evf"))
    page.remove_listener("request", note)
    assert not {"clicks", "shortest"} & {*asked}

    press(page, "c")
    page.get_by_role("button", name="3 clicks lost").click()
    page.reload()
    expect_said(page, (0, 0), "a wasted click")
    expect_said(page, (1, 1), "chord, click 3")
    expect(page.locator("#loss")).to_contain_text("flag (0, 1) and (2, 1), and chord (1, 1)")
    expect(page.locator("#loss")).to_be_in_viewport(ratio=1)
    expect(page.locator("#graph .waste")).to_have_count(3)
    page.evaluate(axe)
    assert page.evaluate("async () => (await axe.run()).violations") == []

    press(page, "s")
    expect(title := page.locator("#move-title")).to_have_text("Move 1 of 4 in the shortest game")
    press(page, "End", "ArrowLeft")
    page.reload()
    expect(page.locator("#proof")).to_contain_text("Chord (1, 1).")
    expect_board(page, replay_of(CROSS, fewest_clicks(CROSS).moves).position_after(3))
    page.go_back()
    expect(title).to_have_text("Move 2 of 7")
    expect(page.locator("#losses li")).to_have_count(1)


def test_a_board_past_an_exact_count_has_its_bounds(monkeypatch):
    from deminer._apps.web.handlers import review

    monkeypatch.setattr(review, "ClickJudge", partial(review.ClickJudge, budget=1e-9))
    board = generate("beginner", seed=3)
    replay = Replay.from_moves(board, [(0, "reveal", board.first_click)])
    body = b"{}\n" + dumps_replay(replay, "evf")
    found = review.clicks(body)
    assert ("not proved: at least" in found["overview"], found["losses"]) == (True, [])
    assert review.shortest(body)["game"]["name"] == "the shortest game found"


def test_analyse_shows_the_efficient_move_while_it_is_wanted(visit):
    position = Game(generate("beginner", no_guess=True, seed=3)).position
    move, page = efficient_move(position), visit(link_to(position))
    expect(page.locator("#moves li").first).to_be_visible()
    press(page, "e")
    page.reload()
    expect(page.locator("#efficient-move")).to_contain_text(move.text)
    expect_said(page, move.cell, "efficient move")
    transfer(page, "paste", "2x2/1\n1?\n??")
    expect(page.locator("#efficient-move")).to_contain_text("the chance to win comes first")
    expect(page.locator("#board .best.efficient")).to_have_count(1)
    transfer(page, "paste", "2x2/1\n1F\nFF")
    expect(page.locator("#efficient-move")).to_contain_text("comes first: unflag and open")
    expect(page.locator("#board .best.efficient")).to_have_count(1)
    page.get_by_role("button", name="Efficient move").click()
    expect(page.locator(".cell.efficient")).to_have_count(0)


def test_an_efficient_chord_is_drawn_with_its_flags(visit):
    game = Game(generate("intermediate", no_guess=True, seed=3))
    while (move := efficient_move(game.position)).action != "flag":
        getattr(game, move.action)(*move.cell)
    page = visit(link_to(game.position))
    expect(page.locator("#moves li").first).to_be_visible()
    press(page, "e")
    expect_said(page, move.cell, "efficient move: flag, click 1")
    expect(page.locator('#board [aria-label*="efficient move: chord"]')).to_have_count(1)


def test_an_efficient_guess_follows_the_deeper_search(visit):
    cells = "c" * 21 + "1111ccccc101cccccc112" + "c" * 39
    page = visit(f"analyse#v=1&size=9x9&mines=14&cells={cells}")
    expect(page.locator("#moves li").first).to_be_visible()
    press(page, "e")
    expect(page.locator("#board .best.efficient")).to_have_count(1)
    before = page.locator("#efficient-move").inner_text()
    page.locator("#deeper").click()
    expect(page.locator("#efficient-move")).not_to_have_text(before)
    expect(page.locator("#board .best.efficient")).to_have_count(1)
