"""The routes behind the Play page, and the store that they share with other windows."""

from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import deminer
from deminer._services.playing import saving
from deminer.records import Records

pytest.importorskip("starlette")

from deminer._apps.web import _limits
from deminer._apps.web.handlers import records, review
from deminer._apps.web.handlers.play import Play
from deminer._services.engine.keys import Keys


def in_process():
    """Another server on the test's own folder, without its sockets."""
    play = Play()

    def ask(route, keys):
        return getattr(play, route.removeprefix("play/"))(Keys(keys, _limits.PAGES))

    return SimpleNamespace(ask=ask)


def deal(server, level="beginner", kind="no guess"):
    return server.ask("play/deal", {"level": level, "kind": kind})["id"]


def send(server, name, after, *moves):
    return server.ask("play/moves", {"id": name, "after": after, "moves": list(moves)})


def test_moves_that_are_sent_again_are_made_once(server):
    name, moves = deal(server), [[0, "flag", 0, 0], [0, "flag", 0, 1], [0, "flag", 0, 0]]
    send(server, name, 0, *moves[:2])
    state = send(server, name, 0, *moves)
    assert (state["clicks"], state["position"]["cells"][:2]) == (3, "?F")
    assert send(server, name, 1, *moves[1:])["clicks"] == 3


@pytest.mark.parametrize("after", [0, 5])
def test_moves_from_a_window_that_is_out_of_step_are_refused(server, after):
    send(server, name := deal(server), 0, [0, "flag", 0, 0])
    state = send(server, name, after, [0, "flag", 1, 1], [0, "reveal", 2, 2])
    assert state["clicks"] == 1
    assert "another window" in state["notice"]


def test_another_action_on_the_same_cell_is_not_taken_for_a_move_sent_again(server):
    send(server, name := deal(server), 0, [0, "flag", 0, 0])
    assert "another window" in send(server, name, 0, [0, "reveal", 0, 0])["notice"]


def test_a_game_hides_its_mines_and_ends_in_the_terminals_records(server):
    name = deal(server, "expert", "standard")
    assert send(server, name, 0, [0, "reveal", 4, 4])["result"] is None
    assert server.send("/private/play/record", {"id": name}).status == 400
    mask = server.game(name).board.mask
    mine = np.argwhere(mask)[0].tolist()
    state = send(server, name, 1, [1500, "reveal", *mine], [1600, "flag", 0, 0])
    assert (state["state"], state["clicks"], state["milliseconds"]) == ("lost", 2, 1500)
    assert state["result"]["mines"] == np.flatnonzero(mask).tolist()
    record = Records(server.folder / "data/deminer").game()
    assert (record.won, record.milliseconds, record.history.aids) == (False, 1500, set())
    assert str(tuple(mine)) in server.ask("play/verdict", {"id": name})["text"]
    practice = server.ask("play/take-back", {"id": name})
    assert (practice["aids"], server.game(practice["id"]).state) == (["take-back"], "playing")
    assert server.ask("play/open", {"id": name})["state"] == "lost"


def test_the_daily_board_is_the_librarys_and_is_dealt_once(server):
    name = deal(server, "intermediate", "daily")
    assert (server.game(name, 0).board.mask == deminer.daily("intermediate").mask).all()
    server.ask("play/deal", {"id": name, "level": "beginner", "kind": "standard"})
    again = server.ask("play/deal", {"level": "intermediate", "kind": "daily"})
    assert (again["id"], again["aids"]) == (name, [])


def test_a_second_server_overwrites_none_of_the_first_s_moves():
    first, second = in_process(), in_process()
    second.ask("play/open", {"id": (name := deal(first, "expert"))})
    for count in range(50):
        send(first, name, count, [0, "flag", *divmod(count, 30)])
    assert "another window" in send(second, name, 0, [0, "flag", 9, 9])["notice"]
    assert send(second, name, 50, [0, "flag", 9, 9])["saved_clicks"] == 51
    assert first.ask("play/open", {"id": name})["mines_left"] == 99 - 51


def test_no_game_is_deleted_to_make_room():
    server = in_process()
    for _ in range(101):
        send(server, deal(server, "newbie", "standard"), 0, [0, "flag", 0, 0])
    listed = in_process().ask("play/unfinished", {"most": 101})
    assert (len(listed["games"]), listed["has_more"]) == (101, False)
    assert in_process().ask("play/unfinished", {"most": 100})["has_more"]


