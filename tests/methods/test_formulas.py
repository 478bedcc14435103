"""Every method against its plain-loop reference, on generated data and on FilmTrust samples."""

import random

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grouprec_graph import InputError, Recommender
from grouprec_graph.core.registry import BALANCES, METHODS, SIMILARITIES, THRESHOLDS
from grouprec_graph.methods.shared import balance
from grouprec_graph.readers import read_filmtrust, read_frames
from grouprec_graph.reviews import learn_and_infer
from tests.methods.data import build, catalog, worlds
from tests.methods.reference import COMBINE, Reference
from tests.shared_data import shared

KS = st.sampled_from([1, 2, 50])


def ratings_of(rec, group, items, **options):
    return [one.rating for one in rec.predict(group, items, **options).items]


def near(expected):
    return pytest.approx(expected, abs=1e-7)


@given(worlds(), KS, st.sampled_from(SIMILARITIES), st.sampled_from(THRESHOLDS))
def test_ngr_and_dpgr(world, k, similarity, threshold):
    ratings, trust, group = world
    rec, plain, items = (
        build(ratings, trust),
        Reference(ratings, trust, 1, 5, 0.5),
        catalog(ratings),
    )
    options = {"neighbors": k, "similarity": similarity}
    assert ratings_of(rec, group, items, method="ngr", threshold=threshold, **options) == near(
        [plain.ngr(group, item, k, similarity, threshold) for item in items]
    )
    assert ratings_of(rec, group, items, method="dpgr", **options) == near(
        [plain.ngr(group, item, k, similarity, equal=True) for item in items]
    )


@given(worlds(), KS, st.sampled_from(list(COMBINE)), st.sampled_from([None, *BALANCES]))
def test_gritrust_and_ngr_trust(world, k, strategy, rule):
    ratings, trust, group = world
    rec, plain, items = (
        build(ratings, trust),
        Reference(ratings, trust, 1, 5, 0.5),
        catalog(ratings),
    )
    options = {"neighbors": k, "balance": rule}
    assert ratings_of(rec, group, items, method="gritrust", strategy=strategy, **options) == near(
        [plain.gritrust(group, item, k, strategy, rule) for item in items]
    )
    assert ratings_of(rec, group, items, method="ngr-trust", **options) == near(
        [plain.gritrust(group, item, k, rule=rule, with_ngr=True) for item in items]
    )


def test_filmtrust_samples():
    tables = read_filmtrust(shared("data/filmtrust"))
    users, rated, edges = tables.users, tables.ratings, tables.trust
    ratings = {user: {} for user in users}
    for user, item, value in zip(rated.user, rated.item, rated.value.tolist(), strict=True):
        ratings[users[user]][tables.items[item]] = value
    trust = {(users[a], users[b]): 1 for a, b in zip(edges.truster, edges.trustee, strict=True)}
    rec, plain = Recommender.from_tables(tables), Reference(ratings, trust, 0.5, 4, 0.5)
    chance, trusters = random.Random(0), sorted({truster for truster, _ in trust})
    for size in (2, 3, 5):
        group = chance.sample(trusters, size)
        items = ["7", *chance.sample(tables.items[:300], 4)]
        items = list(dict.fromkeys(items))
        for method, formula in (("ngr", plain.ngr), ("gritrust", plain.gritrust)):
            expected = [formula(group, item, 50) for item in items]
            assert ratings_of(rec, group, items, method=method) == near(expected)


def test_text_variants():
    chance, moods = random.Random(1), ["awful", "poor", "fine", "good", "superb"]
    rows = []
    for user in range(30):
        for item in chance.sample(range(14), 7):
            stars = chance.randint(1, 5)
            mood = moods[min(4, max(0, stars + chance.randint(-2, 0)))]
            rows.append((f"u{user}", f"i{item}", stars, f"{mood} n{chance.randrange(40)}"))
    rows[0] = (*rows[0][:3], None)
    tables = read_frames(pd.DataFrame(rows, columns=["user", "item", "rating", "review"]))
    rated, (_, inferred) = tables.ratings, learn_and_infer(tables)
    assert np.isnan(inferred).sum() < 5

    def plain(text):
        values = rated.value + text * np.nan_to_num(inferred - rated.value)
        ratings = {user: {} for user in tables.users}
        for user, item, value in zip(rated.user, rated.item, values.tolist(), strict=True):
            ratings[tables.users[user]][tables.items[item]] = value
        return np.array([Reference(ratings, {}, 1, 5, 1).ngr(group, i, 5) for i in tables.items])

    rec, group = Recommender.from_tables(tables), ["u0", "u1", "u2"]
    assert ratings_of(rec, group, tables.items, method="cngr1", neighbors=5) == near(plain(0.5))
    both = (plain(0) + plain(1)) / 2
    assert ratings_of(rec, group, tables.items, method="cngr2", neighbors=5) == near(both)
    for method in ("cngr1", "cngr2"):
        why = rec.explain_item("i3", group, method=method)
        assert sum(term.contribution for term in why.terms) == near(why.score)
        assert any(set(moods) & set(term.words or ()) for term in why.terms)
        assert rec.explain_neighbor("u9", group, method=method).links[0].parts


def test_text_variants_need_text():
    with pytest.raises(InputError, match="review text"):
        build({"a": {"x": 1}, "b": {"x": 2, "y": 3}}).recommend(["a"], method="cngr1")


@pytest.mark.parametrize(
    ("ratings", "spread", "share"),
    [((1, 5), 8, 0), ((0, 5), 12.5, 0), ((1, 2, 5), 13 / 3, 1 / 3), ((0, 1, 5), 7, 1 / 3)],
)
def test_the_papers_disagreement_figures(ratings, spread, share):
    column = np.array(ratings, float)[:, None]
    assert balance.disagreement(column) == near([spread])
    assert balance.lambda_via_disagreement(column) == near([share])


@settings(max_examples=40)
@given(worlds(), st.sampled_from([name for name, one in METHODS.items() if not one.needs_text]))
def test_row_order_and_member_order_change_nothing(world, method):
    ratings, trust, group = world
    first = build(ratings, trust).recommend(group, method=method)
    second = build(ratings, trust, shuffle=1).recommend(group[::-1], method=method)
    assert first.items == second.items
    assert all(one.rating is None or 1 <= one.rating <= 5 for one in first.items)
