"""The command with no NEO4J_URI: the demo, the private server, and a real process."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from grouprec_graph.store.neo4j.connection import statement
from tests.store import plain
from tests.store.checks import leftovers, stored

START = (
    "import signal; signal.signal(signal.SIGINT, signal.default_int_handler); "
    "from grouprec_graph.cli import main; main()"
)


@pytest.fixture
def nothing_fetched(monkeypatch, tmp_path, http_folder):
    monkeypatch.setenv("GROUPREC_GRAPH_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("GROUPREC_GRAPH_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("GROUPREC_GRAPH_MAVEN_URL", http_folder[1])


def follow_the_advice(command, demo):
    steps = demo.out.partition("Try next:\n")[2].splitlines()[:-1]
    assert len(steps) >= 3
    for step in steps:
        assert command(step.replace("grouprec-graph", "", 1)).out


def test_the_demo_answers_from_memory_without_neo4j(command, neo4j_runtime, nothing_fetched):
    demo = command("demo")
    assert "answers from memory" in demo.err
    follow_the_advice(command, demo)


def test_a_question_downloads_nothing(command, nothing_fetched, tmp_path):
    assert "db start" in command.error("recommend ana")
    assert not list(tmp_path.rglob("*.jar"))
    assert command("db status --format json").json["running"] is False
    assert "not running" in command("db stop").out


@pytest.mark.slow
def test_the_demo_on_the_private_server(command, private_server, monkeypatch):
    monkeypatch.setenv("GROUPREC_GRAPH_HOME", str(private_server.home))
    with monkeypatch.context() as patch:
        patch.setenv("NEO4J_URI", "not an address")
        demo = command("demo")
    assert "Started a private Neo4j" in demo.err and "from memory" not in demo.err
    follow_the_advice(command, demo)
    assert command("demo --replace").out == demo.out
    said = [demo, command("db start"), status := command("db status --format json")]
    secret = Path(status.json["password_file"]).read_text()
    server = psutil.Process(status.json["pid"])
    logs = [path.read_text() for path in private_server.home.rglob("*.log")]
    assert logs and secret not in f"{said}{logs}{server.cmdline()}{server.environ()}"
    assert "Stopped" in command("db stop").out


@pytest.mark.slow
@pytest.mark.parametrize(
    ("size", "during"),
    [(60_000, "write/ratings"), (120_000, "load/users"), (120_000, "load/ratings")],
)
def test_ctrl_c(run, club, name, cypher, size, during):
    """The load cannot run ahead, because it has more to print than the pipe holds."""
    rows = (f"u{at % 9000},i{at % 101},{1 + at % 5}\n" for at in range(size))
    Path("big.csv").write_text("user,item,rating\n" + "".join(rows))
    line = f"load files --ratings big.csv --dataset {name} --replace --yes --show-cypher"
    with subprocess.Popen(
        [sys.executable, "-c", START, *line.split()], stderr=subprocess.PIPE, text=True
    ) as loader:
        heading = statement(during).splitlines(keepends=True)[0]
        assert heading in loader.stderr
        assert os.environ["NEO4J_PASSWORD"] not in str(psutil.Process(loader.pid).cmdline())
        loader.send_signal(signal.SIGINT)
        assert "Traceback" not in loader.stderr.read() and loader.wait() != 0
    assert stored(club) == plain.club()
    run("drop --yes")
    assert leftovers(cypher) == 0