def test_no_save_is_read_but_those_that_are_shown(command, monkeypatch):
    names = [deal(in_process(), "newbie", "standard") for _ in range(12)]
    for name in names:
        send(in_process(), name, 0, [0, "flag", 0, 0])
    opened, read_bytes = set(), Path.read_bytes
    monkeypatch.setattr(Path, "read_bytes", lambda path: opened.add(path.stem) or read_bytes(path))
    in_process().ask("play/open", {"id": names[0]})
    send(in_process(), deal(in_process(), "beginner", "daily"), 0, [0, "flag", 0, 0])
    assert "Mines left" in command("play", "2x1/1", stdin="0 0").out
    assert len(Records().latest()) == 1
    assert opened & {*names} == {names[0]}
    command("play", "--resume", stdin="flag 0 1")
    assert len(opened & {*names}) == 2


def test_a_failure_to_deal_is_in_a_player_s_words(command):
    server = in_process()
    notice = send(server, deal(server, "3x3/1", "evil"), 0, [0, "reveal", 0, 0])["notice"]
    assert notice == (
        "No evil board of 3x3/1 was found: "
        "try an easier kind, a larger board or another number of mines."
    )
    assert notice in command("play", "3x3/1", "--difficulty", "evil", stdin="0 0").out


@pytest.mark.parametrize("kind", ["daily", "no guess"])
@pytest.mark.parametrize("suffix", ["json", "evf", "rawvf"])
def test_a_no_guess_game_is_reviewed_as_one_from_any_export(command, tmp_path, kind, suffix):
    server = in_process()
    send(server, name := deal(server, "beginner", kind), 0, [0, "reveal", 4, 4])
    game, moves = saving.find(name).game, []
    while not game.over:
        game.reveal(*(cell := deminer.hint(game.position).cell))
        moves.append([900, "reveal", *cell])
    send(server, name, 1, *moves)
    command("records", "--export", path := tmp_path / f"game.{suffix}")
    body = b"{}\n" + path.read_bytes()
    assert review.game(body)["overview"][0].startswith("A no-guess board")
    assert {chance for _, chance in review.graph(body)["points"]} == {1}


def test_a_game_that_was_never_touched_leaves_no_file():
    server = in_process()
    name = server.ask("play/open", {})["id"]
    fresh = server.ask("play/deal", {"id": name, "level": "newbie", "kind": "standard"})["id"]
    assert [attempt.record.id for attempt in saving.saved()] == [fresh]


def test_a_game_goes_from_the_terminal_to_the_browser_and_back(command):
    command("play", "expert", stdin="flag 0 0")
    command("play", "300x300/9", stdin="flag 0 0")  # past the pages' limit
    server = in_process()
    state = server.ask("play/open", {})
    others = server.ask("play/unfinished", {"id": state["id"], "most": 5})["games"]
    assert (state["mines_left"], others) == (98, [])
    send(server, state["id"], 1, [0, "flag", 0, 1])
    assert "Mines left: 96" in command("play", "--resume", stdin="flag 0 2").out
    assert server.ask("play/open", {"id": state["id"]})["mines_left"] == 96


def test_the_clock_never_goes_back():
    server = in_process()
    send(server, name := deal(server, "expert"), 0, [0, "reveal", 4, 4])
    server.ask("play/moves", {"id": name, "after": 1, "moves": [], "milliseconds": 19_000})
    assert send(in_process(), name, 1, [200, "reveal", 4, 4])["milliseconds"] == 19_000


def test_a_game_that_is_given_up_counts_and_is_over_in_every_window():
    first, second = in_process(), in_process()
    send(first, name := deal(first, "expert"), 0, [0, "reveal", 4, 4])
    second.ask("play/deal", {"id": name, "level": "expert", "kind": "standard", "gives_up": True})
    assert send(first, name, 1, [5, "flag", 0, 0])["result"]["outcome"] == "You gave up"
    assert [(tally.games, tally.won) for tally in Records().standings()] == [(1, 0)]


def test_a_game_has_the_same_figures_on_every_page():
    server, safe = in_process(), np.argwhere(~deminer.daily("beginner").mask).tolist()
    name = deal(server, "beginner", "daily")
    figures = send(server, name, 0, *([7000, "reveal", *at] for at in safe))["result"]["figures"]
    assert " of " in figures["3BV"]
    assert review.game(b"{}\n" + server.ask("play/record", {"id": name}))["figures"] == figures
    [row] = records.tables(Keys({}, _limits.PAGES))["latest"]
    assert (row["name"], row["words"][3:]) == ("beginner, daily", (*figures.values(),))


def test_a_folder_that_cannot_be_written_stops_no_game_and_none_is_called_saved():
    (folder := Records().folder).parent.mkdir(parents=True)
    folder.touch()
    server = in_process()
    state = send(server, name := deal(server), 0, [0, "flag", 0, 0])
    assert (state["clicks"], state["saved_clicks"]) == (1, 0)
    assert "cannot be saved" in state["trouble"]
    folder.unlink()
    assert send(server, name, 1)["saved_clicks"] == 1
