"""Fetching jars, against a Maven mirror on loopback."""

import hashlib
import socket
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from grouprec_graph.core.errors import UnavailableError
from grouprec_graph.runtime import fetching
from grouprec_graph.runtime.local_db import LocalServer, jars, java, runtime
from tests.runtime.local_db.support import Recorder

SERVED = {
    "org.example:core:1.0": "org/example/core/1.0/core-1.0.jar",
    "org.example:native:2.0:linux": "org/example/native/2.0/native-2.0-linux.jar",
}
NAMES = ["core-1.0.jar", "native-2.0-linux.jar"]


@pytest.fixture
def mirror(http_folder, monkeypatch, tmp_path):
    """The served folder. The pinned list is its two small jars, and the cache is empty."""
    folder, url = http_folder
    pinned = []
    for coordinates, path in SERVED.items():
        (folder / path).parent.mkdir(parents=True)
        (folder / path).write_text(coordinates)
        pinned.append(jars.Jar(coordinates, hashlib.sha256(coordinates.encode()).hexdigest()))
    monkeypatch.setattr(jars, "pinned", lambda: pinned)
    monkeypatch.setattr(java, "find", lambda cache: Path(sys.executable))
    monkeypatch.setenv("GROUPREC_GRAPH_MAVEN_URL", url + "/")
    monkeypatch.setenv("GROUPREC_GRAPH_CACHE", str(tmp_path / "cache"))
    return folder


def prepare(download=True):
    progress = Recorder()
    return runtime.prepare(LocalServer().cache, download=download, progress=progress).lib, progress


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def test_the_pinned_list_is_of_this_version_and_its_file_names_do_not_clash():
    pinned = jars.pinned()
    assert f"org.neo4j:neo4j:{jars.VERSION}" in [jar.coordinates for jar in pinned]
    assert len({jar.name for jar in pinned}) == len(pinned)
    assert {len(bytes.fromhex(jar.sha256)) for jar in pinned} == {32}


def test_one_bar_covers_the_download_and_a_second_time_fetches_nothing(mirror):
    assert not LocalServer().status().installed
    lib, progress = prepare()
    assert names(lib) == NAMES
    assert (progress.totals, progress.done) == ([2], 2)
    assert LocalServer().status().installed
    assert prepare()[1].totals == []


def test_two_commands_download_each_jar_once(mirror):
    with ThreadPoolExecutor(2) as pool:
        assert sum(progress.done for _, progress in pool.map(prepare, [True, True])) == 2


def test_only_the_damaged_jar_is_fetched_again_and_leftovers_go(mirror):
    lib, _ = prepare()
    (lib / NAMES[0]).write_text("org.exa")
    (lib / "tmpk3j2").write_text("half a download")
    (lib / "unlisted.jar").touch()
    with pytest.raises(UnavailableError, match=r"incomplete or damaged.*db start"):
        prepare(download=False)
    assert prepare()[1].done == 1
    assert names(lib) == NAMES
    assert (lib / NAMES[0]).read_text() == "org.example:core:1.0"


def test_a_jar_with_the_wrong_checksum_is_not_kept(mirror):
    (mirror / SERVED["org.example:core:1.0"]).write_text("something else")
    with pytest.raises(UnavailableError, match=r"core-1\.0\.jar has the wrong checksum"):
        prepare()
    assert names(runtime.lib_folder(LocalServer().cache)) == NAMES[1:]


def test_a_jar_that_the_mirror_lacks_is_named(mirror):
    (mirror / SERVED["org.example:core:1.0"]).unlink()
    with pytest.raises(UnavailableError, match=r"HTTP 404 for core-1\.0\.jar"):
        prepare()


def test_no_network_is_named_without_the_mirrors_password(mirror, dead_url, monkeypatch):
    monkeypatch.setenv("GROUPREC_GRAPH_MAVEN_URL", dead_url.replace("//", "//me:hunter2@"))
    with pytest.raises(UnavailableError, match=r"from 127\.0\.0\.1:\d+: no network") as raised:
        prepare()
    assert "hunter2" not in str(raised.value)


def test_a_silent_mirror_times_out(mirror, monkeypatch):
    monkeypatch.setattr(fetching, "TIMEOUT_SECONDS", 0.05)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"http://127.0.0.1:{silent.getsockname()[1]}"
        monkeypatch.setenv("GROUPREC_GRAPH_MAVEN_URL", url)
        with pytest.raises(UnavailableError, match="did not answer in time"):
            prepare()


def test_a_mirror_that_is_no_url_is_not_blamed_on_a_checksum(mirror, monkeypatch):
    monkeypatch.setenv("GROUPREC_GRAPH_MAVEN_URL", "maven")
    with pytest.raises(UnavailableError, match="not an http"):
        prepare()


def test_a_home_with_data_fetches_a_new_release_for_any_command(mirror, tmp_path):
    (tmp_path / "home" / "neo4j" / "data").mkdir(parents=True)
    (mirror / SERVED["org.example:core:1.0"]).unlink()
    with pytest.raises(UnavailableError, match="Cannot download Neo4j"):
        LocalServer(tmp_path / "home").start(download=False)


def test_a_command_that_may_not_download_says_what_to_run(mirror, tmp_path):
    with pytest.raises(UnavailableError, match=r"demo.*load.*db start.*NEO4J_URI.*--ratings"):
        LocalServer(tmp_path / "home").start(download=False)
    assert not (tmp_path / "cache").exists()
