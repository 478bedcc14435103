"""The real service on loopback, and the demo's data to serve."""

import threading
from contextlib import contextmanager

import httpx

from grouprec_graph.cli.demo import CLUB, TABLES
from grouprec_graph.service import server
from grouprec_graph.service.app import create_app

TOKEN = "the-token-of-the-tests"
APP_TOKEN = "the-token-of-an-app"
AUTH = {"Authorization": f"Bearer {TOKEN}"}
FILES = [CLUB / f"{name}.csv" for name in TABLES]
PAIR = ["ana", "ben"]


@contextmanager
def serving(recommender):
    """A client that holds the token, of a service in a thread of this process."""
    app = create_app(recommender, TOKEN, APP_TOKEN)
    with server.bound("127.0.0.1", 0) as listener:
        running, url = server.server(app), server.listen(listener)
        thread = threading.Thread(target=running.run, args=([listener],))
        thread.start()
        try:
            with httpx.Client(base_url=url, headers=AUTH, timeout=120, trust_env=False) as client:
                yield client
        finally:
            running.should_exit = True
            thread.join()


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


def ok(response):
    assert response.status_code == 200, response.text
    return response.json()


def refused(response, status):
    """The message of a failure with this status."""
    assert response.status_code == status, response.text
    assert set(response.json()) == {"error", "message"}
    return response.json()["message"]


def listed(client, **fields):
    return [one["item"] for one in ok(client.post("/v1/recommend", json=fields))["items"]]
