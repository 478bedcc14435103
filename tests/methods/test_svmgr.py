import pytest

from grouprec_graph import UnavailableError
from grouprec_graph.methods.papers import svmgr
from tests.methods.data import build, camps, catalog


def test_with_nothing_to_learn_from_all_items_count_alike():
    rec = build({"a": {"x": 5, "y": 2}, "b": {"x": 3}, "c": {"y": 1}, "d": {"z": 3}})
    [one] = rec.predict(["a"], ["z"], method="svmgr").items
    assert one.rating == pytest.approx(3 + ((5 - 4) + (2 - 1.5)) / 2)


def test_it_learns_that_items_with_the_same_tag_are_rated_alike():
    ratings = camps()
    rec = build(ratings, items=[(item, item, item[0]) for item in catalog(ratings)])
    for member in ("a0", "b0"):
        unseen = [item for item in catalog(ratings) if item not in ratings[member]]
        items = rec.predict([member], unseen, method="svmgr", neighbors=2).items
        best = sorted(items, key=lambda one: -one.rating)[:20]
        assert {one.item[0] for one in best} == {member[0]}


def test_without_scikit_learn_it_names_the_extra(monkeypatch):
    monkeypatch.setattr(svmgr, "find_spec", lambda name: None)
    with pytest.raises(UnavailableError, match=r"grouprec-graph\[svm\]"):
        build(camps()).recommend(["a0"], method="svmgr")
