import copy
import csv
import json
import subprocess
import sys

import numpy as np
import pytest

from grouprec_graph.core.errors import GroupRecError, InputError, NotFoundError
from grouprec_graph.evaluation import EvaluationOptions, comparison, evaluate, files
from grouprec_graph.evaluation.splits import Truth
from grouprec_graph.evaluation.trials import Answers
from tests.evaluation import planted

TABLES = planted.full()
TEXTS = ["figures.csv", "summary.csv", "tables.md", "tables.tex", "result.json"]


def run(tables=TABLES, **options):
    return evaluate(tables, EvaluationOptions(**{"count": 20, "workers": 1} | options))


@pytest.fixture(scope="module")
def result():
    return run(methods=["blend"], strategies=["average", "least-misery", "fair"])


def test_a_method_that_sees_the_planted_camps_beats_popularity():
    found = run(planted.full(users=200), methods=["blend"], sizes=[1], count=150)
    assert found.best == "blend"
    assert found.sections()[-1].note.startswith("blend is best")
    assert found.figure("gaps", "popular", "nDCG").high < 0
    assert found.figure("ratings-average", "blend", "RMSE − popular").high < 0


def test_each_strategy_meets_its_own_truth_beside_the_baselines(result):
    rows = {name: list(one.rows) for name, one in result.experiments.items()}
    assert rows["lists"] == ["blend", "blend/least-misery", "blend/fair", "popular"]
    assert rows["ratings-average"] == ["blend", "blend/fair", "popular", "recommend everything"]
    assert rows["ratings-least-misery"] == ["blend/least-misery", "popular", "recommend everything"]


def test_no_method_gains_by_skipping_hard_items():
    ratings = np.array([[5.0, 1.0]])
    predicted = {"bold": np.array([4.0, 5.0]), "shy": np.array([4.0, np.nan])}
    tally = comparison._judge_ratings(
        Answers({}, predicted, 3.0, {}),
        Truth(np.arange(2), ratings, ratings > 3),
        dict.fromkeys(predicted, "average"),
    )
    assert tally["bold", "average"] == tally["shy", "average"] == (1, 1)
    assert tally["bold", "F1"] == tally["shy", "F1"] == (2, 2)
    assert (tally["bold", "coverage"], tally["shy", "coverage"]) == ((2, 2), (1, 2))


def test_a_run_repeats_follows_its_seed_and_leaves_the_data_alone():
    before, options = copy.deepcopy(TABLES), {"methods": ["ngr"], "count": 12}
    assert run(**options) == run(**options) != run(**options, seed=1)
    np.testing.assert_equal(vars(TABLES.ratings), vars(before.ratings))


def test_tiny_data_gives_a_table_and_no_winner():
    found = run(planted.only("rating", users=20, items=15, each=4), count=60)
    assert list(found.experiments["lists"].rows) == ["blend", "ngr", "gritrust", "popular"]
    assert 0 < found.figure("lists", "blend", "nDCG").value <= 1
    assert found.best is None
    assert "so few people" in found.verdict


def test_likes_give_lists_only():
    found = run(planted.only())
    assert list(found.experiments) == ["lists", "gaps"]
    assert found.experiments["lists"].columns[:4] == ["nDCG", "least served", "recall", "catalog"]
    assert list(found.experiments["lists"].rows) == ["blend", "popular"]


def test_an_option_goes_to_the_methods_that_can_use_it():
    options = EvaluationOptions(methods=["blend", "ngr"], similarity="msd", neighbors=7)
    given = {name: (one.similarity, one.neighbors) for name, one in options.contenders([]).items()}
    assert given == {"blend": (None, 7), "ngr": ("msd", 7), "popular": (None, None)}


