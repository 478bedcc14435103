"""One real server, started once in a hostile environment, and what needs no server."""

import os
import shutil
import stat
import subprocess
import sys
from dataclasses import replace
from types import SimpleNamespace

import psutil
import pytest
from neo4j.exceptions import AuthError

from grouprec_graph.core.errors import UnavailableError
from grouprec_graph.runtime.local_db import LocalServer, process, settings
from grouprec_graph.runtime.local_db.files import Layout
from tests.runtime.local_db.support import Recorder, query

MUST_NOT_LEAK = {
    "JAVA_TOOL_OPTIONS": "-XX:+NoSuchOption",
    "JDK_JAVA_OPTIONS": "-XX:+NoSuchOption",
    "_JAVA_OPTIONS": "-XX:+NoSuchOption",
    "NEO4J_CONF": "no such folder",
    "NEO4J_PASSWORD": "the user's own",
}


@pytest.fixture(scope="module")
def running(neo4j_runtime, tmp_path_factory):
    server, progress = LocalServer(tmp_path_factory.mktemp("running") / "my home"), Recorder()
    try:
        with pytest.MonkeyPatch.context() as patch:
            for name, value in MUST_NOT_LEAK.items():
                patch.setenv(name, value)
            address = server.start(download=False, progress=progress)
        yield SimpleNamespace(
            first_answer=query(address, "CREATE (n:Probe {value: 1}) RETURN n.value"),
            server=server,
            address=address,
            notes=progress.notes,
            jvm=psutil.Process(server.status().pid),
        )
    finally:
        server.stop()


def test_a_write_works_as_soon_as_start_returns(running):
    assert running.first_answer == [1]


def test_only_the_real_start_is_announced(running):
    [note] = running.notes
    assert "grouprec-graph db stop" in note
    again = Recorder()
    assert running.server.start(download=False, progress=again) == running.address
    assert again.notes == again.totals == []


def test_status_describes_the_server(running):
    status = running.server.status()
    assert (status.installed, status.running, status.uri) == (True, True, running.address.uri)
    assert status.password_file.read_text() == running.address.password
    versions = query(running.address, "CALL dbms.components() YIELD versions RETURN versions[0]")
    assert versions[0] == status.version


def test_it_listens_on_one_loopback_port_and_reports_nothing(running):
    [(host, port)] = [c.laddr for c in running.jvm.net_connections() if not c.raddr]
    assert f"bolt://{host.removeprefix('::ffff:')}:{port}" == running.address.uri
    assert running.address.uri.startswith("bolt://127.0.0.1:")
    shown = """
        SHOW SETTINGS 'dbms.usage_report.enabled', 'server.bolt.telemetry.enabled',
        'server.fleet_discovery.enabled', 'dbms.fleet_manager.enabled' YIELD value"""
    assert query(running.address, shown) == ["false"] * 4


def test_the_default_password_is_refused(running):
    with pytest.raises(AuthError):
        query(replace(running.address, password="neo4j"), "RETURN 1")


def test_the_password_is_in_one_private_file_only(running):
    password, file = running.address.password, running.server.status().password_file
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    assert stat.S_IMODE(file.parent.stat().st_mode) == 0o700
    everything = [path for path in running.server.home.rglob("*") if path.is_file()]
    assert [path for path in everything if password.encode() in path.read_bytes()] == [file]
    shown = [running.jvm.cmdline(), running.jvm.environ(), running.notes, running.address]
    assert password not in repr(shown)


def test_it_is_apart_from_the_callers_session_and_environment(running):
    assert os.getsid(running.jvm.pid) != os.getsid(0)
    assert not MUST_NOT_LEAK.keys() & running.jvm.environ().keys()


def test_finding_a_running_server_imports_nothing_heavy(running):
    code = (
        "import sys; from grouprec_graph.runtime.local_db import LocalServer;"
        "print(LocalServer().start(download=False).uri, *sys.modules)"
    )
    environment = os.environ | {"GROUPREC_GRAPH_HOME": str(running.server.home)}
    output = subprocess.check_output([sys.executable, "-c", code], env=environment, text=True)
    uri, *modules = output.split()
    assert uri == running.address.uri
    assert not {"pooch", "jgo", "filelock", "requests", "neo4j"} & set(modules)


def test_a_pid_with_another_start_time_is_stale_and_the_server_is_recorded_anew(running):
    layout = Layout(running.server.home)
    layout.pid.write_text(f"{running.jvm.pid} {running.jvm.create_time() - 60}")
    assert process.recorded(layout) is None
    assert running.server.start(download=False) == running.address
    assert process.recorded(layout) == running.jvm


def test_a_copy_of_the_home_does_not_claim_the_server(running, tmp_path):
    shutil.copytree(running.server.home, tmp_path / "copy")
    assert not LocalServer(tmp_path / "copy").stop()
    assert running.server.status().running


def test_stop_spares_a_process_that_inherited_the_pid(tmp_path):
    layout = Layout(tmp_path)
    layout.root.mkdir()
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as other:
        layout.pid.write_text(f"{other.pid} 1000.0")
        assert not LocalServer(tmp_path).stop()
        other.communicate(b"\n")
    assert other.returncode == 0


@pytest.mark.parametrize("text", ["", "12", "-1 0", "a b", "\0\0\0"])
def test_a_damaged_pid_file_means_not_running(text, tmp_path):
    Layout(tmp_path).root.mkdir()
    Layout(tmp_path).pid.write_text(text)
    assert not LocalServer(tmp_path).status().running


def test_status_and_stop_create_nothing(tmp_path):
    server = LocalServer(tmp_path / "home")
    status = server.status()
    assert (status.running, status.uri, status.pid, server.stop()) == (False, None, None, False)
    assert not server.home.exists()


def test_a_home_that_cannot_be_made_is_named(tmp_path):
    (tmp_path / "a file").touch()
    with pytest.raises(UnavailableError, match=r"a file.*GROUPREC_GRAPH_HOME"):
        LocalServer(tmp_path / "a file").start(download=False)


def test_the_cache_follows_the_home_variable_unless_it_is_named(monkeypatch, tmp_path):
    monkeypatch.setenv("GROUPREC_GRAPH_HOME", str(tmp_path))
    monkeypatch.setenv("GROUPREC_GRAPH_CACHE", str(tmp_path / "named"))
    assert (LocalServer().home, LocalServer().cache) == (tmp_path, tmp_path / "named")
    monkeypatch.delenv("GROUPREC_GRAPH_CACHE")
    assert LocalServer().cache == tmp_path / "cache"


@pytest.mark.slow
def test_a_server_that_exits_gives_the_telling_line_and_the_log(private_server, monkeypatch):
    real = settings.neo4j_conf
    Layout(private_server.home).data.mkdir(parents=True)  # past the first start's password step
    monkeypatch.setattr(settings, "neo4j_conf", lambda *args: real(*args) + "no.such.setting=1\n")
    with pytest.raises(UnavailableError, match=r"exited.*no\.such\.setting.*console\.log"):
        private_server.start(download=False)
