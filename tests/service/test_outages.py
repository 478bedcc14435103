"""When Neo4j hangs, stops or returns, and when the service itself is busy."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from grouprec_graph import Database
from grouprec_graph.ranking.question import Question
from grouprec_graph.service import dispatch
from tests.service.support import PAIR, listed, ok, refused, serving
from tests.store.relay import relay


def assert_unavailable(client, item):
    """Every kind of request, at once."""
    requests = [
        ("/v1/recommend", {"members": PAIR}),
        ("/v1/recommend", {"members": PAIR}),
        ("/v1/recommend", {"group": "friday"}),
        ("/v1/rate", {"user": "ana", "item": item, "value": 1}),
    ]
    with ThreadPoolExecutor(len(requests)) as pool:
        answers = [pool.submit(client.post, path, json=body) for path, body in requests]
        health = client.get("/health")
    assert (health.status_code, health.json()) == (503, {"status": "unavailable"})
    for answer in answers:
        assert "Neo4j at" in refused(answer.result(), 503)


def test_a_hang_is_a_503_and_the_refused_write_never_lands(neo4j_address, dataset, monkeypatch):
    at = neo4j_address
    with (
        relay(at.uri) as link,
        Database(link.uri, at.username, at.password, at.database) as database,
        serving(database.open(dataset, in_memory=True)) as client,
    ):
        before = listed(client, members=PAIR)
        link.passing.clear()
        try:
            with monkeypatch.context() as patch:
                patch.setattr(dispatch, "PING_SECONDS", 0.3)
                assert_unavailable(client, before[0])
        finally:
            link.passing.set()
        assert ok(client.get("/health")) == {"status": "ok"}
        ok(client.post("/v1/group/create", json={"name": "afterward", "members": PAIR}))
        assert listed(client, members=PAIR) == before


def test_a_long_question_blocks_no_health_check_and_is_no_outage(on_neo4j, stored, monkeypatch):
    started, let_go, recommend = threading.Event(), threading.Event(), Question.recommend

    def long(*question):
        started.set()
        assert let_go.wait(60)
        return recommend(*question)

    monkeypatch.setattr(Question, "recommend", long)
    monkeypatch.setattr(dispatch, "PATIENCE", 0.001)
    with ThreadPoolExecutor(1) as pool:
        answer = pool.submit(listed, on_neo4j, members=PAIR)
        try:
            assert started.wait(60)
            stored.rate("cleo", "alien", 3)
            assert ok(on_neo4j.get("/health")) == {"status": "ok"}
            assert not answer.done()
        finally:
            let_go.set()
        assert answer.result()


@pytest.mark.slow
def test_it_recovers_from_a_restart(private_server, club):
    at = private_server.start(download=False)
    with Database(at.uri, at.username, at.password, at.database) as database:
        database.load(club, "club")
        with serving(database.open("club", in_memory=True)) as client:
            first, second, *_ = listed(client, members=PAIR)
            private_server.stop()
            assert_unavailable(client, second)
            assert private_server.start(download=False) == at
            with Database(at.uri, at.username, at.password, at.database) as elsewhere:
                elsewhere.open("club").rate("ben", first, 4)
            assert ok(client.get("/health")) == {"status": "ok"}
            after = listed(client, members=PAIR, n=100)
            assert first not in after and second in after
            ok(client.post("/v1/rate", json={"user": "ana", "item": second, "value": 4}))
            assert second not in listed(client, members=PAIR, n=100)
