"""Choosing a Java, with scripts that answer as one, and fetching it from an index on loopback."""

import json
import os
import tarfile
from functools import partial

import cjdk
import pytest

from grouprec_graph.core.errors import UnavailableError
from grouprec_graph.core.progress import SILENT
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
    """Lists Temurin 21 and 25 in an index, and serves as 21 a Java of the given version."""
    folder, url = http_folder
    versions = {version: f"tgz+{url}/{version}.tgz" for version in ("21.0.9", "25.0.1")}
    index = {"linux": {"amd64": {"jdk@temurin-jre": versions}}}
    (folder / "index.json").write_text(json.dumps(index))
    monkeypatch.setenv("CJDK_INDEX_URL", f"{url}/index.json")
    monkeypatch.setenv("CJDK_OS", "linux")
    monkeypatch.setenv("CJDK_ARCH", "amd64")
    monkeypatch.setattr(
        cjdk, "java_home", partial(cjdk.java_home, _allow_insecure_for_testing=True)
    )

    def publish(version):
        install(tmp_path / "jre", version)
        with tarfile.open(folder / "21.0.9.tgz", "w:gz") as archive:
            archive.add(tmp_path / "jre", "jre")
        return folder / "21.0.9.tgz"

    return publish


@pytest.mark.parametrize(
    ("in_home", "on_path", "chosen"),
    [("21", "17", "home"), ("25", "17", "path"), ("1.8", "21", "path"), ("11", "25", None)],
)
def test_java_home_then_path_if_supported(in_home, on_path, chosen, tmp_path, monkeypatch):
    found = {
        "home": install(tmp_path / "java home", in_home),
        "path": install(tmp_path / "on path", on_path),
    }
    monkeypatch.setenv("JAVA_HOME", str(tmp_path / "java home"))
    monkeypatch.setenv("JAVA_TOOL_OPTIONS", "-XX:+NoSuchOption")
    assert java.find(tmp_path / "cache") == found.get(chosen)


def test_a_fetched_java_is_found_afterwards(publish, tmp_path):
    publish("21")
    cache = tmp_path / "cache"
    (cache / "java-download" / "left by a killed download").mkdir(parents=True)
    assert java.find(cache) is None
    assert java.fetch(cache, SILENT) == java.find(cache) == cache / "java" / "bin" / "java"
    assert [path.name for path in cache.iterdir()] == ["java"]


def test_an_archive_that_is_cut_short_leaves_nothing(publish, tmp_path):
    archive = publish("21")
    archive.write_bytes(archive.read_bytes()[:-80])
    with pytest.raises(UnavailableError, match="downloading one failed"):
        java.fetch(tmp_path / "cache", SILENT)
    assert list((tmp_path / "cache").iterdir()) == []


def test_a_fetched_java_that_does_not_run_is_an_error(publish, tmp_path):
    publish("")
    with pytest.raises(UnavailableError, match="does not run on this system"):
        java.fetch(tmp_path / "cache", SILENT)


def test_no_java_and_no_network(publish, dead_url, monkeypatch, tmp_path):
    monkeypatch.setenv("CJDK_INDEX_URL", f"{dead_url}/index.json")
    with pytest.raises(UnavailableError, match=r"needs Java 17 or 21.*downloading one failed"):
        java.fetch(tmp_path / "cache", SILENT)
