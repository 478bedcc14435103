"""Large questions, stalled clients and overload, and what the operator sees of requests."""

import json
import logging
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress

import pytest
from prometheus_client.parser import text_string_to_metric_families

from grouprec_graph.ranking.question import Question
from grouprec_graph.service import fields, guard
from tests.service.support import PAIR, TOKEN, listed, ok, refused, serving

LARGE = {"members": PAIR, "n": 1000}


@pytest.fixture
def held(monkeypatch):
    """Large questions stand still in the copy. Yields two events: one has begun; let them go."""
    begun, let_go, recommend = threading.Event(), threading.Event(), Question.recommend

    def slow(question):
        answer = recommend(question)
        if len(answer.items) > 10:
            begun.set()
            assert let_go.wait(120)
        return answer

    monkeypatch.setattr(Question, "recommend", slow)
    yield begun, let_go
    let_go.set()


def test_a_large_question_holds_up_no_small_one_and_no_write(on_neo4j, held):
    with ThreadPoolExecutor(1) as pool:
        large = pool.submit(listed, on_neo4j, **LARGE)
        assert held[0].wait(120)
        first = listed(on_neo4j, members=PAIR)[0]
        ok(on_neo4j.post("/v1/rate", json={"user": "ana", "item": first, "value": 3}))
        assert first not in listed(on_neo4j, members=PAIR) and not large.done()
        held[1].set()
        assert first in large.result()


def test_past_four_large_questions_the_next_is_told_to_come_back(on_files, held):
    with ThreadPoolExecutor(5) as pool:
        answers = [pool.submit(on_files.post, "/v1/recommend", json=LARGE) for _ in range(5)]
        first = next(as_completed(answers)).result()
        assert "large questions" in refused(first, 429) and first.headers["retry-after"]
        assert listed(on_files, members=PAIR)
        held[1].set()
    assert sorted(one.result().status_code for one in answers) == [200] * 4 + [429]


def test_past_its_capacity_the_service_refuses_and_stays_alive(library, held, monkeypatch):
    monkeypatch.setattr(guard, "REQUESTS", 1)
    with serving(library) as client, ThreadPoolExecutor(1) as pool:
        large = pool.submit(listed, client, **LARGE)
        assert held[0].wait(120)
        turned_away = client.get("/v1/stats")
        assert refused(turned_away, 503) and turned_away.headers["retry-after"]
        ok(client.get("/live"))
        held[1].set()
        assert large.result() and ok(client.get("/v1/stats"))


HEAD = f"POST /v1/recommend HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {TOKEN}\r\n"


@pytest.mark.parametrize(
    ("sent", "status"),
    [
        ("", None),
        (HEAD, None),
        (f"{HEAD}Content-Length: 9\r\n\r\n{{", b"408"),
        ("GET /live HTTP/1.1\r\nHost: x\r\n\r\nGET /li", b"200"),
    ],
    ids=["nothing", "half a head", "half a body", "half a second head"],
)
def test_a_stalled_client_is_dropped(on_files, monkeypatch, sent, status):
    monkeypatch.setattr(fields, "STALL_SECONDS", 0.3)
    with socket.create_connection((on_files.base_url.host, on_files.base_url.port), 60) as client:
        client.sendall(sent.encode())
        heard = client.makefile("rb").read()  # it returns once the service hangs up
    assert (heard.split()[1] if heard else None) == status


def test_a_client_that_reads_no_answer_is_dropped(on_files, monkeypatch):
    monkeypatch.setattr(fields, "STALL_SECONDS", 0.3)
    asking = f"GET /openapi.json HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {TOKEN}\r\n\r\n"
    address = on_files.base_url.host, on_files.base_url.port
    with socket.create_connection(address, 60) as client, pytest.raises(ConnectionError):
        client.sendall(asking.encode() * 200)
        for _ in range(1200):
            time.sleep(0.1)
            client.sendall(b"\r\n")


def test_an_endless_head_is_dropped(on_files):
    with socket.create_connection((on_files.base_url.host, on_files.base_url.port), 60) as client:
        with suppress(ConnectionError):
            client.sendall(f"{HEAD}Filler: {'x' * 2**22}\r\n\r\n".encode())
            assert client.recv(100) == b""
        ok(on_files.get("/live"))


def samples(client):
    text = client.get("/metrics").text
    found = (one for family in text_string_to_metric_families(text) for one in family.samples)
    return {(one.name, *one.labels.values()): one.value for one in found}


def test_metrics_count_requests_errors_and_the_copys_lag(database, dataset, stored):
    with serving(database.open(dataset, in_memory=True)) as client:
        for name in ("nobody", "nothing"):
            client.post("/v1/recommend", json={"members": [name]})
            client.get(f"/{name}")
            stored.rate("cleo", "alien", 3)
        assert samples(client)["grouprec_copy_lag_revisions",] == 1
        listed(client, members=PAIR)
        now = samples(client)
    assert (now["grouprec_copy_lag_revisions",], now["grouprec_database_up",]) == (0, 1)
    assert now["grouprec_requests_total", "/v1/recommend", "200"] == 1
    assert now["grouprec_requests_total", "other", "404"] == 2
    assert now["grouprec_errors_total", "not-found"] == 2
    assert now["grouprec_request_seconds_count", "/v1/recommend"] == 3


def test_each_request_is_one_line_that_holds_nothing_of_the_clients(library, caplog):
    with caplog.at_level(logging.INFO, "grouprec_graph.requests"), serving(library) as client:
        rating = {"user": "ana", "item": "alien", "value": 4.125}
        answers = client.post("/v1/rate", json=rating), client.get(f"/{TOKEN}?user=ana")
    lines = [one.message for one in caplog.records if one.name == "grouprec_graph.requests"]
    assert not any(word in "".join(lines) for word in (TOKEN, "ana", "alien", "4.125"))
    told = [[json.loads(line)[key] for key in ("request_id", "status", "role")] for line in lines]
    assert told == [[one.headers["x-request-id"], one.status_code, "operator"] for one in answers]
