"""schemathesis against the service on Neo4j."""

import subprocess
import sys

import pytest

from tests.service.support import TOKEN

CHECKS = (
    "not_a_server_error,ignored_auth,status_code_conformance,content_type_conformance,"
    "response_schema_conformance"
)
# Random ids would stop at a 404, so most are drawn from the film club.
CONFIG = """
[dictionaries]
users = { values = ["ana", "ben", "cleo", "dev", "eli"] }
items = { values = ["alien", "thing", "shining", "get-out"] }
groups = { values = ["friday", "matinee"] }

[parameters]
"body.members[*]" = { dictionary = "users", probability = 0.9 }
"body.user" = { dictionary = "users", probability = 0.8 }
"body.neighbor" = { dictionary = "users", probability = 0.8 }
"body.truster" = { dictionary = "users", probability = 0.8 }
"body.trustee" = { dictionary = "users", probability = 0.8 }
"body.item" = { dictionary = "items", probability = 0.8 }
"body.items[*]" = { dictionary = "items", probability = 0.9 }
"body.group" = { dictionary = "groups", probability = 0.8 }
"body.name" = { dictionary = "groups", probability = 0.5 }
"""


@pytest.mark.slow
def test_no_server_error_and_no_open_route(on_neo4j, tmp_path):
    (tmp_path / "schemathesis.toml").write_text(CONFIG)
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{on_neo4j.base_url}openapi.json"]
    command += ["--header", f"Authorization: Bearer {TOKEN}", "--checks", CHECKS]
    command += ["--phases", "coverage,fuzzing", "--seed", "1", "--max-examples", "40"]
    command += ["--suppress-health-check", "all", "--request-timeout", "120", "--no-color"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=900)
    print(done.stdout, done.stderr)
    assert done.returncode == 0
    assert f"Tested: {len(on_neo4j.get('/openapi.json').json()['paths'])}" in done.stdout
