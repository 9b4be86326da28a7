"""The released routes give what `deminer engine` gives, and keep to their own schema."""

import json

import pytest

from deminer._services import engine

POSITION = {"cells": [[0, 1, -1, -1], [0, 1, -1, -1], [0, 1, -2, -1]], "mines": 2}
FRAGMENT = {"cells": [[1, -1, -1], [-1, -1, -1]], "mines": None, "cut": ["right"], "density": 0.2}
PLAY = {"strategy": "fast", "start": "opening", "budget": 2}
RECIPE = {"level": "8x8/8", "count": 2, "seed": 3, "index": 1, "first_click": [0, 0]}
REQUESTS = [
    ("analyse", POSITION | PLAY | {"hint": True, "why": [1, 2], "win_chances": True, "effort": 2}),
    ("analyse", FRAGMENT | {"id": "a"}),
    ("evaluate", POSITION | {"id": 7, "effort": 0.5, "start": "any"}),
    ("best_move", POSITION | PLAY),
    ("hint", FRAGMENT | PLAY | {"goal": "efficiency"}),
    ("efficient_move", FRAGMENT | PLAY),
    ("fewest_clicks", {"board": ".*.\n...", "first_click": [1, 1], "budget": 2}),
    ("fewest_clicks", {"board": [[0, 1, 0]], "cells": [[1, -2, -1]]}),
    ("generate", RECIPE | {"efficiency": [1.2, None]}),
    ("generate", RECIPE | {"start": "any", "bbbv": [1, 60]}),
    ("generate", RECIPE | {"no_guess": True, "difficulty": "easy", "method": "auto"}),
    ("generate", RECIPE | {"no_guess": True, "logic": "pairs"}),
]


@pytest.fixture(scope="module")
def routes(server):
    document = server.send("/openapi.json").json
    return {path.removeprefix("/api/"): each["post"] for path, each in document["paths"].items()}


def content(part):
    return part["content"]["application/json"]


def closed(schema):
    """The schema, with no key allowed that it does not describe."""
    if isinstance(schema, list):
        return list(map(closed, schema))
    if not isinstance(schema, dict):
        return schema
    inner = {key: closed(value) for key, value in schema.items()}
    return inner | {"additionalProperties": False} if "properties" in schema else inner


@pytest.mark.parametrize(("question", "keys"), REQUESTS)
def test_an_answer_is_the_engines_and_fits_the_schema(server, routes, jsonschema, question, keys):
    reply, route = server.send(f"/api/{question}", keys), routes[question]
    line = engine.Session().reply(json.dumps(keys | {"type": question}).encode())
    assert (reply.status, reply.body.decode()) == (200, line)
    assert "ignored" not in reply.json
    jsonschema.validate(keys, closed(content(route["requestBody"])["schema"]))
    jsonschema.validate(reply.json, closed(content(route["responses"]["200"])["schema"]))


def test_the_schema_has_every_question_and_every_key_and_its_examples_work(server, routes):
    assert tuple(routes) == engine.QUESTIONS
    for question, route in routes.items():
        body = content(route["requestBody"])
        assert server.send(f"/api/{question}", body["example"]).status == 200
        tried = {key for asked, keys in REQUESTS if asked == question for key in keys}
        assert set(body["schema"]["properties"]) == tried | {"id"}


@pytest.mark.parametrize(
    ("question", "body", "cause"),
    [
        ("analyse", b"", "not JSON"),
        ("analyse", b"\xff", "not UTF-8"),
        ("analyse", b"[" * 100_000, "nested too deeply"),
        ("analyse", {"cells": [[3, -1]], "mines": 1}, "no layout fits"),
        ("analyse", {"cells": "board.txt", "mines": 1}, "cells must be a list"),
        ("analyse", POSITION | {"type": "hint"}, "type must be"),
        ("analyse", POSITION | {"budget": 11}, "at most 10"),
        ("evaluate", POSITION | {"effort": 11}, "at most 10"),
        ("evaluate", FRAGMENT, "total"),
        ("hint", {"cells": [[-1] * 400] * 400, "mines": 1}, "limit of 100,000"),
        ("best_move", {"cells": [[-3, -1]], "mines": 1}, "lost"),
        ("generate", {"level": "9999x9999/1"}, "limit of 100,000"),
        ("generate", {"level": "3x3/1", "count": 1001}, "count"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_request_gets_its_cause(server, jsonschema, question, body, cause):
    reply = server.send(f"/api/{question}", body)
    assert reply.status == 400
    assert cause in reply.json["error"]
    schema = server.send("/openapi.json").json["components"]["schemas"]["Error"]
    jsonschema.validate(reply.json, closed(schema))


def test_a_wrong_route_or_method_gets_an_error(server):
    assert "/openapi.json" in server.send("/api/solve", {}).json["error"]
    reply = server.send("/api/analyse")
    assert (reply.status, reply.json["error"]) == (405, "this route takes POST")


def test_an_offer_to_upgrade_to_http_2_keeps_its_body(server):
    offer = {"Connection": "Upgrade, HTTP2-Settings", "Upgrade": "h2c", "HTTP2-Settings": ""}
    assert server.send("/api/hint", POSITION, offer).json == server.send("/api/hint", POSITION).json
    assert "upgrade" not in server.log


def test_a_script_has_its_type_and_is_sent_again_only_if_it_has_changed(server):
    headers = server.send(path := "/static/js/odds/main.js").headers
    assert (headers.get_content_type(), headers["cache-control"]) == ("text/javascript", "no-cache")
    assert server.send(path, None, {"If-None-Match": headers["etag"]}).status == 304
    other = server.send("/static/js/play/main.js").headers["etag"]
    assert server.send(path, None, {"If-None-Match": other}).status == 200
