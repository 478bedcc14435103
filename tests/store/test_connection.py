"""Servers that fail over, are restored, run out of room or cannot be reached."""

import math
import shutil
import signal
import socket
import ssl
import subprocess
import threading
import time
from contextlib import suppress
from dataclasses import replace

import psutil
import pytest
from neo4j.exceptions import Neo4jError

from grouprec_graph import LimitError, UnavailableError
from grouprec_graph.runtime.local_db import settings
from grouprec_graph.store.neo4j import connection, errors
from grouprec_graph.store.neo4j.connection import statement
from tests.store import plain
from tests.store.checks import assert_same, stored
from tests.store.fixtures import database_at
from tests.store.relay import relay


def routed(address):
    return replace(address, uri=address.uri.replace("bolt", "neo4j"))


def configure(monkeypatch, line):
    conf = settings.neo4j_conf
    monkeypatch.setattr(settings, "neo4j_conf", lambda *given: f"{conf(*given)}{line}\n")


@pytest.fixture
def link(neo4j_address):
    """A relay, and the address that leads through it."""
    with relay(neo4j_address.uri) as made:
        yield made, replace(neo4j_address, uri=made.uri)


@pytest.mark.slow
@pytest.mark.parametrize("action", ["rate", "read"])
def test_a_failover_is_waited_for(link, club, name, action):
    gateway, address = link
    with database_at(routed(address)) as database:
        live = database.open(name)
        gateway.refusing = True
        threading.Timer(5, setattr, (gateway, "refusing", False)).start()
        if action == "rate":
            live.rate("ana", "up", 1)
        assert live.stats() == club.stats() and not gateway.refusing


def test_a_server_that_is_plainly_down_is_not_waited_for(link, club, name, monkeypatch):
    gateway, address = link
    with database_at(address) as single, database_at(routed(address)) as unheard:
        live, naps = single.open(name), []
        gateway.refusing = True
        monkeypatch.setattr(connection.time, "sleep", naps.append)
        for ask in (live.stats, lambda: live.rate("ana", "up", 1), unheard.datasets):
            with pytest.raises(UnavailableError, match="Neo4j at"):
                ask()
    assert not any(naps)


@pytest.mark.slow
def test_a_connection_that_was_dropped_silently_is_replaced(link, club, name):
    gateway, address = link
    with database_at(address) as database:
        live = database.open(name)
        gateway.epoch += 1
        time.sleep(1.1)  # past the idle time that makes the driver check it
        started = []
        live._stored.connection._listener = lambda text, _: started.append(text)
        live.rate("ana", "up", 1)
    assert started.count(statement("lock")) == 1 and stored(club).ratings["ana", "up"] == 1


def test_in_a_cluster_every_answer_is_checked_with_the_leader(neo4j_address, club, name):
    heard = []
    with database_at(routed(neo4j_address), on_query=lambda text, _: heard.append(text)) as own:
        live = own.open(name)
        for _ in range(4):
            heard.clear()
            live.recommend(["ana"])
            assert heard[-1] == statement("header")


@pytest.mark.parametrize("scheme", ["bolt+s", "neo4j+s"])
def test_tls_to_a_server_without_it(neo4j_address, scheme):
    address = replace(neo4j_address, uri=neo4j_address.uri.replace("bolt", scheme))
    with database_at(address) as database, pytest.raises(UnavailableError, match="TLS handshake"):
        database.datasets()


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl to make a certificate")
@pytest.mark.parametrize(
    ("scheme", "told"), [("bolt+s", "TLS certificate"), ("neo4j+s", "TLS cert"), ("bolt", "TLS")]
)
def test_a_server_with_a_certificate_of_its_own(neo4j_address, tmp_path, scheme, told):
    pem = tmp_path / "own.pem"
    make = "openssl req -x509 -newkey ed25519 -nodes -subj /CN=localhost"
    subprocess.run([*make.split(), "-keyout", pem, "-out", pem], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(pem)

    def serve(listener):
        with suppress(OSError):
            while True:
                with listener.accept()[0] as client, suppress(OSError):
                    context.wrap_socket(client, server_side=True).close()

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=serve, args=(listener,), daemon=True).start()
        address = replace(neo4j_address, uri=f"{scheme}://127.0.0.1:{listener.getsockname()[1]}")
        with database_at(address) as database, pytest.raises(UnavailableError, match=told):
            database.datasets()


