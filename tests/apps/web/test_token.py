"""A server with a token answers only those who have it, by any way in."""

import json
from urllib.parse import quote

import pytest

from deminer import Position
from tests.apps.web.pages import click, clipboard, expect, expect_board, expect_said
from tests.apps.web.serving import link_to

pytest.importorskip("starlette")

from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

TOKEN = 'a+b/c="d;e"&f%41#\\'  # Each sign means something in an address or a cookie.
BEARER = {"Authorization": f"Bearer {TOKEN}"}
EASY = {"cells": [[1, -1]], "mines": 1}
WAYS_IN = [
    ("/", None),
    ("/static/js/odds/main.js", None),
    ("/openapi.json", None),
    ("/api/analyse", EASY),
    ("/private/records", {}),
]


@pytest.fixture(scope="module")
def locked(new_server):
    with new_server(f"--token={TOKEN}") as running:
        yield running


def cookie_of(server):
    reply = server.send(f"/?token={quote(TOKEN)}")
    return {"Cookie": reply.headers["set-cookie"].partition("; ")[0]}


@pytest.mark.parametrize(("path", "body"), WAYS_IN)
def test_every_route_takes_the_token_and_nothing_else(locked, path, body):
    cookie = cookie_of(locked)
    for headers in (BEARER, {"Authorization": f"bearer  {TOKEN}"}, cookie):
        assert locked.send(path, body, headers).status == 200
    offers = "Bearer", f"Bearer {TOKEN[:-1]}", f"Bearer {TOKEN}x", "Bearer é", f"Basic {TOKEN}"
    stale = {"Cookie": cookie["Cookie"].partition("=")[0] + "=old"}
    for headers in ({}, stale, *({"Authorization": offer} for offer in offers)):
        reply = locked.send(path, body, headers)
        assert (reply.status, reply.headers["www-authenticate"]) == (401, "Bearer")
        assert "Authorization: Bearer" in reply.json["error"]
    for query in ("token=", "token=wrong", "token=%ff"):
        reply = locked.send(f"{path}?{query}", body)
        assert (reply.status, reply.headers["set-cookie"]) == (401, None)


def test_the_socket_needs_the_token(locked):
    address = f"ws://127.0.0.1:{locked.port}/private/line"
    for headers in ({}, {"Authorization": "Bearer wrong"}):
        with pytest.raises(InvalidStatus, match="403"):
            connect(address, additional_headers=headers).close()
    for headers in (BEARER, cookie_of(locked)):
        with connect(address, additional_headers=headers) as line:
            line.send("odds {}")
            assert "faults" in json.loads(line.recv())


def test_the_token_does_not_let_another_site_in(locked):
    headers = cookie_of(locked) | {"Origin": "http://example.test"}
    assert locked.send("/api/analyse", EASY, headers).status == 403


def test_an_address_with_a_token_redirects_to_this_server_without_it(locked):
    for path, place in ("/play", "/play"), ("//play", "/play"), ("/%5Cplay", "/%5Cplay"):
        reply = locked.send(f"{path}?token={quote(TOKEN)}")
        assert (reply.status, reply.headers["location"]) == (303, place)
        assert {"HttpOnly", "Max-Age=34560000"} <= set(reply.headers["set-cookie"].split("; "))
    assert locked.send("/play?token=old", None, cookie_of(locked)).headers["location"] == "/play"


@pytest.mark.native
def test_the_token_leaves_the_address_bar_and_is_in_no_link(locked, visit):
    link = link_to(position := Position.parse("1??\n???", 2))
    page = visit(link.replace("#", f"?token={quote(TOKEN)}#"), locked)
    expect_board(page, position)
    expect(page.locator("#moves li").first).to_be_visible()
    page.get_by_role("button", name="Copy link").click()
    assert page.url == clipboard(page) == locked.address + link
    assert page.evaluate("document.cookie") == ""


@pytest.mark.native
def test_a_move_outlives_a_restart_with_a_new_token(new_server, locked, visit):
    with new_server("--token=first") as server:
        page = visit("play?token=first", server)
        expect_said(page, (0, 0), "covered")
        server.kill()
        server.options = ["--token=second"]
        server.start()
        click(page, (0, 0), "right")
        expect(page.locator("#gone")).to_contain_text("new token")
        for printed in (server.printed, locked.printed):  # Neither cookie may replace the other.
            assert page.context.request.get(printed).ok
        expect(page.locator("#gone")).to_be_empty()
        page.reload()
        expect_said(page, (0, 0), "flag")
