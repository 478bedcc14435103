"""The service gives the library's answers and the library's errors."""

import json
import re
from dataclasses import fields

import pytest

from grouprec_graph import GroupRecError
from grouprec_graph.core import limits
from grouprec_graph.core.options import Options
from grouprec_graph.core.registry import METHODS
from grouprec_graph.results import Recommendation
from tests.service.support import PAIR, ok, refused, serving


@pytest.mark.parametrize(
    ("path", "call", "given"),
    [
        ("recommend", "recommend", {"members": PAIR, "n": 10}),
        ("recommend", "recommend", {"members": PAIR, "method": "gritrust", "shortlist": "all"}),
        ("recommend", "recommend", {"members": PAIR, "weights": {"ana": 3}, "tags": ["Comedy"]}),
        ("recommend", "recommend", {"group": "friday", "absent": ["ben"], "strategy": "fair"}),
        ("recommend", "recommend", {"members": PAIR, "strategy": None, "only": None}),
        ("predict", "predict", {"members": PAIR, "items": ["alien", "The Thing"], "method": "ngr"}),
        ("explain/item", "explain_item", {"members": PAIR, "item": "shining", "n": 3}),
        ("explain/neighbor", "explain_neighbor", {"members": PAIR, "neighbor": "eli"}),
    ],
)
def test_a_body_is_the_librarys_keywords(on_files, library, path, call, given):
    assert ok(on_files.post(f"/v1/{path}", json=given)) == getattr(library, call)(**given).to_dict()


def test_a_query_is_the_librarys_keywords(on_files, library):
    assert ok(on_files.get("/v1/search?text=the&n=2")) == library.search("the", 2).to_dict()
    assert ok(on_files.get("/v1/group?name=friday")) == library.group("friday").to_dict()
    assert ok(on_files.get("/v1/groups"))["groups"] == [one.to_dict() for one in library.groups()]
    assert ok(on_files.get("/v1/stats")) == library.stats().to_dict()


def test_users_that_start_with_the_text_come_first(on_files, library):
    holding = library.users("e")
    starting = [user for user in holding if user.startswith("e")]
    assert starting[0] != holding[0]
    found = ok(on_files.get("/v1/users", params={"holding": "E", "n": len(starting)}))
    assert found == {"users": starting, "total": len(holding)}


@pytest.mark.parametrize(
    ("given", "status", "word"),
    [
        ({"members": ["anna"]}, 404, "not-found"),
        ({"members": [7]}, 404, "not-found"),
        ({"group": "fryday"}, 404, "not-found"),
        ({"members": []}, 422, "input"),
        ({"members": PAIR, "method": "blnd"}, 422, "input"),
        ({"members": PAIR, "method": "ngr", "strategy": "fair"}, 422, "input"),
        ({"members": PAIR, "n": limits.LIST_LENGTH + 1}, 422, "limit"),
        ({"members": list(range(limits.GROUP_SIZE + 1))}, 422, "limit"),
    ],
)
def test_errors_carry_the_librarys_message(on_files, library, given, status, word):
    with pytest.raises(GroupRecError) as raised:
        library.recommend(**given)
    response = on_files.post("/v1/recommend", json=given)
    assert response.status_code == status
    assert response.json() == {"error": word, "message": str(raised.value)}


@pytest.mark.parametrize(
    ("body", "said"),
    [
        (b'{"membrs": ["ana"]}', 'No field "membrs". Did you mean "members"?'),
        (b'{"members": "ana"}', 'Field "members"'),
        (b'{"members": [true]}', 'Field "members"'),
        (b'{"members": ["ana"], "n": "3"}', 'Field "n"'),
        (b'{"members": ["ana"], "weights": {"ana": NaN}}', "finite"),
        (b'{"members": ["\\ud800"]}', "JSON object"),
        (b'["ana"]', "JSON object"),
        (b"\xff", "JSON object"),
        (b"", "JSON object"),
        pytest.param(b"[" * 100_000, "JSON object", id="deep"),
    ],
)
def test_a_malformed_body_is_named(on_files, body, said):
    assert said in refused(on_files.post("/v1/recommend", content=body), 422)


def test_no_field_is_silently_dropped(on_files):
    assert "JSON body" in refused(on_files.post("/v1/recommend?n=3", json={"members": PAIR}), 422)
    assert '"limit"' in refused(on_files.get("/v1/search?text=the&limit=3"), 422)
    assert "more than once" in refused(on_files.get("/v1/search?text=a&text=b"), 422)
    assert '"text" is required' in refused(on_files.get("/v1/search"), 422)


def test_a_wrong_route_is_json_too(on_files):
    refused(on_files.get("/v1/nothing"), 404)
    refused(on_files.get("/v1/recommend"), 405)


def test_files_are_read_only(on_files):
    rating = {"user": "ana", "item": "alien", "value": 1}
    assert "read-only" in refused(on_files.post("/v1/rate", json=rating), 422)
    assert ok(on_files.get("/v1/about"))["writable"] is False


def test_a_bug_shows_nothing_of_itself(library, monkeypatch):
    monkeypatch.setattr(library, "users", lambda holding: {}["a secret"])
    with serving(library) as client:
        assert "secret" not in refused(client.get("/v1/users"), 500)


def test_openapi_follows_the_options_and_the_results(on_files):
    schema = ok(on_files.get("/openapi.json"))
    content = schema["paths"]["/v1/recommend"]["post"]["requestBody"]["content"]
    asked = content["application/json"]["schema"]["properties"]
    assert set(asked) == {"members", "group", "absent", *(one.name for one in fields(Options))}
    named = re.findall(r'"\$ref": "([^"]*)"', json.dumps(schema))
    assert set(named) <= {f"#/components/schemas/{one}" for one in schema["components"]["schemas"]}
    assert asked["method"]["enum"] == list(METHODS)
    answered = schema["components"]["schemas"]["Recommendation"]["properties"]
    assert list(answered) == [one.name for one in fields(Recommendation)]