def test_auras_cap_is_named(neo4j_address):
    class CapError(Neo4jError):
        code = "Neo.ClientError.Transaction.TransactionHookFailed"
        message = "You have exceeded the logical size limit of 400000 relationships"

    error = errors.translated(CapError(), "aura", neo4j_address)
    assert isinstance(error, LimitError) and "400000 relationships" in str(error)


@pytest.mark.slow
def test_a_server_that_is_restored_from_a_backup(private_server, tmp_path, monkeypatch):
    configure(monkeypatch, "db.transaction.bookmark_ready_timeout=1s")
    address, backup = private_server.start(download=False), tmp_path / "backup"
    data = private_server.home / "neo4j" / "data"
    with database_at(address) as database, database_at(address) as busy:
        database.load(plain.club().tables(), "club")
        shutil.copytree(data, backup)  # of an idle server, which recovers as after a crash
        live, copy = database.open("club"), database.open("club", in_memory=True)
        for number in range(30):
            database.open("club").ping(write=True)  # commits that the backup will not reach again
            if number < 2:
                live.rate("ana", f"lost {number}", 5, new=True)
        unaware = busy.open("club")
        assert live.stats() == live.stats() == copy.stats() == unaware.stats()
        private_server.stop()
        shutil.rmtree(data)
        backup.rename(data)
        private_server.start(download=False)
        with database_at(address) as other:
            for value in (1, 2, 3):  # past the revision that the copy has
                other.open("club").rate("ben", "up", value)
            wanted = stored(other.open("club")).in_memory()
        time.sleep(connection.IDLE_SECONDS)
        for recommender in (live, copy):
            for title in ("lost", "up"):
                assert_same(recommender.search(title), wanted.search(title))
        monkeypatch.setattr(connection, "IDLE_SECONDS", math.inf)  # so it meets BookmarkTimeout
        assert unaware.stats().ratings == wanted.stats().ratings


@pytest.mark.slow
@pytest.mark.skipif(not hasattr(psutil.Process, "rlimit"), reason="needs prlimit")
def test_a_server_with_little_memory_and_then_a_disk_error(private_server, monkeypatch):
    configure(monkeypatch, "db.memory.transaction.max=4m")
    with database_at(private_server.start(download=False)) as database:
        database.load(plain.club().tables(), "club")
        live = database.open("club")
        many = plain.Plain(ratings={(f"u{at // 5}", f"i{at % 999}"): 3 for at in range(20_000)})
        with pytest.raises(LimitError, match="memory limit for transactions"):
            live.append(many.tables())
        assert stored(live) == plain.club()
        live.ping(write=True)
        process = psutil.Process(private_server.status().pid)
        process.rlimit(psutil.RLIMIT_FSIZE, (1, 1))
        with pytest.raises(UnavailableError):
            live.rate("ana", "up", 1)
        with pytest.raises(UnavailableError):
            live.ping(write=True)
        process.kill()  # it cannot stop cleanly


@pytest.mark.parametrize("action", ["rate", "stats"])
def test_ctrl_c_does_not_wait_for_a_reply_that_is_lost(link, club, name, action):
    (state, address), armed = link, []

    def listen(*_):
        if armed and armed.pop():
            state.epoch += 1
            threading.Timer(0.2, signal.pthread_kill, (main_thread, signal.SIGINT)).start()

    main_thread = threading.get_ident()
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with database_at(address, on_query=listen) as database:
            live = database.open(name)
            armed.append(True)
            with pytest.raises(KeyboardInterrupt) as raised:
                live.rate("ana", "up", 1) if action == "rate" else live.stats()
            assert not any(isinstance(one, TimeoutError) for one in errors.causes(raised.value))
            assert stored(live) == plain.club()
    finally:
        signal.signal(signal.SIGINT, before)
