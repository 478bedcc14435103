"""Fixtures for every test: a real Neo4j, a web server on loopback, and a guarded environment."""

import os
import re
import secrets
import threading
from contextlib import ExitStack
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from hypothesis import settings

from grouprec_graph.core.address import Address
from grouprec_graph.core.errors import UnavailableError
from grouprec_graph.core.progress import SILENT
from grouprec_graph.runtime.local_db import LocalServer, jars, runtime

IMAGE = f"neo4j:{jars.VERSION}-community"
CHECKOUT_CACHE = Path(__file__).parent.parent / ".cache"
SERVER_USED = pytest.StashKey[str]()

os.environ.setdefault("NUMBA_DISABLE_JIT", "0")  # each process compiles what it needs itself
settings.register_profile("repeatable", derandomize=True, deadline=None)
settings.load_profile("repeatable")


def pytest_terminal_summary(terminalreporter, config):
    if used := config.stash.get(SERVER_USED, None):
        terminalreporter.write_line(f"Neo4j: {used}")


@pytest.fixture(scope="session", autouse=True)
def guarded_environment(tmp_path_factory):
    """Keeps the tests, and the commands they run, away from the user's server and data."""
    home = tmp_path_factory.mktemp("home")
    cache = Path(os.environ.get("GROUPREC_GRAPH_CACHE") or CHECKOUT_CACHE).expanduser().resolve()
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if re.match("COLUMNS$|NEO4J_|GROUPREC_GRAPH_(DATASET|TOKEN|APP_TOKEN|URL)", name):
                patch.delenv(name)
        patch.setenv("GROUPREC_GRAPH_HOME", str(home))
        patch.setenv("GROUPREC_GRAPH_CACHE", str(cache))
        yield
        LocalServer(home).stop()


@pytest.fixture(scope="session")
def neo4j_address(request, tmp_path_factory):
    """One server for the whole run: the named one, else a container, else a private one."""
    with ExitStack() as cleanup:
        try:
            address, kind = _choose_server(cleanup, tmp_path_factory)
        except UnavailableError as error:
            request.config.stash[SERVER_USED] = f"none. {error}"
            _no_server(error)
        request.config.stash[SERVER_USED] = f"{kind} at {address.uri}"
        yield address


def _choose_server(cleanup, tmp_path_factory):
    if os.environ.get("GROUPREC_GRAPH_TEST_NEO4J_5") == "1":
        from tests.runtime.local_db import neo4j_5

        server = LocalServer(tmp_path_factory.mktemp("neo4j"))
        cleanup.callback(server.stop)
        return neo4j_5.start(server)[0], f"a private server ({neo4j_5.VERSION})"
    if _containers_required():
        return _start_container(cleanup), f"testcontainers ({IMAGE})"
    if uri := os.environ.get("GROUPREC_GRAPH_TEST_URI"):
        username = os.environ.get("GROUPREC_GRAPH_TEST_USERNAME", "neo4j")
        password = os.environ.get("GROUPREC_GRAPH_TEST_PASSWORD", "")
        return Address(uri, username, password), "the server in GROUPREC_GRAPH_TEST_URI"
    try:
        return _start_container(cleanup), f"testcontainers ({IMAGE})"
    except UnavailableError:
        server = LocalServer(tmp_path_factory.mktemp("neo4j"))
        cleanup.callback(server.stop)
        return server.start(download=True), f"a private server ({jars.VERSION})"


def _start_container(cleanup):
    from docker.errors import DockerException
    from testcontainers.community.neo4j import Neo4jContainer

    password = secrets.token_hex(16)
    try:
        container = Neo4jContainer(IMAGE, username="neo4j", password=password)
    except DockerException as error:
        raise UnavailableError(f"Docker does not answer: {error}") from None
    for reporting in ("dbms_usage__report", "dbms_fleet__manager", "server_fleet__discovery"):
        container.with_env(f"NEO4J_{reporting}_enabled", "false")
    cleanup.enter_context(container)
    return Address(container.get_connection_url(), password=password)


def _containers_required():
    return os.environ.get("GROUPREC_GRAPH_TEST_CONTAINERS") == "1"


def _no_server(error):
    required = _containers_required() or os.environ.get("CI", "").lower() in ("true", "1")
    if required:
        pytest.fail(f"No Neo4j to test against. {error}", pytrace=False)
    pytest.skip(f"No Neo4j to test against. {error}")


@pytest.fixture(scope="session")
def neo4j_runtime():
    """Java and the jars, in the cache that every private server of the run shares."""
    try:
        return runtime.prepare(LocalServer().cache, download=True, progress=SILENT)
    except UnavailableError as error:
        _no_server(error)


@pytest.fixture
def private_server(neo4j_runtime, tmp_path):
    """A server of the test's own, downloaded but not started. Its home's name has a space."""
    server = LocalServer(tmp_path / "private home")
    yield server
    server.stop()


class _QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *args):
        pass


@pytest.fixture
def http_folder(tmp_path_factory):
    """An empty folder, and the URL (with no final slash) at which loopback serves it."""
    folder = tmp_path_factory.mktemp("http")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_QuietHandler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield folder, f"http://127.0.0.1:{server.server_port}"
        server.shutdown()
