"""Pooling, sweeps, the written forms, and running a result again."""

import json
from dataclasses import replace

import pytest

from grouprec_graph.core.errors import InputError
from grouprec_graph.core.sections import Section
from grouprec_graph.evaluation import reproduce, typeset
from grouprec_graph.evaluation.record import fingerprint
from grouprec_graph.readers import read_frames
from tests.evaluation import planted
from tests.evaluation.test_outside import TABLES, approved, run


def ndcg(found, label="popular"):
    return found.figure("lists", label, "nDCG").value


def test_pooled_seeds_are_the_single_runs_together():
    pooled, single = run(repeats=2, sizes=[1]), [run(seed=seed, sizes=[1]) for seed in (0, 1)]
    each = [pooled.figure("splits", f"seed-{seed}", "popular").value for seed in (0, 1)]
    assert each == list(map(ndcg, single))
    assert min(each) < ndcg(pooled) < max(each) and pooled.groups == 60


@pytest.mark.parametrize(
    ("options", "groups"),
    [
        ({"split": "folds", "folds": 3}, 90),
        ({"split": "last"}, 30),
        ({"split": "newcomers", "companions": 1}, 4),
        ({"split": "time", "cut": 0.5, "window": 0.2}, 30),
    ],
)
def test_every_split_is_judged(options, groups):
    found = run(methods=["blend"], **options)
    assert found.groups == groups and 0 < ndcg(found, "blend") < 1


def test_a_group_with_no_ratings_has_an_f1():
    found = run(methods=["blend"], split="newcomers")
    assert 0 < found.figure("ratings-average", "popular", "F1").value <= 1


def test_a_sweep_reaches_options_and_blends_settings():
    found = run(methods=["blend", "dpgr"], sweep={"neighbors": [3], "by_fame": [0, -3]}, count=10)
    famous, obscure = (f"blend neighbors=3 by_fame={value}" for value in (0, -3))
    rows = found.experiments["lists"].rows
    assert list(rows) == [famous, obscure, "dpgr neighbors=3", "popular"]
    assert rows[obscure]["novelty"].value > rows[famous]["novelty"].value
    assert rows[obscure]["popularity bias"].value < rows["popular"]["popularity bias"].value
    alone = run(methods=["dpgr"], neighbors=3, count=10, baseline="popular")
    assert ndcg(alone, "dpgr") == ndcg(found, "dpgr neighbors=3")
    assert list(alone.experiments["gaps"].rows) == ["dpgr"]


def test_a_result_is_made_again_from_its_record_and_only_on_the_same_data(tmp_path):
    found = run(methods=["blend", approved], split="last", seed=4, sweep={"penalty": [5]}, count=9)
    (path := tmp_path / "result.json").write_text(json.dumps(found.to_dict()))
    again = {"rerun": path, "methods": [approved], "count": None}
    assert run(**again) == found
    for change, words in (
        ({"tables": planted.full(seed=1)}, 'fingerprint of "data"'),
        ({"methods": []}, '"approved". Give it again'),
        ({"seed": 5}, "leave out `seed=`"),
        ({"rerun": {"record": 1}}, "result.json of an earlier run"),
    ):
        with pytest.raises(InputError, match=words):
            run(**again | change)
    older = replace(found, record=replace(found.record, version="0.0.1"))
    assert "version 0.0.1" in run(**again | {"rerun": older}).notes[0]


def test_a_reproduction_is_made_again_too():
    tables = planted.full(users=9, items=16, each=8)
    found = reproduce("gritrust", tables, count=1, seed=2, workers=1)
    assert reproduce("gritrust", tables, rerun=found, workers=1) == found


def test_a_fingerprint_follows_the_contents_and_not_their_order():
    ratings, trust, groups = planted.frames()
    assert fingerprint(read_frames(ratings[::-1], trust[::-1], None, groups)) == fingerprint(TABLES)
    ratings.loc[0, "rating"] = 3
    assert fingerprint(read_frames(ratings, trust, None, groups)) != fingerprint(TABLES)


def test_text_stays_text_in_markdown_and_latex():
    sections = [Section("T", ["method", "x (%)"], [["a|b_<i>\\input{x}", "0.5 [0.4, 0.6]"]])]
    assert r"| a\|b\_\<i\>\\input{x} | 0.5 [0.4, 0.6] |" in typeset.markdown(sections)
    latex = typeset.latex(sections)
    assert r"method & x (\%) \\" in latex
    assert r"\textbackslash{}input\{x\} & 0.5 {[}0.4, 0.6] \\" in latex
