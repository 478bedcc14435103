import numpy as np
import pytest

from grouprec_graph.core.errors import InputError
from grouprec_graph.core.options import Options
from grouprec_graph.core.registry import BALANCES
from grouprec_graph.evaluation import (
    Claim,
    Figure,
    gritrust_trials,
    groups,
    ngr_paper,
    reproduce,
    splits,
)
from grouprec_graph.evaluation.findings import LOWER
from grouprec_graph.ranking.question import Question
from grouprec_graph.ranking.request import Request
from tests.evaluation import planted

TABLES = planted.full()
SPLIT = splits.at_random(TABLES, 0.2, 0)


def question(group):
    members = [TABLES.users[row] for row in group]
    return members, SPLIT.graph.items(SPLIT.asked(group, seen=True))


def test_the_shared_predictions_give_the_ratings_of_gritrust_itself():
    moved = 0
    for group in groups.draw(SPLIT, "random", [2, 5], 6, 0):
        members, items = question(group)
        ratings = gritrust_trials.ask(SPLIT.graph, members, items).ratings
        for strategy in gritrust_trials.STRATEGIES:
            for rule in BALANCES:
                options = Options(method="gritrust", strategy=strategy, balance=rule)
                own = Question(SPLIT.graph, Request(members, options), for_list=False).score(items)
                np.testing.assert_array_equal(ratings[rule, strategy], own.rating)
                np.testing.assert_array_equal(ratings["CGP alone", strategy], own.opinion.core)
                moved += (abs(own.rating - own.opinion.core) > 0.01).sum()
    assert moved


@pytest.mark.parametrize("level", [20, 60, 100])
def test_utilization_is_held_at_its_level(level):
    chosen = gritrust_trials.at_level(*gritrust_trials.by_oar(SPLIT, 3, 10, 0), level)
    used = [gritrust_trials.ask(SPLIT.graph, *question(group)).has_oar.any() for group in chosen]
    assert (len(used), 10 * sum(used)) == (10, level)


def test_ngr_runs_the_text_variants_where_there_is_text():
    found = reproduce("ngr", TABLES, count=5, workers=1)
    assert list(found.experiments) == [
        "neighbors",
        "size",
        "text",
        "text-bar",
        "threshold",
        "lists",
    ]
    assert list(found.experiments["text"].rows) == ["40", "45", "50", "55"]
    assert found.figure("text", "50", "cngr2").value > 0.5
    assert 0 < found.figure("neighbors", "50", "svmgr").value <= 1
    assert "skipped" not in {one.outcome for one in found.claims}


def test_ngr_says_that_it_skips_them_otherwise(monkeypatch):
    monkeypatch.setattr(ngr_paper, "find_spec", lambda name: None)
    found = reproduce("ngr", planted.only("rating"), count=5, workers=1)
    assert "text" not in found.experiments
    assert {one.outcome for one in found.claims if "CNGR" in one.claim} == {"skipped"}
    assert "grouprec-graph[svm]" in found.claims[1].measured
    assert "no review text" in found.sections()[0].note


def test_gritrust_leaves_blank_the_sizes_that_tiny_data_cannot_fill():
    found = reproduce("gritrust", planted.full(users=9, items=16, each=8), count=5, workers=1)
    assert found.figure("rmse-by-size-average", "3", "CGP alone").value > 0
    assert found.figure("rmse-by-size-average", "10", "CGP alone") is None
    assert found.figure("pairs", "lvd", "average gain (%)").value == 0  # λ is 0 for any pair
    assert found.figure("utilization", "2", "estimate").value == pytest.approx(100 * 5 / 9)
    assert len(found.sections()) == len(found.experiments) + 3


@pytest.mark.parametrize(
    ("gain", "measured", "outcome"),
    [
        (Figure(2, 1, 3), "2.00% lower [1.00, 3.00]", "same direction"),
        (Figure(1, -1, 3), "1.00% lower [-1.00, 3.00]", "within noise"),
        (Figure(-2, -3, -1), "2.00% higher [1.00, 3.00]", "opposite"),
        (None, "Too little data.", "skipped"),
    ],
)
def test_a_claim_is_judged_by_its_interval(gain, measured, outcome):
    assert Claim.of_gain("claim", gain, LOWER) == Claim("claim", measured, outcome)


@pytest.mark.parametrize(
    ("paper", "columns", "words"),
    [("gritrust", ["rating"], "trust table"), ("ngr", [], "only likes"), ("svmgr", [], "Choices")],
)
def test_what_a_paper_needs_is_named(paper, columns, words):
    with pytest.raises(InputError, match=words):
        reproduce(paper, planted.only(*columns))
