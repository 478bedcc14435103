"""Right after an install, a question runs as plain Python while another process compiles."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import grouprec_graph
from grouprec_graph import Recommender
from tests.methods.blend.worlds import world
from tests.store.checks import assert_same

QUESTIONS = """
from tests.core.test_first_run import answers
import json, warnings
warnings.simplefilter("error")
print(json.dumps(answers()))
"""
LIBRARY = """
import json, sys
from grouprec_graph import Recommender
from grouprec_graph.core import first_run

club = Recommender.from_files(sys.argv[1])
found = [club.recommend(["ana", "ben"]).to_dict(), first_run.under_way()]
if sys.argv[2] == "stay":
    first_run.PLAIN_VALUES = 0
    found += [club.recommend(["ana", "ben"]).to_dict(), first_run.under_way()]
print(json.dumps(found))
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
@pytest.mark.parametrize("compiler", ["works", "dies"])
def test_the_first_answers_leave_the_compiling_to_another_process(tmp_path, compiler):
    source, ignored = Path(grouprec_graph.__file__).parent, shutil.ignore_patterns("__pycache__")
    copy = shutil.copytree(source, tmp_path / source.name, ignore=ignored)
    if compiler == "dies":
        (copy / "api/warm.py").write_text("import time; time.sleep(20); raise MemoryError")
    variables = {name: value for name, value in os.environ.items() if "NUMBA" not in name}
    ratings = copy / "film_club/ratings.csv"
    wanted = Recommender.from_files(ratings).recommend(["ana", "ben"]).to_dict()

    def ask(then):
        line = [sys.executable, "-P", "-c", LIBRARY, ratings, then]
        return json.loads(
            subprocess.check_output(line, env=variables | {"PYTHONPATH": str(tmp_path)})
        )

    assert_same(ask("stay"), [wanted, True, wanted, False])
    assert any(copy.rglob("compiled-*")) == (compiler == "works")
    if compiler == "works":
        assert_same(ask("leave"), [wanted, False])
