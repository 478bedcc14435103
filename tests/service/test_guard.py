"""Who gets in, and how much they may send."""

import json
import re
import socket

import httpx
import pytest

from grouprec_graph import InputError
from grouprec_graph.service.app import STATIC, create_app
from grouprec_graph.service.fields import BODY_BYTES
from tests.service.support import PAIR, TOKEN, ok, refused


@pytest.fixture
def stranger(on_files):
    with httpx.Client(base_url=on_files.base_url, trust_env=False) as client:
        yield client


def status_before_the_body(client, *headers):
    """The answer to a request whose body never comes."""
    with socket.create_connection((client.base_url.host, client.base_url.port), 30) as connection:
        head = "POST /v1/recommend HTTP/1.1", "Host: localhost", *headers, "", ""
        connection.sendall("\r\n".join(head).encode())
        return int(connection.recv(4096).split()[1])


def test_only_health_and_the_console_are_open(on_files, stranger):
    routes = ok(on_files.get("/openapi.json"))["paths"]
    for path in routes.keys() - {"/health", "/live"}:
        for verb, described in routes[path].items():
            refused(stranger.request(verb, path), 401)
            assert described["security"] == [{"token": []}]
    for path in ("/openapi.json", "/docs", "/health/", "/static/", "/static/%2e%2e/app.py"):
        refused(stranger.get(path), 401)
    refused(on_files.get("/docs"), 404)
    assert ok(stranger.get("/health")) == {"status": "ok"}
    assert ok(stranger.get("/live")) == {"status": "ok"}
    assert stranger.get("/").text == (STATIC / "index.html").read_text(encoding="utf-8")
    assert stranger.get("/static/main.js").headers["content-type"].startswith("text/javascript")


@pytest.mark.parametrize(
    "header", ["Bearer", f"Bearer {TOKEN}x", f"Bearer {TOKEN[:-1]}", f"Basic {TOKEN}", "Bearer é"]
)
def test_a_wrong_token_is_refused(stranger, header):
    response = stranger.get("/v1/stats", headers={"Authorization": header.encode()})
    assert TOKEN[:-1] not in refused(response, 401)
    assert response.headers["www-authenticate"] == "Bearer"


@pytest.mark.parametrize("token", ["", "two words", "é"])
def test_no_service_starts_on_an_unusable_token(library, token):
    with pytest.raises(InputError, match="token"):
        create_app(library, token)


def test_an_app_cannot_share_the_operators_token(library):
    with pytest.raises(InputError, match="must differ"):
        create_app(library, TOKEN, TOKEN)


def test_refusals_do_not_wait_for_the_body(on_files):
    assert status_before_the_body(on_files, "Content-Length: 10") == 401
    stated = f"Authorization: bearer {TOKEN}", f"Content-Length: {BODY_BYTES + 1}"
    assert status_before_the_body(on_files, *stated) == 413


@pytest.mark.parametrize(("size", "status"), [(BODY_BYTES, 200), (BODY_BYTES + 1, 413)])
def test_a_chunked_body_has_the_same_limit(on_files, size, status):
    body = json.dumps({"members": PAIR}).encode().ljust(size)
    chunks = (body[at : at + 50_000] for at in range(0, size, 50_000))
    response = on_files.post("/v1/recommend", content=chunks)
    assert response.request.headers["transfer-encoding"] == "chunked"
    assert response.status_code == status


@pytest.mark.parametrize("path", ["/", "/v1/stats"])
def test_every_response_confines_the_browser(stranger, path):
    headers = stranger.get(path).headers
    assert headers["content-security-policy"].startswith("default-src 'none'")
    assert "unsafe" not in headers["content-security-policy"]
    assert headers["x-content-type-options"] == "nosniff"


def test_the_console_parses_no_markup_and_names_no_other_host():
    ours = [file for file in STATIC.rglob("*.*") if file.parent.name != "vendor"]
    text = "".join(file.read_text(encoding="utf-8") for file in ours)
    assert not re.findall(r"[iI]nnerHTML|outerHTML|insertAdjacentHTML|document\.write", text)
    assert set(re.findall(r"https?://\w[^\"' )]+", text)) == {"http://www.w3.org/2000/svg"}
