"""schemathesis against the service on Neo4j."""

import json
import subprocess
import sys
from urllib.parse import urlsplit

import pytest

from tests.service.support import TOKEN

CHECKS = (
    "not_a_server_error,ignored_auth,status_code_conformance,content_type_conformance,"
    "response_schema_conformance"
)
# Random values would stop at a 404 or a 422, so many are drawn from values that can succeed.
VALUES = {
    "users": ["ana", "ben", "cleo", "dev", "eli"],
    "items": ["alien", "thing", "shining", "get-out"],
    "groups": ["friday", "matinee"],
    "counts": [1, 2, 5, 1000],
    "numbers": [0.5, 1, 3],
}
DRAWN = {
    "users": ["guests[*]", "user", "neighbor", "truster", "trustee"],
    "items": ["item", "only[*]", "exclude[*]"],
    "groups": ["group", "name"],
    "counts": ["n", "neighbors", "shortlist", "allow_seen"],
    "numbers": ["value", "weight", "misery"],
}
FIXED = ['"body.members" = ["ana", "ben"]', '"body.items" = ["shining", "moon"]']
ERASING = "forget|remove|delete"


def configuration():
    values = [f"{name} = {{ values = {json.dumps(some)} }}" for name, some in VALUES.items()]
    drawn = [
        f'"body.{field}" = {{ dictionary = "{name}", probability = 0.9 }}'
        for name, fields in DRAWN.items()
        for field in fields
    ]
    return "\n".join(["[dictionaries]", *values, "[parameters]", *drawn, *FIXED])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("selection", "reached"),
    [
        (["--exclude-tag", "write"], {"/v1/recommend", "/v1/predict", "/v1/explain/item"}),
        (["--include-tag", "write", "--exclude-path-regex", ERASING], {"/v1/rate", "/v1/trust"}),
        (["--include-path-regex", ERASING], {"/v1/forget", "/v1/item/remove"}),
    ],
    ids=["reads", "writes", "erasures"],  # in this order, so that the data lasts
)
def test_no_server_error_and_no_open_route(on_neo4j, tmp_path, selection, reached):
    (tmp_path / "schemathesis.toml").write_text(configuration())
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{on_neo4j.base_url}openapi.json"]
    command += ["--header", f"Authorization: Bearer {TOKEN}", "--checks", CHECKS, *selection]
    command += ["--phases", "coverage,fuzzing", "--seed", "1", "--max-examples", "100"]
    command += ["--suppress-health-check", "all", "--request-timeout", "120", "--no-color"]
    command += ["--report-har-path", "calls.har"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=900)
    assert done.returncode == 0, done.stdout + done.stderr
    calls = json.loads((tmp_path / "calls.har").read_bytes())["log"]["entries"]
    answered = [one["request"]["url"] for one in calls if one["response"]["status"] == 200]
    assert reached <= {urlsplit(url).path for url in answered}
