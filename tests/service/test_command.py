"""`serve`, as a user starts it."""

import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import httpx
import psutil
import pytest

from grouprec_graph import InputError, Recommender, UnavailableError
from grouprec_graph.api import warm
from grouprec_graph.cli.serve import serve
from grouprec_graph.cli.shared import Source
from grouprec_graph.core.scale import Scale
from grouprec_graph.core.tables import Tables
from tests.service.support import AUTH, FILES, TOKEN, ok

ROOT = Path(__file__).parents[2]


@contextmanager
def command(token, *more):
    """What it prints: its first line at once, and the rest after Ctrl-C."""
    arguments = ["serve", "--port", "0", "--ratings", FILES[0], "--groups", FILES[3], *more]
    with subprocess.Popen(
        [sys.executable, ROOT / "cli.py", *arguments],
        env=os.environ | {"GROUPREC_GRAPH_TOKEN": token},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        try:
            printed = [process.stdout.readline().strip()]
            yield printed
            process.send_signal(signal.SIGINT)
            printed += process.communicate(timeout=60)
        finally:
            process.kill()


def ask(url, token):
    headers = {"Authorization": f"Bearer {token}".strip()}
    return httpx.get(f"{url}v1/group?name=friday", headers=headers, timeout=300, trust_env=False)


def test_an_empty_variable_gives_a_random_token_in_the_links_fragment():
    with command("") as printed:
        url, token = printed[0].split("#token=")
        assert url.startswith("http://127.0.0.1:") and len(token) >= 32
        assert ok(ask(url, token))["name"] == "friday"
        assert ask(url, "").status_code == 401
    assert "".join(printed).count(token) == 1
    assert "Traceback" not in "".join(printed)


def test_a_given_token_is_never_printed():
    with command(TOKEN) as printed:
        ok(ask(printed[0], TOKEN))
        assert httpx.get(f"{printed[0]}v1/stats?token={TOKEN}", trust_env=False).status_code == 401
    assert TOKEN not in "".join(printed)


@pytest.mark.slow
@pytest.mark.parametrize("workers", [1, 2])
def test_workers_share_their_metrics_and_sigterm_lets_a_request_finish(workers):
    with command(TOKEN, "--workers", str(workers)) as printed:
        url = httpx.URL(printed[0])
        for _ in range(6):
            ok(ask(printed[0], TOKEN))
        metrics = httpx.get(url.join("metrics"), headers=AUTH, timeout=60, trust_env=False).text
        assert 'grouprec_requests_total{route="/v1/group",status="200"} 6.0' in metrics
        [process] = [one for one in psutil.Process().children() if "serve" in one.cmdline()]
        spawned = [one for one in process.children() if "spawn_main" in str(one.cmdline())]
        assert len(spawned) == (workers if workers > 1 else 0)
        body = b'{"members": ["ana"]}'
        head = f"POST /v1/recommend HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {TOKEN}\r\n"
        head += f"Content-Length: {len(body)}\r\nExpect: 100-continue\r\n\r\n"
        with socket.create_connection((url.host, url.port), 60) as client:
            client.sendall(head.encode())
            assert b"100 Continue" in client.recv(100)
            process.terminate()
            time.sleep(2)
            client.sendall(body)
            assert client.makefile("rb").read().startswith(b"HTTP/1.1 200")
        assert not psutil.wait_procs([process, *spawned], 120)[1]
    assert sum('"route": "/v1/group"' in line for line in printed[2].splitlines()) == 6


def test_a_taken_port_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(InputError, match=f"port {port}"):
            serve(Source(ratings=FILES[0]), port)


def test_a_groups_file_needs_ratings():
    with pytest.raises(InputError, match="--groups goes with --ratings"):
        serve(Source(), groups=FILES[3])


def test_a_missing_extra_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    with pytest.raises(UnavailableError, match=r"grouprec-graph\[serve\]"):
        serve(Source(ratings=FILES[0]))


def test_an_empty_dataset_still_warms_the_loops(monkeypatch):
    explained = []
    monkeypatch.setattr(Recommender, "explain_item", lambda *_, method: explained.append(method))
    warm.warm(Recommender.from_tables(Tables.empty(Scale(1, 5))))
    assert {"blend", "ngr", "gritrust"} <= set(explained)
