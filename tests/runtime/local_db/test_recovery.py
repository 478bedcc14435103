"""Races, kills and damage, against real servers."""

import os
import shutil
import signal
import socket
import subprocess
import sys

import psutil
import pytest

from grouprec_graph.core.errors import UnavailableError
from grouprec_graph.runtime.local_db import process, settings
from grouprec_graph.runtime.local_db.files import Layout, read
from tests.runtime.local_db.support import query, wait_until

pytestmark = pytest.mark.slow

START = """
import signal
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job inherits it ignored
from grouprec_graph.runtime.local_db import LocalServer
from grouprec_graph.core.progress import Progress
progress = Progress()
progress.note = lambda text: print("announced")
print(LocalServer().start(download=False, progress=progress).uri)
"""


def starter(server):
    """Another command that starts the server, as a terminal would run it."""
    return subprocess.Popen(
        [sys.executable, "-c", START],
        env=os.environ | {"GROUPREC_GRAPH_HOME": str(server.home)},
        stdout=subprocess.PIPE,
        text=True,
        start_new_session=True,
    )


def kill(server):
    psutil.Process(server.status().pid).kill()
    wait_until(lambda: not server.status().running)


def test_two_commands_started_together_get_one_server(private_server):
    commands = [starter(private_server), starter(private_server)]
    words = [word for command in commands for word in command.communicate()[0].split()]
    uri = private_server.status().uri
    assert sorted(words) == ["announced", uri, uri]


def test_data_and_address_survive_a_kill_and_a_stop(private_server):
    address = private_server.start(download=False)
    query(address, "CREATE (:Kept {value: 7})")
    kill(private_server)
    assert private_server.start(download=False) == address
    assert query(address, "MATCH (n:Kept) RETURN n.value") == [7]
    assert [private_server.stop(), private_server.stop()] == [True, False]
    assert "Stopped." in read(Layout(private_server.home).log)
    assert private_server.start(download=False) == address
    assert query(address, "MATCH (n:Kept) RETURN n.value") == [7]


def test_a_port_that_is_taken_before_or_during_the_start_is_replaced(private_server, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as squatter:
        taken, real = squatter.getsockname()[1], settings.free_port
        too_late = iter([taken])
        monkeypatch.setattr(settings, "free_port", lambda last: next(too_late, 0) or real(last))
        address = private_server.start(download=False)
    assert not address.uri.endswith(f":{taken}")
    assert query(address, "RETURN 1") == [1]


def test_a_first_start_that_is_killed_halfway_begins_again(private_server):
    store = Layout(private_server.home).data / "databases" / "system" / "neostore"
    with starter(private_server) as command:
        wait_until(store.exists)
        command.kill()
        kill(private_server)
    store.write_bytes(b"half")
    assert query(private_server.start(download=False), "RETURN 1") == [1]


def test_ctrl_c_during_the_start_leaves_a_server_that_the_next_command_uses(private_server):
    layout = Layout(private_server.home)
    with starter(private_server) as command:
        jvm = wait_until(lambda: process.find(layout))
        os.killpg(command.pid, signal.SIGINT)
    assert not layout.pid.exists()
    assert query(private_server.start(download=False), "RETURN 1") == [1]
    assert private_server.status().pid == jvm.pid


def test_a_home_deleted_under_its_server_starts_afresh(private_server):
    private_server.start(download=False)
    old = psutil.Process(private_server.status().pid)
    shutil.rmtree(private_server.home)
    assert query(private_server.start(download=False), "RETURN 1") == [1]
    assert not process.is_alive(old)


def test_a_lost_password_or_a_damaged_store_is_reported_and_the_data_is_kept(private_server):
    layout = Layout(private_server.home)
    query(private_server.start(download=False), "CREATE (:Kept {value: 7})")
    moved = layout.password.rename(layout.root / "moved")
    with pytest.raises(UnavailableError, match=r"password file .* is missing"):
        private_server.start(download=False)
    moved.rename(layout.password)
    private_server.stop()

    store = layout.data / "databases" / "neo4j" / "neostore"
    intact = store.read_bytes()
    store.write_bytes(b"x" * len(intact))
    with pytest.raises(
        UnavailableError, match=r"cannot open its database: [\w.]+Exception.*debug\.log"
    ):
        private_server.start(download=False)
    assert not private_server.status().running

    store.write_bytes(intact)
    assert query(private_server.start(download=False), "MATCH (n:Kept) RETURN n.value") == [7]
