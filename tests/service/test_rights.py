"""Every route with every kind of token, and what a member can and cannot find out."""

import inspect
import json
import secrets

import pytest

from grouprec_graph import Recommender
from grouprec_graph.service.operations import OPERATIONS
from tests.service.support import APP_TOKEN, TOKEN, bearer, ok, refused, serving
from tests.store.plain import Plain

# ana and ben are a group. cleo is a member of nothing, and zed has no token. dev is a stranger
# and ana's neighbor, whose rating of "rare" must stay secret.
RATINGS = {
    **{(user, "alien"): 5 for user in ("ana", "ben", "cleo", "zed")},
    **{(user, "jaws"): 4 for user in ("cleo", "zed")},
    ("ana", "heat"): 2,
    ("ben", "up"): 4,
    ("zed", "moon"): 5,
    ("dev", "rare"): 4.5,
    ("dev", "other"): 1,
    ("dev", "heat"): 3,
}
US = {"members": ["ana", "ben"]}
ROW = {"user": "ana", "item": "other", "rating": 2, "at": "2024-05-31"}
ANY, MEMBERS, OPERATOR = "app ana cleo", "ana cleo", ""
# A route, a request in ana's name, and who but the operator may make it. The rows run in order.
TABLE = [
    ("/openapi.json", {}, ANY),
    ("/metrics", {}, OPERATOR),
    ("/v1/me", {}, ANY),
    ("/v1/about", {}, MEMBERS),
    ("/v1/stats", {}, MEMBERS),
    ("/v1/search", {"text": "rare"}, MEMBERS),
    ("/v1/similar", {"item": "alien"}, ANY),
    ("/v1/users", {}, MEMBERS),
    ("/v1/groups", {}, MEMBERS),
    ("/v1/group", {"name": "us"}, "ana"),
    ("/v1/account", {"user": "ana"}, "ana"),
    ("/v1/ratings", {"user": "ana"}, "ana"),
    ("/v1/ratings", {"user": "dev"}, OPERATOR),
    ("/v1/quiz", {"user": "ana"}, "ana"),
    ("/v1/recommend", US, "app ana"),
    ("/v1/recommend", {"group": "us", "absent": ["ana"]}, "app ana"),
    ("/v1/recommend", {"members": ["ana", "dev"]}, "app"),
    ("/v1/recommend", {"members": ["dev"]}, "app"),
    ("/v1/recommend", {"group": "us", "members": ["dev"]}, "app"),
    ("/v1/recommend", US | {"neighbors": 1}, OPERATOR),
    ("/v1/recommend", US | {"method": "gritrust"}, OPERATOR),
    ("/v1/recommend", US | {"strategy": "average-without-misery", "misery": 3}, OPERATOR),
    ("/v1/recommend", US | {"guest_ratings": {"zoe": {"jaws": 5}}}, "app ana"),
    ("/v1/recommend", US | {"novelty": 0.5, "year": "1900:", "offset": 1}, "app ana"),
    ("/v1/predict", US | {"items": ["rare"]}, OPERATOR),
    ("/v1/explain/item", US | {"item": "jaws"}, "ana"),
    ("/v1/explain/item", {"members": ["ana", "dev"], "item": "rare"}, OPERATOR),
    ("/v1/explain/neighbor", US | {"neighbor": "dev"}, OPERATOR),
    ("/v1/rate", {"user": "ana", "item": "up", "value": 3}, "ana"),
    ("/v1/unrate", {"user": "ana", "item": "up"}, "ana"),
    ("/v1/rate", {"user": "ana", "item": "fresh", "value": 3, "new": True}, OPERATOR),
    ("/v1/ratings/write", {"rows": [ROW]}, "ana"),
    ("/v1/ratings/write", {"rows": [ROW, ROW | {"user": "dev", "rating": None}]}, OPERATOR),
    ("/v1/seen", {"user": "ana", "item": "up"}, "ana"),
    ("/v1/unseen", {"user": "ana", "item": "up"}, "ana"),
    ("/v1/avoid", {"user": "ana", "items": ["up"]}, "ana"),
    ("/v1/unavoid", {"user": "ana", "items": ["up"]}, "ana"),
    ("/v1/trust", {"truster": "ana", "trustee": "zed"}, "ana"),
    ("/v1/trust/ask", {"truster": "ana", "trustee": "ben"}, "ana"),
    ("/v1/trust/decline", {"truster": "ana", "trustee": "ben"}, "ana"),
    ("/v1/trust/ask", {"truster": "cleo", "trustee": "ana"}, "cleo"),
    ("/v1/trust/accept", {"truster": "cleo", "trustee": "ana"}, "ana"),
    ("/v1/untrust", {"truster": "cleo", "trustee": "ana"}, "ana cleo"),
    ("/v1/import", {"site": "letterboxd", "user": "ana"}, "ana"),
    ("/v1/import", {"site": "letterboxd", "user": "ana", "add_items": True}, OPERATOR),
    ("/v1/user/add", {"user": "added"}, OPERATOR),
    ("/v1/item/add", {"item": "added"}, OPERATOR),
    ("/v1/item/remove", {"item": "added"}, OPERATOR),
    ("/v1/group/create", {"name": "them", "members": ["ana", "dev"]}, OPERATOR),
    ("/v1/group/remove", {"name": "them", "members": ["dev"]}, OPERATOR),
    ("/v1/group/delete", {"name": "them"}, "ana"),
    ("/v1/group/create", {"name": "mine", "members": ["ana"]}, "ana"),
    ("/v1/group/add", {"name": "mine", "members": ["zed"]}, OPERATOR),
    ("/v1/group/invite", {"name": "mine", "members": ["cleo", "dev"]}, "ana"),
    ("/v1/group/decline", {"name": "mine", "user": "dev"}, "ana"),
    ("/v1/group/join", {"name": "mine", "user": "cleo"}, "cleo"),
    ("/v1/group/remove", {"name": "mine", "members": ["cleo"]}, "cleo"),
    ("/v1/group/delete", {"name": "mine"}, OPERATOR),
    ("/v1/group/choose", {"group": "us", "item": "moon", "guests": ["dev"]}, OPERATOR),
    ("/v1/group/choose", {"group": "us", "item": "jaws"}, "ana"),
    ("/v1/group/unchoose", {"group": "us", "item": "jaws"}, "ana"),
    ("/v1/catalog", {}, MEMBERS),
    ("/v1/people", {}, OPERATOR),
    ("/v1/qr", {"text": "x"}, OPERATOR),
    ("/v1/crowd", {}, OPERATOR),
    ("/v1/tonight/attend", {"group": "us", "user": "zed"}, OPERATOR),
    ("/v1/tonight/attend", {"group": "us", "user": "ben", "here": False}, "ana"),
    ("/v1/recommend", {"group": "us", "members": ["zed"]}, "app ana"),
    ("/v1/tonight/vote", {"group": "us", "user": "zed", "item": "jaws"}, OPERATOR),
    ("/v1/tonight/vote", {"group": "us", "user": "ana", "item": "jaws"}, "ana"),
    ("/v1/tonight", {"group": "us"}, "ana"),
    ("/v1/tonight/pick", {"group": "us", "item": "jaws", "present": ["ana", "zed"]}, "ana"),
    ("/v1/unrated", {"user": "ana"}, "ana"),
    ("/v1/takeout", {"user": "ana"}, "ana"),
    ("/v1/invite", {"user": "ben"}, OPERATOR),
    ("/v1/verify", {}, OPERATOR),
    ("/v1/revoke", {"user": "cleo"}, "cleo"),
    ("/v1/forget", {"user": "ana"}, "ana"),
    ("/v1/sync", {}, OPERATOR),
]
EXPORT = "Date,Name,Year,Letterboxd URI,Rating\n2024-01-02,Heat,1995,x,3\n"
OPEN = {"/health", "/live"}
# The public methods of `Recommender` that have no route of their own, and why.
NO_ROUTE = {
    "they make or end a connection": "from_files from_frames from_tables connect close",
    "the service itself calls them": "caught_up ping lag holder rate_together",
    "another route gives the same": "users groups memberships item_id recommend_groups",
    "they read or write the server's files": "append export",
    "they are offline work of minutes": "analyze evaluate reproduce refresh",
}


