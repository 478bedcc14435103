import numpy as np
import pytest

from grouprec_graph.core.graph import NO_KEYS
from grouprec_graph.core.scale import Scale
from grouprec_graph.strategies import voting
from grouprec_graph.strategies.wishes import Wishes
from tests.methods.data import build, camps, listed

RATINGS = np.array([[5, 4, 1, 3.5], [1, 4, 5, 3], [5, 3.5, 2, 4]])
NAMES = "borda", "approval", "multiplicative", "most_respected"


def wishes(ratings=RATINGS, weights=(1, 1, 1)):
    return Wishes(ratings, ratings, np.array(weights, float), Scale(1, 5), 10, NO_KEYS)


def test_worked_scores():
    assert voting.borda(wishes()).sum(axis=0).tolist() == [6, 5, 3, 4]
    assert voting.borda(wishes(weights=(1, 3, 1))).sum(axis=0).tolist() == [6, 9, 9, 6]
    approvals = voting.approval(wishes()).sum(axis=0)
    assert approvals.astype(int).tolist() == [2, 3, 1, 2] and approvals[0] > approvals[3]
    assert voting.multiplicative(wishes()).sum(axis=0) ** 3 == pytest.approx([25, 56, 10, 42])
    assert voting.most_respected(wishes(weights=(1, 2, 1))).sum(axis=0).tolist() == [1, 4, 5, 3]


@pytest.mark.parametrize("name", NAMES)
def test_a_member_with_no_wishes_changes_no_order(name):
    strategy, silent = getattr(voting, name), np.vstack([RATINGS, np.zeros(4)])
    shares = strategy(wishes(silent, np.ones(4)))
    assert not shares[-1].any()
    assert shares.sum(0).argsort().tolist() == strategy(wishes()).sum(0).argsort().tolist()


def test_the_most_respected_member_gets_their_kind_and_is_named():
    rec, options = build(camps()), {"strategy": "most-respected", "weights": {"b0": 1.1}}
    items = listed(rec.recommend(["a0", "a1", "b0"], **options))
    assert all(item.startswith("b-") for item in items)
    decided = rec.explain_item(items[0], ["a0", "a1", "b0"], **options).decided
    assert decided == "Only the highest weight is heard. b0 has the largest part, 100%."
