import importlib.util
import math

import numpy as np
import pandas as pd
import pytest

from grouprec_graph.core.options import Options
from grouprec_graph.evaluation import EvaluationOptions, evaluate, groups, metrics, splits
from grouprec_graph.evaluation.bootstrap import Sample, differences, figure
from grouprec_graph.evaluation.splits import Truth
from grouprec_graph.evaluation.trials import Answers
from grouprec_graph.evaluation.verdict import verdict
from grouprec_graph.ranking.question import Question
from grouprec_graph.ranking.request import Request
from grouprec_graph.readers import read_filmtrust
from tests.shared_data import shared

RATINGS = np.array([[5, 4, np.nan, 1, 5], [np.nan, 2, 5, np.nan, np.nan], [np.nan] * 5])
TRUTH = Truth(np.array([10, 11, 12, 13, 14]), RATINGS, RATINGS > 3)
KEY = "method", "metric"


def test_a_worked_list():
    found = metrics.list_quality(np.array([11, 12]), TRUTH, 2)
    first, second = 1 / (1 + 1 / math.log2(3)), 1 / math.log2(3)
    assert found["nDCG"] == pytest.approx(((first + second) / 2, 1))
    assert found["least served"] == pytest.approx((first, 1))
    assert found["recall"] == pytest.approx(((1 / 3 + 1) / 2, 1))
    assert found["disliked"] == (1, 3)


def test_worked_ratings():
    predicted = np.array([4, 4, np.nan, 2, 3.0])
    answers = Answers({}, {"stars": predicted, "text": predicted}, 3, {"text": 3.5})
    assert metrics.f1(answers.recommended("stars"), TRUTH) == (2 * 2, 3 + 3)
    assert metrics.f1(answers.recommended("text"), TRUTH) == (2 * 1, 2 + 3)
    assert metrics.true_ratings(TRUTH, "average").tolist() == [5, 3, 5, 1, 5]
    true = metrics.true_ratings(TRUTH, "least-misery")
    assert metrics.squared_error(predicted, true, ~np.isnan(predicted)) == (1 + 4 + 1 + 4, 4)


def width(values, group):
    found = figure(Sample([(group(at), {KEY: (x, 1)}) for at, x in enumerate(values)], 0)[KEY])
    assert found.value == pytest.approx(np.mean(values))
    return found.high - found.low


def test_an_interval_has_the_normal_width_and_repeated_people_do_not_narrow_it():
    values = np.random.default_rng(0).normal(size=400)
    normal = 2 * 1.96 * values.std() / 20
    assert width(values, lambda at: (at,)) == pytest.approx(normal, rel=0.1)
    pairs = [(a, b) for a in range(20) for b in range(20, 40)]  # worth 20 separate pairs
    assert width(values, pairs.__getitem__) == pytest.approx(20**0.5 * normal, rel=0.1)


@pytest.mark.parametrize(
    ("count", "lead", "best", "words"),
    [
        (200, 0.02, "a", "a is best"),
        (200, 0.001, None, "within noise"),
        (200, 0, None, "b and a tie (nDCG 0.5"),
        (5, 0.5, None, "so few people"),
    ],
)
def test_the_verdict_sees_a_small_paired_lead_and_no_more(count, lead, best, words):
    random = np.random.default_rng(0)
    base, jitter = random.random(count), random.normal(0, 0.02, count)
    scores = {"a": base + lead + jitter - jitter.mean(), "b": base}
    tallies = {
        (at,): {
            (label, name): (score[at], 1)
            for label, score in scores.items()
            for name in ("nDCG", "least served", "recall", "disliked")
        }
        for at in range(count)
    }
    found, sentence = verdict(Sample(tallies.items(), 0), ["b", "a"])
    assert found == best
    assert words in sentence


@pytest.mark.parametrize(
    ("hits", "words"), [(0, "so no method is ahead"), (1, "a leads (nDCG 0.0003)")]
)
def test_next_to_no_hits_are_not_called_a_lead_of_zero(hits, words):
    tallies = [
        ((at,), {("a", "nDCG"): (0.03 * (at < hits), 1), ("b", "nDCG"): (0, 1)})
        for at in range(100)
    ]
    assert words in verdict(Sample(tallies, 0), ["a", "b"])[1]


def test_a_share_is_shown_within_its_bounds_and_no_hits_claim_no_certainty():
    def shown(hits):
        return figure(Sample([((at,), {KEY: (at < hits, 1)}) for at in range(11)], 0)[KEY]).text()

    assert shown(1).startswith("0.091 [0.000, 0.")
    assert shown(0) == "0.000"


def test_equal_methods_seldom_show_any_gap_however_many_are_compared():
    random, corrected, plain = np.random.default_rng(0), 0, 0
    for _ in range(100):
        scores = random.normal(size=(8, 1)) + random.normal(size=(8, 1001)) * (np.arange(1001) > 0)
        draws = {str(at): row for at, row in enumerate(scores)}
        leader = str(scores[:, 0].argmax())
        corrected += any(gap.sign for gap in differences(draws, leader).values())
        plain += any(figure(row - draws[leader]).sign for row in scores)
    assert 1 <= corrected <= 10 < 30 < plain


def test_the_figures_agree_with_an_independent_scorer(tmp_path):
    spec = importlib.util.spec_from_file_location("yardstick", shared("yardstick.py"))
    spec.loader.exec_module(yardstick := importlib.util.module_from_spec(spec))
    tables = read_filmtrust(shared("data/filmtrust"))
    found = evaluate(tables, EvaluationOptions(methods=["blend"], sizes=[3], count=80, workers=1))

    def frame(ratings):
        user, item = np.array(tables.users)[ratings.user], np.array(tables.items)[ratings.item]
        return pd.DataFrame({"user": user, "item": item, "rating": ratings.value})

    split = splits.at_random(tables, 0.2, 0)
    every, train = frame(tables.ratings), frame(split.train.ratings)
    held = every.merge(train, how="left", indicator=True)["_merge"] == "left_only"
    liked = every.rating >= every.groupby("user").rating.transform("mean")
    drawn = groups.draw(split, "random", [3], 80, 0)
    members = {str(at): [tables.users[row] for row in one] for at, one in enumerate(drawn)}
    named = pd.DataFrame({"group": members.keys(), "user": members.values()}).explode("user")
    files = {"liked": every[held & liked], "disliked": every[held & ~liked]}
    for name, part in (files | {"train": train, "groups": named}).items():
        part.to_csv(tmp_path / f"{name}.csv", index=False)

    for method in ("blend", "popular"):
        lists = {
            name: [
                one.item
                for one in Question(split.graph, Request(who, Options(10, method)))
                .recommend()
                .items
            ]
            for name, who in members.items()
        }
        theirs = yardstick.scorer(tmp_path)(lists)
        for ours, name in {
            "nDCG": "ndcg",
            "least served": "ndcg_min",
            "disliked": "disliked",
        }.items():
            assert found.figure("lists", method, ours).value == pytest.approx(
                theirs[name], abs=1e-4
            )