class Service:
    def __init__(self, client, live):
        self.client, self.live = client, live
        self.tokens = {user: live.invite(user).token for user in ("ana", "cleo")}
        self.tokens |= {"operator": TOKEN, "app": APP_TOKEN}
        self.schema = ok(client.get("/openapi.json"))["paths"]

    def ask(self, who, path, **fields):
        headers = bearer(self.tokens.get(who, who))
        if path == "/v1/import":
            return self.client.post(path, params=fields, content=EXPORT, headers=headers)
        if "post" in self.schema.get(path, ()):
            return self.client.post(path, json=fields, headers=headers)
        return self.client.get(path, params=fields, headers=headers)


@pytest.fixture
def service(database):
    name = f"service-{secrets.token_hex(4)}"
    rows = json.dumps([[*pair, value] for pair, value in RATINGS.items()])
    query = f"UNWIND {rows} AS r RETURN r[0] AS user, r[1] AS item, r[2] AS rating"
    database.load_neo4j(name, query)
    live = database.open(name)
    live.create_group("us", US["members"])
    live.recommend(group="us")  # compiling can outlast the service's patience
    with serving(database.open(name, in_memory=True)) as client:
        yield Service(client, live)
    database.drop(name)


def test_the_table_has_every_route_and_openapi_says_who_may_use_it(on_files):
    paths = ok(on_files.get("/openapi.json"))["paths"]
    assert {path for path, _, _ in TABLE} == paths.keys() - OPEN | {"/openapi.json"}
    for path in paths.keys() - OPEN:
        who = {one for route, _, allowed in TABLE if route == path for one in allowed.split()}
        roles = {"operator", *("app" if one == "app" else "member" for one in who)}
        assert [set(one["x-tokens"]) for one in paths[path].values()] == [roles], path


