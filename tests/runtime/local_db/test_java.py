"""Choosing a Java, with scripts that answer as one, and fetching it from loopback."""

import hashlib
import os
import platform
import socket
import tarfile

import pytest

from grouprec_graph.core.errors import UnavailableError
from grouprec_graph.core.progress import SILENT
from grouprec_graph.runtime import fetching
from grouprec_graph.runtime.local_db import java

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the stand-in Javas are shell scripts")


def install(home, version):
    script = home / "bin" / "java"
    script.parent.mkdir(parents=True)
    script.write_text(
        '#!/bin/sh\n[ -z "$JAVA_TOOL_OPTIONS" ] || exit 1\n'
        'echo "    java.home = ${0%/bin/java}" >&2\n'
        f'echo "    java.specification.version = {version}" >&2\n'
    )
    script.chmod(0o755)
    return script


@pytest.fixture(autouse=True)
def no_system_java(monkeypatch, tmp_path):
    monkeypatch.delenv("JAVA_HOME", raising=False)
    monkeypatch.setenv("PATH", str(tmp_path / "on path" / "bin"))


@pytest.fixture
def publish(http_folder, monkeypatch, tmp_path):
    """Serves a Java of the given version as this system's archive, and pins its checksum."""
    folder, url = http_folder
    monkeypatch.setattr(java, "RELEASE", url)

    def publish(version, inside="jre"):
        install(tmp_path / "jre", version)
        served = folder / "jre.tar.gz"
        with tarfile.open(served, "w:gz") as archive:
            archive.add(tmp_path / "jre", inside)
        pin = served.name, hashlib.sha256(served.read_bytes()).hexdigest()
        monkeypatch.setattr(java, "ARCHIVES", {(platform.system(), platform.machine()): pin})
        return served

    return publish


@pytest.mark.parametrize(
    ("in_home", "on_path", "chosen"),
    [("25", "25", "home"), ("17", "25", "path"), ("1.8", "21", None)],
)
def test_java_home_then_path_if_supported(in_home, on_path, chosen, tmp_path, monkeypatch):
    found = {
        "home": install(tmp_path / "java home", in_home),
        "path": install(tmp_path / "on path", on_path),
    }
    monkeypatch.setenv("JAVA_HOME", str(tmp_path / "java home"))
    monkeypatch.setenv("JAVA_TOOL_OPTIONS", "-XX:+NoSuchOption")
    assert java.find(tmp_path / "cache") == found.get(chosen)


@pytest.mark.parametrize("inside", ["jre", "jre/Contents/Home"], ids=["Linux", "macOS"])
def test_a_fetched_java_is_found_afterwards(publish, inside, tmp_path):
    publish("25", inside)
    cache = tmp_path / "cache"
    install(cache / "java-download" / "left by a killed download", "25")
    assert java.find(cache) is None
    assert java.fetch(cache, SILENT) == java.find(cache) == cache / "java-25" / "bin" / "java"
    assert [path.name for path in cache.iterdir()] == ["java-25"]


def test_an_archive_with_the_wrong_checksum_leaves_nothing(publish, tmp_path):
    archive = publish("25")
    archive.write_bytes(archive.read_bytes() + bytes(8))  # it would still unpack
    with pytest.raises(UnavailableError, match="wrong checksum"):
        java.fetch(tmp_path / "cache", SILENT)
    assert list((tmp_path / "cache").iterdir()) == []


def test_a_fetched_java_that_does_not_run_is_an_error(publish, tmp_path):
    publish("")
    with pytest.raises(UnavailableError, match="does not run on this system"):
        java.fetch(tmp_path / "cache", SILENT)


def test_a_silent_publisher_times_out(publish, monkeypatch, tmp_path):
    publish("25")
    monkeypatch.setattr(fetching, "TIMEOUT_SECONDS", 0.05)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        monkeypatch.setattr(java, "RELEASE", f"http://127.0.0.1:{silent.getsockname()[1]}")
        with pytest.raises(UnavailableError, match=r"needs Java 25.*did not answer in time"):
            java.fetch(tmp_path / "cache", SILENT)


def test_a_system_with_no_archive_is_named(publish, monkeypatch, tmp_path):
    publish("25")
    monkeypatch.setattr(platform, "machine", lambda: "sparc")
    with pytest.raises(UnavailableError, match=r"none to download for \w+ on sparc"):
        java.fetch(tmp_path / "cache", SILENT)
