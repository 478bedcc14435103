"""Right after an install, a question runs as plain Python while another process compiles."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from filelock import FileLock

import grouprec_graph
from grouprec_graph import Recommender
from tests.methods.blend.worlds import world
from tests.runtime.local_db.support import wait_until
from tests.store.checks import assert_same

QUESTIONS = """
from tests.cli.test_first_run import answers
import json, warnings
warnings.simplefilter("error")
print(json.dumps(answers()))
"""
OPTIONS = (
    {},
    {"strategy": "fair", "n": 3},
    {"strategy": "least-misery", "allow_seen": 1},
    {"method": "ngr"},
    {"method": "gritrust"},
    {"only": ["i0001"], "guest_ratings": {"guest": {"i0001": 5}}},
)


def answers():
    """Users 0 and 1 have no ratings and few."""
    rec, found = world(60, 80, each=8).recommender(), []
    for group in ["u0000"], ["u0000", "u0001", "u0004"]:
        for options in OPTIONS:
            found.append(rec.recommend(group, **options).to_dict())
            found.append(rec.explain_item("i0002", group, **options).to_dict())
        found.append(rec.explain_neighbor("u0009", group).to_dict())
    return found


def test_plain_python_gives_the_same_answers():
    plain = os.environ | {"NUMBA_DISABLE_JIT": "1"}
    root = Path(__file__).parents[2]
    printed = subprocess.check_output([sys.executable, "-c", QUESTIONS], env=plain, cwd=root)
    assert_same(json.loads(printed), answers())


@pytest.mark.slow
def test_the_first_command_leaves_the_compiling_to_another_process(tmp_path):
    source, ignored = Path(grouprec_graph.__file__).parent, shutil.ignore_patterns("__pycache__")
    club = shutil.copytree(source, tmp_path / source.name, ignore=ignored) / "film_club"
    variables = {name: value for name, value in os.environ.items() if "NUMBA" not in name}
    script = (
        "import atexit, os, sys; from grouprec_graph.cli import main; "
        "atexit.register(lambda: print(os.getenv('NUMBA_DISABLE_JIT'), file=sys.stderr)); main()"
    )
    line = ["recommend", "ana", "ben", "--ratings", club / "ratings.csv", "--format", "json"]

    def ask():
        done = subprocess.run(
            [sys.executable, "-P", "-c", script, *line],
            env=variables | {"PYTHONPATH": str(tmp_path)},
            capture_output=True,
            check=True,
        )
        return json.loads(done.stdout), done.stderr.split()[-1]

    first, interpreted = ask()
    wait_until(lambda: any(club.parent.rglob("*.nbi")))
    with FileLock(club.parent / "api/__pycache__/warm.lock"):
        pass  # it has ended
    (club.parent / "methods/blend/evidence.py").touch()  # as a reinstall or a checkout does
    second, then = ask()
    assert (interpreted, then) == (b"1", b"None")
    wanted = Recommender.from_files(club / "ratings.csv").recommend(["ana", "ben"]).to_dict()
    assert_same([first, second], [wanted, wanted])