def test_every_public_method_has_a_route_or_a_reason():
    public = {name for name, _ in inspect.getmembers(Recommender, callable) if name[0] != "_"}
    routed = {
        name for name in public for one in OPERATIONS if one.call is getattr(Recommender, name)
    }
    assert public - routed == {name for names in NO_ROUTE.values() for name in names.split()}


@pytest.mark.parametrize("actor", ["operator", "member"])
def test_every_route_with_every_token(service, actor):
    """Whoever may not is refused, and changes nothing. A write is then made once, by the actor."""
    revoked = service.live.invite("zed").token
    service.live.revoke("zed")
    for path, fields, allowed in TABLE:
        case, before = (path, fields), service.live._stored.header()
        for token in ("none", revoked, f"member-{'0' * 48}"):
            assert service.ask(token, path, **fields).status_code == 401, case
        for who in {"app", "ana", "cleo"} - set(allowed.split()):
            status = 403 if who == "app" or service.live.holder(service.tokens[who]) else 401
            assert service.ask(who, path, **fields).status_code == status, (who, case)
        assert service.live._stored.header() == before, case
        callers = ["operator"] if actor == "operator" else allowed.split() or ["operator"]
        for who in callers:
            answer = service.ask(who, path, **fields)
            assert answer.status_code == 200, (who, case, answer.text)
            if who in MEMBERS.split() and path != "/openapi.json":
                assert '"dev"' not in answer.text and service.live.server not in answer.text, case
            if service.live._stored.header() != before:
                break


def numbers(value):
    if isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from numbers(part)
    elif isinstance(value, float):
        yield value


def test_a_strangers_rating_changes_nothing_that_a_member_is_shown(service):
    def shown():
        only = US | {"only": ["rare"]}
        asked = [
            ("app", "/v1/recommend", only),
            ("ana", "/v1/recommend", only),
            ("ana", "/v1/explain/item", only | {"item": "rare"}),
            ("ana", "/v1/search", {"text": "rare"}),
            ("ana", "/v1/similar", {"item": "rare"}),
            ("ana", "/v1/stats", {}),
            ("ana", "/v1/about", {}),
        ]
        return [service.ask(who, path, **more).json() for who, path, more in asked]

    before = shown()
    assert not any("error" in answer for answer in before)
    assert set(numbers(before)) <= {1, 5}  # the weights and the scale
    service.live.rate("dev", "rare", 1)
    assert shown() == before
    service.live.unrate("dev", "rare")
    assert shown() == before


def test_a_members_own_ratings_are_cited_to_them_alone(on_neo4j, stored):
    def cited(token):
        headers = bearer(token)
        [first, *_] = ok(on_neo4j.post("/v1/recommend", json=US, headers=headers))["items"]
        if token == APP_TOKEN:
            return set(first["personal"])
        asked = US | {"item": first["item"]}
        views = ok(on_neo4j.post("/v1/explain/item", json=asked, headers=headers))["views"]
        return set(first["personal"]), {view["user"] for view in views if view["because"]}

    assert cited(TOKEN) == ({"ana", "ben"},) * 2
    assert cited(stored.invite("ben").token) == ({"ben"},) * 2
    assert cited(APP_TOKEN) == set()


def test_a_guest_cannot_stand_for_a_stranger(service):
    refused(service.ask("ana", "/v1/recommend", members=["ana"], guest_ratings={"dev": {}}), 422)


