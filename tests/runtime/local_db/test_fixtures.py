"""Which server a test run uses, checked by running pytest on a copy of the shared fixtures."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.runtime.local_db.support import query

PROBE = """
import os

def test_probe(neo4j_address):
    assert "NEO4J_URI" not in os.environ and "GROUPREC_GRAPH_TOKEN" not in os.environ
    assert os.environ["GROUPREC_GRAPH_HOME"] != "the user's"
"""
NAMED = {"GROUPREC_GRAPH_TEST_URI": "bolt://127.0.0.1:0"}  # the probe never connects


def test_the_shared_server_answers(neo4j_address):
    assert query(neo4j_address, "RETURN 1") == [1]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("variables", "exit_code", "said"),
    [
        (NAMED, 0, "Neo4j: the server in GROUPREC_GRAPH_TEST_URI"),
        ({}, 0, "1 skipped"),
        ({"CI": "true"}, 1, "Neo4j: none. Cannot download Neo4j"),
        (NAMED | {"GROUPREC_GRAPH_TEST_CONTAINERS": "1"}, 1, "Docker does not answer"),
    ],
)
def test_without_docker_or_a_download(variables, exit_code, said, tmp_path, dead_url):
    shutil.copy(Path(__file__).parents[2] / "conftest.py", tmp_path)
    (tmp_path / "test_probe.py").write_text(PROBE)
    environment = {
        "HOME": str(tmp_path),
        "PATH": os.environ["PATH"],
        "DOCKER_HOST": f"unix://{tmp_path}/none",
        "GROUPREC_GRAPH_MAVEN_URL": dead_url,
        "GROUPREC_GRAPH_CACHE": str(tmp_path / "cache"),
        "GROUPREC_GRAPH_HOME": "the user's",
        "GROUPREC_GRAPH_TOKEN": "the user's",
        "NEO4J_URI": "the user's",
    }
    run = subprocess.run(
        [sys.executable, "-m", "pytest", f"--basetemp={tmp_path / 'temp'}"],
        cwd=tmp_path,
        env=environment | variables,
        capture_output=True,
        text=True,
    )
    assert said in run.stdout
    assert run.returncode == exit_code