@pytest.mark.parametrize(
    ("columns", "options", "words"),
    [
        (["rating"], {"split": "time"}, "time column"),
        (["rating"], {"group_kind": "trust"}, "need a trust table"),
        (["rating"], {"group_kind": "own"}, "has no groups"),
        (["rating"], {"methods": ["cngr1"]}, "review text"),
        (["rating"], {"sizes": [61]}, "No group of 61"),
        (["rating"], {"sizes": [60]}, "nothing to find"),
        ([], {"methods": ["ngr"]}, "needs ratings"),
    ],
)
def test_what_the_data_lacks_is_named(columns, options, words):
    with pytest.raises(InputError, match=words):
        run(planted.only(*columns), **options)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"methods": ["ngrr"]}, 'Did you mean "ngr"'),
        ({"methods": "ngr"}, "needs a list"),
        ({"methods": ["ngr"], "strategies": ["fair"]}, 'can use the strategy "fair"'),
        ({"methods": ["blend"], "similarity": "msd"}, 'can use the option "similarity"'),
        ({"group_kind": "own", "sizes": [2]}, "own sizes"),
        ({"split": "times"}, 'Did you mean "time"'),
        ({"held_out": 1}, "between 0 and 1"),
        ({"sizes": [0]}, "`sizes=`"),
        ({"count": 10**6}, "limit"),
        ({"seed": -1}, "`seed=`"),
        ({"n": 0}, "`n=`"),
        ({"cut": 0.5}, "goes with `split=time`"),
        ({"split": "time", "cut": 0.5, "held_out": 0.1}, "not both"),
        ({"split": "folds", "folds": 1}, "from 2 up"),
        ({"split": "newcomers", "sizes": [2]}, "`companions=`"),
        ({"test": "a.csv", "split": "time"}, "is the split"),
        ({"disliked": "a.csv"}, "goes with `test=`"),
        ({"lists": ["a.csv"], "repeats": 2}, "one split"),
        ({"lists": ["a/x.csv", "b/x.csv"]}, "same name"),
        ({"lists": ["popular.csv"]}, "name of a method"),
        ({"methods": ["os:getcwd"]}, "No method"),
        ({"sweep": {"neighbours": [5]}}, 'Did you mean "neighbors"'),
        ({"sweep": {"neighbors": [5, 5]}}, "both called"),
        ({"sweep": {"neighbors": [5]}, "neighbors": 3}, "is swept"),
        ({"sweep": {"penalty": ["high"]}}, "finite number"),
        ({"sweep": {"penalty": range(101)}}, "limit"),
    ],
)
def test_bad_options_are_refused_before_any_work(options, words):
    with pytest.raises(GroupRecError, match=words):
        EvaluationOptions(**options)


def test_every_form_holds_the_same_figure(result, tmp_path):
    pytest.importorskip("matplotlib")
    figure = result.figure("lists", "blend", "nDCG")
    written = result.write(tmp_path / "new")
    assert [path.name for path in written] == TEXTS + [f"{name}.png" for name in result.experiments]
    assert all(path.read_bytes().startswith(b"\x89PNG") for path in written[5:])
    expected = ["lists", "blend", "nDCG", figure.value, figure.low, figure.high]
    assert result.to_frame().iloc[0].tolist() == expected
    with written[0].open(encoding="utf-8") as file:
        assert list(csv.reader(file))[1] == list(map(str, expected))
    assert result.verdict in written[1].read_text("utf-8")
    plain = json.loads(json.dumps(result.to_dict(), allow_nan=False))
    assert plain["experiments"]["lists"]["rows"]["blend"]["nDCG"] == vars(figure)
    assert result.sections()[2].rows[0][:2] == ["blend", figure.text()]
    with pytest.raises(NotFoundError, match='Did you mean "nDCG"'):
        result.figure("lists", "blend", "ndcg")


def test_without_matplotlib_the_tables_are_still_written(result, tmp_path, monkeypatch):
    monkeypatch.setattr(files, "find_spec", lambda name: None)
    with pytest.warns(UserWarning, match=r"grouprec-graph\[plot\]"):
        assert [path.name for path in result.write(tmp_path)] == TEXTS
    with pytest.raises(InputError, match="Choose another folder"):
        result.write(tmp_path / "figures.csv")


def test_the_options_load_without_numpy():
    code = "import sys, grouprec_graph.evaluation.options; sys.exit('numpy' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
