from itertools import combinations
from math import comb

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from grouprec_graph.analytics import analyze
from grouprec_graph.analytics.reach import Reach
from grouprec_graph.analytics.utilization import measure
from grouprec_graph.readers import read_files
from tests.analytics.networks import any_ratings, any_trust, tables_of
from tests.shared_data import shared


def reference(tables, groups):
    """(by group, by group with a new item, by new item, by rated item), in plain loops."""
    rated = set(zip(tables.ratings.user.tolist(), tables.ratings.item.tolist(), strict=True))
    items = {item for _, item in rated}
    trust = list(zip(tables.trust.truster, tables.trust.trustee, tables.trust.weight, strict=True))
    by_group, by_group_new, new, old = [], [], [], []
    for group in groups:
        outsiders = [v for u, v, weight in trust if u in group and v not in group and weight > 0]
        own_new, own_old = [], []
        for item in items:
            is_old = any((member, item) in rated for member in group)
            (own_old if is_old else own_new).append(any((v, item) in rated for v in outsiders))
        by_group.append(any(own_new + own_old))
        by_group_new.append(any(own_new))
        new += own_new
        old += own_old
    return [sum(x) / len(x) if x else None for x in (by_group, by_group_new, new, old)]


def measured(tables, groups):
    row = measure(Reach(tables), np.array(groups))
    return [row.by_group, row.by_group_new, row.by_new_item, row.by_rated_item]


@pytest.fixture(scope="module")
def filmtrust():
    return read_files(shared("data/filmtrust/ratings.txt"), shared("data/filmtrust/trust.txt"))


def test_only_trusted_outsiders_count():
    ratings = dict.fromkeys(map(tuple, ["av", "bw", "cv", "cx", "dy", "ez"]), 0)
    trust = {("a", "b"): 1, ("a", "c"): 0.1, ("b", "d"): 0, ("e", "a"): 1}
    # The group a, b reaches only c's items: x among the new x, y, z, and v among its own v, w.
    assert measured(tables_of(ratings, trust), [(0, 1)]) == [1, 1, 1 / 3, 1 / 2]


@settings(deadline=None)
@given(any_ratings, any_trust, st.integers(1, 4))
def test_agrees_with_plain_loops(ratings, trust, size):
    tables = tables_of(ratings, trust)
    groups = list(combinations(range(len(tables.users)), size))
    assume(groups)
    assert measured(tables, groups) == reference(tables, groups)


def test_agrees_with_plain_loops_on_filmtrust(filmtrust):
    random = np.random.default_rng(0)
    groups = [random.choice(len(filmtrust.users), 3, replace=False).tolist() for _ in range(230)]
    assert measured(filmtrust, groups) == reference(filmtrust, groups)


def test_random_groups_find_a_planted_share():
    ratings = {(f"u{number}", f"i{number}"): 3 for number in range(39)} | {("critic", "film"): 4}
    trust = {(f"u{number}", "critic"): 1 for number in range(10)}
    newcomers = {(f"new{number}", "critic"): 1 for number in range(40)}  # in no random group
    result = analyze(tables_of(ratings, trust | newcomers))
    assert result.trusting_share == 0.25
    assert [row.size for row in result.utilization] == list(range(2, 11))
    for row in result.utilization:
        exact = (comb(39, row.size) - comb(29, row.size)) / comb(40, row.size)
        assert row.by_group == pytest.approx(exact, abs=0.05)
        assert row.estimate == pytest.approx(1 - 0.75**row.size)


def test_filmtrust_is_near_the_known_figures(filmtrust):
    result = analyze(filmtrust)
    by_group = {row.size: row.by_group for row in result.utilization}
    assert result.trusting_share == pytest.approx(0.37, abs=0.005)
    assert [by_group[3], by_group[5], by_group[8]] == pytest.approx([0.71, 0.89, 0.97], abs=0.04)