def test_trust_counts_only_once_it_is_accepted(service):
    def listed():
        return ok(service.ask("operator", "/v1/recommend", members=["ana"]))

    edge, before = {"truster": "ana", "trustee": "cleo"}, listed()
    ok(service.ask("ana", "/v1/trust", **edge, weight=0.5))
    assert listed() == before and service.live.stats().trust == 0
    refused(service.ask("ana", "/v1/trust/accept", **edge), 403)
    refused(service.ask("ana", "/v1/trust/accept", truster="cleo", trustee="ana"), 404)
    assert ok(service.ask("cleo", "/v1/account", user="cleo"))["asked_by"] == {"ana": 0.5}
    ok(service.ask("cleo", "/v1/trust/accept", **edge))
    assert listed() != before
    ok(service.ask("ana", "/v1/trust", **edge, weight=1))
    own = ok(service.ask("ana", "/v1/account", user="ana"))
    assert (own["trusts"], own["asked"]) == ({"cleo": 1}, {})
    ok(service.ask("cleo", "/v1/untrust", **edge))
    ok(service.ask("ana", "/v1/trust", **edge))
    assert listed() == before


def test_nobody_is_in_a_group_before_they_join(service):
    refused(service.ask("cleo", "/v1/group/join", name="us", user="cleo"), 404)
    ok(service.ask("ana", "/v1/group/invite", name="us", members=["cleo"]))
    refused(service.ask("ana", "/v1/group/join", name="us", user="cleo"), 403)
    for who in ("ana", "cleo"):
        refused(service.ask(who, "/v1/recommend", members=["ana", "cleo"]), 403)
    [invitation] = ok(service.ask("cleo", "/v1/account", user="cleo"))["invitations"]
    assert invitation == {"name": "us", "members": ["ana", "ben"], "invited": ["cleo"]}
    ok(service.ask("cleo", "/v1/group/join", name="us", user="cleo"))
    ok(service.ask("ana", "/v1/recommend", members=["ana", "cleo"]))
    ok(service.ask("cleo", "/v1/group/remove", name="us", members=["cleo"]))
    refused(service.ask("ana", "/v1/recommend", members=["ana", "cleo"]), 403)
    refused(service.ask("cleo", "/v1/group/join", name="us", user="cleo"), 404)


def test_an_import_is_the_body_and_never_a_path(service):
    fields = {"site": "letterboxd", "user": "cleo"}
    assert 'No field "file"' in refused(service.ask("cleo", "/v1/import", **fields, file="x"), 422)
    service.live.add_item("heat", "Heat (1995)", replace=True)
    assert ok(service.ask("cleo", "/v1/import", **fields))["matched"] == 1
    own = ok(service.ask("cleo", "/v1/ratings", user="cleo"))["items"]
    assert "heat" in [one["item"] for one in own]


def test_no_refusal_suggests_a_strangers_name(service):
    for who, path, fields in [
        ("ana", "/v1/trust", {"truster": "ana", "trustee": "deva"}),
        ("ana", "/v1/untrust", {"truster": "deva", "trustee": "ana"}),
        ("ana", "/v1/trust/accept", {"truster": "deva", "trustee": "ana"}),
        ("ana", "/v1/trust/decline", {"truster": "deva", "trustee": "ana"}),
        ("ana", "/v1/group/invite", {"name": "us", "members": ["deva"]}),
        ("ana", "/v1/group/decline", {"name": "us", "user": "deva"}),
        ("app", "/v1/recommend", {"members": ["deva"]}),
    ]:
        assert '"dev"' in refused(service.ask("operator", path, **fields), 404)
        assert '"dev"' not in refused(service.ask(who, path, **fields), 404)


def test_a_token_is_kept_hashed_and_ends_when_it_should(service, database, tmp_path):
    first, name = service.tokens["ana"], service.live.dataset
    service.live.export(tmp_path / "out")
    kept = json.dumps(service.live._stored.contents(True).tokens)
    kept += "".join(file.read_text() for file in (tmp_path / "out").iterdir())
    assert "ana" in kept and first.removeprefix("member-") not in kept
    database.load(Plain(ratings=RATINGS).tables(), name, replace=True)
    service.live.refresh()
    assert ok(service.ask(first, "/v1/me")) == {"role": "member", "user": "ana"}
    second = ok(service.ask("operator", "/v1/invite", user="ana"))
    assert second["link"] == f"{service.client.base_url}#token={second['token']}"
    refused(service.ask(first, "/v1/me"), 401)
    ok(service.ask(second["token"], "/v1/forget", user="ana"))
    service.live.rate("ana", "up", 3, new=True)
    refused(service.ask(second["token"], "/v1/me"), 401)
