import json
import sys

import numpy as np
import pytest

import deminer
from deminer import Board, ExternalBot, Position, compare
from deminer._services.engine import QUESTIONS, plain
from deminer.engine import Limits, Session, answer, encode
from tests import DATA

POSITION = Position.parse("01F??\n0112F\n0001?", mines=2)
GUESS = Position.parse("1???\n????", mines=2)
ENGINE = [sys.executable, "-m", "deminer", "engine"]
HELLO = {"type": "hello", "protocol": 1, "width": 4, "height": 2, "mines": 2}


def keys(position):
    return {"cells": position.cells.tolist(), "mines": position.mines}


def ask(kind, position=None, session=None, **more):
    request = {"id": 7, "type": kind} | (keys(position) if position else {}) | more
    reply = json.loads((session or Session()).reply(json.dumps(request).encode()))
    assert reply.pop("id") == 7
    return reply


@pytest.mark.parametrize("position", [POSITION, GUESS, POSITION.with_cell((0, 3), deminer.FLAG)])
def test_analyse_answers_as_the_command_does(command, position):
    printed = json.loads(command("analyse", "-", "--json", "--why", 0, 3, stdin=str(position)).out)
    assert ask("analyse", position, hint=True, why=[0, 3]) == printed
    assert ask("analyze", position) == printed | {"hint": None, "explanation": None}
    assert ask("hint", position) == printed["hint"]
    chances = np.array(printed["probabilities"], float)
    np.testing.assert_array_equal(chances, deminer.analyse(position).probabilities)


def test_analyse_gives_win_chances_as_the_command_does(command):
    printed = json.loads(command("analyse", "-", "--json", "--win-chances", stdin=str(GUESS)).out)
    assert ask("analyse", GUESS, win_chances=True) == printed | {"hint": None}


@pytest.mark.parametrize("cut", [None, ["right"], "right,bottom"])
def test_a_fragment(cut):
    position = Position(POSITION.cells, None, cut)
    found, expected = ask("analyse", position, cut=cut, density=0.1), deminer.analyse
    assert found["probabilities"] == plain(expected(position, density=0.1).probabilities)
    assert (found["density"], found["cut"]) == (0.1, list(position.cut))
    assert ask("hint", position, cut=cut)["cell"] == list(deminer.hint(position).cell)
    assert "total of mines" in ask("best_move", position, cut=cut)["error"]


@pytest.mark.parametrize("position", [POSITION, GUESS, Position(POSITION.cells, None)])
def test_the_efficient_move(command, position):
    move = ask("efficient_move", position)
    assert move == plain(deminer.efficient_move(position))
    told = ask("hint", position, goal="efficiency")
    assert (told["action"], told["cell"]) == (move["action"], move["cell"])
    printed = command("hint", "-", "--json", "--goal", "efficiency", stdin=str(position)).out
    assert position.mines is None or json.loads(printed) == told


def test_the_fewest_clicks():
    dealt = ask("generate", level="beginner", seed=1, efficiency=[1.3, None], first_click=[0, 0])
    plan = deminer.fewest_clicks(dealt["masks"][0], (0, 0))
    found = ask("fewest_clicks", board=dealt["text"])
    assert found == ask("fewest_clicks", board=dealt["masks"][0], first_click=[0, 0])
    assert (found["moves"], found["exact"]) == (plain(plan.moves), True)
    assert found["efficiency"] >= 1.3
    rest = ask("fewest_clicks", board=[[0, 1, 0]], cells=[[1, -1, -2]])
    assert rest["moves"] == [["flag", [0, 2]], ["reveal", [0, 2]]]
    assert "board must be a list of rows" in ask("fewest_clicks")["error"]


def test_best_move_and_evaluate():
    assert ask("best_move", GUESS) == plain(deminer.best_move(GUESS))
    assert ask("best_move", GUESS, Session("fast"))["reason"] == "safest"
    untouched = Position(np.full((9, 9), -1), 10)
    assert ask("best_move", untouched, start="opening")["cell"] == [2, 2]
    found, expected = ask("evaluate", GUESS, effort=2), deminer.evaluate(GUESS, effort=2)
    assert found.pop("probabilities") == plain(expected.analysis.probabilities)
    assert found == {key: plain(getattr(expected, key)) for key in found}
    assert {"win_chances", "cell", "win_chance", "exact", "fifty_fifties", "dead"} < found.keys()


def test_generate():
    options = {"seed": 2**64 - 1, "index": 3, "first_click": [1, 2], "no_guess": True}
    found = ask("generate", level="6x5/4", count=2, **options)
    assert found["masks"] == deminer.generate_many("6x5/4", 2, **options).astype(int).tolist()
    assert options.items() <= found.items()
    fresh = ask("generate")
    assert Board.parse(fresh["text"]) == deminer.generate("expert", seed=fresh["seed"])


def test_a_finished_game_has_an_analysis_but_no_move():
    lost = POSITION.with_cell((0, 2), deminer.EXPLODED)
    assert ask("analyse", lost, hint=True)["hint"] is None
    assert {ask(kind, lost)["error_type"] for kind in QUESTIONS[1:4]} == {"GameOver"}


