"""A researcher's own method, lists and split."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from grouprec_graph import Recommender
from grouprec_graph.core.errors import GroupRecError, InputError
from grouprec_graph.evaluation import EvaluationOptions, evaluate
from grouprec_graph.readers import read_files, read_frames
from tests.evaluation import planted
from tests.shared_data import shared

TABLES = planted.full()
PAGE = (Path(__file__).parents[2] / "docs/evaluation.md").read_text("utf-8")
SVD, ALS = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)
QUALITY = {"nDCG": "ndcg", "least served": "ndcg_min", "disliked": "disliked"}


def run(tables=TABLES, **options):
    given = {"count": 30, "workers": 1, "methods": ["popular"]} | options
    return evaluate(tables, EvaluationOptions(**given))


def quality(found, label):
    return [found.figure("lists", label, name).value for name in QUALITY]


def approved(train):
    scores = (train.ratings.rating - 3).clip(0).groupby(train.ratings["item"]).sum()
    counts = (train.ratings.rating >= 3).groupby(train.ratings["item"]).sum()
    return lambda members: scores + counts / 1e6


def test_popularity_written_anew_ties_with_ours():
    found = run(methods=[approved])
    assert found.experiments["lists"].rows["approved"] == found.experiments["lists"].rows["popular"]
    assert found.verdict.startswith("approved and popular tie")


def test_a_method_sees_the_training_ratings_and_no_others(tmp_path):
    seen = []
    run(methods=[lambda train: seen.append(train) or (lambda _: {"i0": 1})], write_splits=tmp_path)
    pairs = [
        set(zip(frame["user"], frame["item"], strict=True))
        for frame in (seen[0].ratings, pd.read_csv(tmp_path / "test.csv"))
    ]
    assert list(map(len, pairs)) == [600, 120] and not pairs[0] & pairs[1]


def test_the_docs_own_method_finds_the_camps_and_its_option_is_swept():
    exec(SVD, made := {})
    found = run(methods=[made["svd"]], sweep={"factors": [1, 2]}, sizes=[1], count=60)
    assert found.best == "svd factors=2"


def test_the_docs_wrapper_of_implicit(tmp_path):
    """It runs in the Python that GROUPREC_GRAPH_PEERS names, and its scores are judged here."""
    python = os.environ.get("GROUPREC_GRAPH_PEERS", sys.executable)
    if subprocess.run([python, "-c", "import implicit"], capture_output=True).returncode:
        pytest.skip("set GROUPREC_GRAPH_PEERS to a Python that has implicit")
    driver = """
import json, sys, types
ratings = pd.read_csv(sys.stdin)
score = als(types.SimpleNamespace(ratings=ratings, seed=0), factors=2)
print(json.dumps({user: score([user]).to_dict() for user in ratings["user"].unique()}))
"""

    def als(train):
        line, given = [python, "-c", ALS + driver], train.ratings.to_csv()
        scores = json.loads(subprocess.check_output(line, input=given, text=True))
        return lambda members: scores[members[0]]

    assert run(methods=[als], sizes=[1], count=60).best == "als"


@pytest.mark.parametrize(
    ("scores", "words"),
    [([1, 2], "dict or Series"), ({3: 1}, "unknown item 3"), ({"i1": "high"}, "must be numbers")],
)
def test_wrong_scores_are_named(scores, words):
    with pytest.raises(InputError, match=words):
        run(methods=[lambda train: lambda members: scores])


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    """Our split as files, and blend's lists made from those."""
    folder = tmp_path_factory.mktemp("split")
    found = run(methods=["blend"], write_splits=folder)
    tables = read_files(*(folder / f"{name}.csv" for name in ("train", "trust", "items", "groups")))
    answers = Recommender.from_tables(tables).recommend_groups(tables.groups, workers=1)
    rows = [(answer.group, one.rank, one.item) for answer in answers for one in answer.items]
    return folder, found, tables, pd.DataFrame(rows, columns=["group", "rank", "item"])


def test_written_splits_and_lists_made_from_them_give_the_same_figures(written):
    folder, found, tables, lists = written
    lists[::-1].to_csv(folder / "theirs.csv")
    assert quality(run(lists=[folder / "theirs.csv"]), "theirs") == quality(found, "blend")
    again = run(tables, methods=["blend"], test=folder / "test.csv", group_kind="own")
    for cell in (("lists", "blend", "nDCG"), ("ratings-average", "blend", "RMSE")):
        assert again.figure(*cell).value == pytest.approx(found.figure(*cell).value)


@pytest.mark.parametrize(
    ("change", "options", "words"),
    [
        (lambda lists: lists, {"seed": 1}, "has in training"),
        (lambda lists: lists[lists.group != "2"], {}, 'group "2", hold nothing'),
        (lambda lists: lists.assign(item="i1"), {}, "twice"),
        (lambda lists: lists.assign(item="j1"), {}, 'No item "j1"'),
        (lambda lists: lists.assign(rank="top"), {}, "not a number"),
        (lambda lists: lists[["item"]], {}, "columns group and item"),
        (lambda lists: "missing.csv", {}, "cannot be read"),
    ],
)
def test_lists_that_do_not_fit_are_refused(written, change, options, words):
    with pytest.raises(GroupRecError, match=words):
        run(lists={"theirs": change(written[3])}, **options)


def test_a_test_item_outside_the_catalog_is_a_miss_and_overlap_is_refused():
    def frame(*rows):
        return pd.DataFrame(rows, columns=["user", "item", "rating"])

    train = read_frames(frame(("a", "x", 1), ("b", "y", 5), ("b", "x", 2)))
    found = run(train, sizes=[1], test=frame(("a", "y", 5), ("a", "new", 4), ("who", "y", 1)))
    assert found.figure("lists", "popular", "recall").value == 0.5
    assert found.figure("ratings-average", "popular", "coverage").value == 0.5
    assert "1 test rows are left out" in found.notes[0]
    with pytest.raises(InputError, match="must not overlap"):
        run(train, test=frame(("a", "x", 5), ("a", "y", 1)))


@pytest.mark.parametrize("how", [["filmtrust", "--newcomers"], ["movielens", "--future", "0.8"]])
@pytest.mark.slow
def test_on_the_yardsticks_files_our_figures_are_its_own(how, tmp_path):
    yardstick = [sys.executable, shared("yardstick.py")]
    subprocess.run([*yardstick, "split", how[0], tmp_path, *how[1:]], check=True)
    groups = pd.read_csv(tmp_path / "groups.csv")
    groups = groups[groups.group.isin(groups.group.unique()[:400])]
    groups.to_csv(tmp_path / "groups.csv", index=False)
    trust = tmp_path / "trust.csv" if "--newcomers" in how else None
    tables = read_files(tmp_path / "train.csv", trust, None, tmp_path / "groups.csv")
    answers = Recommender.from_tables(tables).recommend_groups(tables.groups, workers=1)
    rows = [(answer.group, one.rank, one.item) for answer in answers for one in answer.items]
    pd.DataFrame(rows, columns=["group", "rank", "item"]).to_csv(tmp_path / "lists.csv")
    theirs = json.loads(
        subprocess.check_output([*yardstick, "score", tmp_path, tmp_path / "lists.csv"])
    )
    held = {"test": tmp_path / "liked.csv", "disliked": tmp_path / "disliked.csv"}
    found = run(tables, methods=["blend"], group_kind="own", count=None, **held)
    expected = [theirs[name] for name in QUALITY.values()]
    assert quality(found, "blend") == pytest.approx(expected, abs=5e-5)
