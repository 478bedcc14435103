"""Each reader's path, typed into a shell on a private Neo4j, prints what the manual shows."""

import hashlib
import os
import shutil
import socket
import sys
from pathlib import Path

import pytest

from grouprec_graph.cli.demo import CLUB
from tests import guides
from tests.shared_data import shared

pytestmark = pytest.mark.slow


@pytest.fixture
def follow(private_server, monkeypatch, tmp_path):
    monkeypatch.setenv("GROUPREC_GRAPH_HOME", str(private_server.home))
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), os.pathsep)
    monkeypatch.setenv("COLUMNS", guides.COLUMNS)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = str(free.getsockname()[1])

    def run(page, files):
        lines, shown = zip(*guides.steps(f"docs/{page}.md"), strict=True)
        lines = [line.replace("8000", port) for line in lines]
        printed = guides.in_one_shell(lines, shutil.copytree(files, tmp_path / "work"))
        for pair in zip(shown, printed, strict=True):
            guides.assert_shows(*pair)

    return run


@pytest.fixture
def grouplens(http_folder, neo4j_runtime, monkeypatch, tmp_path):
    """A mirror of the publisher, and a cache that has Neo4j but no dataset."""
    (folder, url), data = http_folder, shared("data/ml-latest-small")
    archive = Path(shutil.make_archive(folder / data.name, "zip", data.parent, data.name))
    Path(f"{archive}.md5").write_text(hashlib.md5(archive.read_bytes()).hexdigest())
    (cache := tmp_path / "cache").mkdir()
    for part in Path(os.environ["GROUPREC_GRAPH_CACHE"]).glob("*-*"):
        (cache / part.name).symlink_to(part)
    monkeypatch.setenv("GROUPREC_GRAPH_CACHE", str(cache))
    monkeypatch.setenv("GROUPREC_GRAPH_DATA_URL", url)


@pytest.mark.parametrize("page", ["first-evening", "first-experiment"])
def test_the_paths_on_movielens(follow, grouplens, page):
    follow(page, guides.EXAMPLES)


def test_the_app_builders_path(follow):
    follow("first-service", CLUB)