def test_a_conflict_names_its_clues_and_a_stray_key_is_named():
    found = ask("analyse", cells=[[3, -1]], mines=1)
    assert (found["error_type"], found["clues"]) == ("InconsistentPosition", [[0, 0]])
    assert ask("hint", GUESS, stratgy="fast")["ignored"] == ["stratgy"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b"analyse", "not JSON"),
        (b'{"type": "analyse', "not JSON"),
        (b'{"id": NaN}', "no NaN"),
        (b'{"id": 1e999}', "id must be"),
        (b'{"id": [1]}', "id must be"),
        (b'{"id": ' + b"1" * 5000 + b"}", "too many digits"),
        (b"[" * 100_000, "nested too deeply"),
        (b"\xff\xfe{\0}\0", "not UTF-8"),
        (b"[1]", "JSON object"),
        (b"{}", "type must be one of"),
        (b'{"type": "move", "cells": [[0]]}', "send hello"),
        (b'{"type": "analyse", "mines": 1}', "list of rows"),
        (b'{"type": "analyse", "cells": [[1, -1]]}', "lacks mines"),
        (b'{"type": "analyse", "cells": [[1, -1], [1]], "mines": 1}', "equally long"),
        (b'{"type": "analyse", "cells": [[true, -1]], "mines": 1}', "numbers, not True"),
        (b'{"type": "analyse", "cells": [[1.5, -1]], "mines": 1}', "holds 1.5"),
        (b'{"type": "analyse", "cells": [[257, -1]], "mines": 1}', "holds 257"),
        (b'{"type": "analyse", "cells": [[]], "mines": 0}', "no cells"),
    ],
    ids=lambda value: None if isinstance(value, str) else "",
)
def test_a_bad_line_gets_an_error(line, cause):
    reply = json.loads(Session().reply(line))
    assert (reply["id"], reply["error_type"]) == (None, "InvalidInput")
    assert cause in reply["error"]


@pytest.mark.parametrize("kind", [*QUESTIONS, "hello", "move"])
def test_any_value_under_any_key_gets_an_answer_or_an_error(kind):
    odd = [None, True, -1, 0, 0.5, 10**30, 1e300, "", "\ud800", "x", [], [[]], [1], {}, {"a": 1}]
    odd += [[[1], [2]], [0, 10**30], ["a", "b"], [[10**30]], [[[0]]], {"a": 1, "b": 2}]
    names = (
        "cells mines cut density hint why win_chances strategy start budget effort level count "
        "index seed first_click no_guess method logic bbbv difficulty protocol width height "
        "goal board efficiency"
    )
    sound = HELLO | keys(Position([[1, -1], [-1, -1]], 1)) | {"width": 2, "level": "2x2/1"}
    sound |= {"board": [[0, 0], [0, 1]]}
    session, refused = Session(), 0
    for name in names.split():
        for value in odd:
            assert "error" not in ask("hello", None, session, width=2, height=2, mines=1)
            refused += "error" in ask(kind, None, session, **sound | {"type": kind, name: value})
    assert len(odd) - 2 <= refused < len(odd) * 15


@pytest.mark.parametrize(
    ("kind", "more", "cause"),
    [
        ("analyse", keys(POSITION), "limit of 10"),
        ("analyse", keys(GUESS) | {"budget": 3}, "at most 2"),
        ("evaluate", keys(GUESS) | {"effort": 1}, "at most 0.5"),
        ("generate", {"level": "2x2/1", "count": 3}, "limit of 10"),
        ("generate", {"level": "2x1/1", "count": 5}, "at most 4"),
        ("fewest_clicks", {"board": "." * 11}, "limit of 10"),
        ("hello", HELLO | {"width": 6}, "limit of 10"),
    ],
)
def test_limits(kind, more, cause):
    session = Session(limits=Limits(cells=10, boards=4, budget=2, effort=0.5))
    assert cause in ask(kind, None, session, **more)["error"]


@pytest.mark.parametrize("kind", QUESTIONS)
def test_an_answer_is_plain_json(kind):
    found = answer(kind, keys(GUESS) | {"board": ".*..\n...*"})
    assert json.loads(encode(found)) == json.loads(json.dumps(found, allow_nan=False)) == found


def test_the_command_goes_on_after_bad_lines(command, monkeypatch):
    monkeypatch.setattr(
        "deminer._services.engine._session.Limits", lambda: Limits(request_bytes=200)
    )
    good = json.dumps({"id": "é", "type": "best_move"} | keys(GUESS), ensure_ascii=False)
    lines = ["\ufeff" + good, "", "{", "x" * 1000, " " * 199, "x" * 199, good]
    status, out, err = command("engine", stdin="\r\n".join(lines))
    replies = [json.loads(line) for line in out.splitlines()]
    assert (status, err, out.isascii()) == (0, "", True)
    assert [reply["id"] for reply in replies] == ["é", None, None, None, None, "é"]
    assert replies[2]["error"] == "a request may hold 200 bytes"


def test_it_answers_version_1_of_the_arenas_protocol():
    session, lines = Session("fast"), (DATA / "protocol-v1.jsonl").read_bytes().splitlines()
    hello, *moves = (json.loads(session.reply(line)) for line in lines[::2])
    assert hello["protocol"] == 1
    assert [(move["id"], len(move["open"]) > 0) for move in moves] == [(1, 1), (2, 1), (3, 1)]
    assert "4x2/2" in ask("move", POSITION, session)["error"]


def test_in_the_arena_it_plays_as_its_strategy_does():
    bots = {"engine": ExternalBot(ENGINE), "strategy": None}
    engine, strategy = compare(bots, "6x5/7", 30, seed=1, record=True).results.values()
    assert (engine.won.tolist(), engine.forfeits) == (strategy.won.tolist(), 0)
