from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from grouprec_graph.core.errors import InputError
from grouprec_graph.core.scale import Scale
from grouprec_graph.core.tables import NO_TIME
from grouprec_graph.evaluation import groups, splits
from grouprec_graph.readers import ReadOptions, read_frames
from tests.evaluation import planted
from tests.methods.blend.worlds import world

TABLES = planted.full()
SPLIT = splits.at_random(TABLES, 0.25, 0)


def table(rows, **options):
    frame = pd.DataFrame(rows, columns=["user", "item", "rating"])
    return read_frames(frame, options=ReadOptions(**options))


def test_a_random_split_takes_a_share_of_each_user_and_follows_the_seed():
    assert set(np.bincount(SPLIT.train.ratings.user)) == {9}
    same, other = (splits.at_random(TABLES, 0.25, seed).train.ratings.item for seed in (0, 1))
    assert np.array_equal(same, SPLIT.train.ratings.item)
    assert not np.array_equal(other, same)
    assert set(np.bincount(splits.at_random(TABLES, 0.99, 0).train.ratings.user)) == {1}


def test_a_split_by_time_trains_on_the_past_and_on_ratings_with_no_time():
    time = TABLES.ratings.time.copy()
    time[:20] = NO_TIME
    split = splits.by_time(replace(TABLES, ratings=replace(TABLES.ratings, time=time)), 0.8)
    assert split.held_count == 140
    assert np.array_equal(np.sort(split.train.ratings.time), np.sort(time)[:-140])


def test_the_truth_is_what_members_hold_out_judged_by_their_own_mean():
    tables = table([("a", "w", 1), ("a", "x", 5), ("a", "y", 3), ("b", "x", 4), ("b", "z", 2)])
    split = splits.Split(tables, np.array([False, True, True, False, True]))
    assert split.asked((0, 1)).tolist() == [2, 3]  # b has x in training
    assert split.asked((0, 1), seen=True).tolist() == [1, 2, 3]
    truth = split.truth((0, 1), split.asked((0, 1)))
    np.testing.assert_array_equal(truth.ratings, [[3, np.nan], [np.nan, 2]])
    assert truth.liked.tolist() == [[True, False], [False, False]]
    assert truth.disliked.tolist() == [[False, False], [False, True]]


@pytest.mark.parametrize(("given", "used"), [(None, Scale(2, 4)), ((0, 10), Scale(0, 10))])
def test_only_a_declared_scale_outlives_the_split(given, used):
    tables = table([("a", "x", 2), ("a", "y", 4), ("a", "z", 9)], scale=given)
    assert splits.Split(tables, np.array([False, False, True])).train.scale == used


def test_too_few_ratings_are_an_error():
    with pytest.raises(InputError, match="enough ratings to hold out 20%"):
        splits.at_random(table([("a", "x", 2), ("b", "x", 4)]), 0.2, 0)


@pytest.mark.parametrize("kind", ["random", "similar", "divergent", "trust"])
def test_groups_are_different_and_take_the_sizes_in_turn(kind):
    drawn = groups.draw(SPLIT, kind, [2, 4], 10, 0)
    assert [len(set(group)) for group in drawn] == [2, 4] * 5
    assert len(set(drawn)) == 10
    assert (
        drawn == groups.draw(SPLIT, kind, [2, 4], 10, 0) != groups.draw(SPLIT, kind, [2, 4], 10, 1)
    )


@pytest.mark.parametrize("tables", [TABLES, planted.only()], ids=["ratings", "likes"])
def test_similar_pairs_come_from_one_camp_and_divergent_pairs_from_both(tables):
    split = splits.at_random(tables, 0.25, 0)

    def one_camp(kind):
        pairs = groups.draw(split, kind, [2], 30, 0)
        return np.mean([planted.camp(tables, a) == planted.camp(tables, b) for a, b in pairs])

    assert one_camp("divergent") < 0.3
    assert one_camp("similar") > 0.8


def test_pairs_linked_by_trust_are_edges():
    edges = zip(TABLES.trust.truster.tolist(), TABLES.trust.trustee.tolist(), strict=True)
    assert set(groups.draw(SPLIT, "trust", [2], 200, 0)) == {tuple(sorted(one)) for one in edges}


def test_own_groups_are_the_datasets():
    named = [[TABLES.users[row] for row in one] for one in groups.own(SPLIT, 99, 0).values()]
    assert sorted(named) == sorted(TABLES.groups.values())
    assert len(groups.own(SPLIT, 3, 0)) == 3


def held(split):
    test, users = split.test, split.train.users
    return {
        (users[user], split.items[item]) for user, item in zip(test.user, test.item, strict=True)
    }


def test_folds_hold_each_rating_out_once():
    folds = [held(split) for split in splits.in_folds(TABLES, 5, 0)]
    assert [len(fold) for fold in folds] == [144] * 5
    assert len(set().union(*folds)) == len(TABLES.ratings)


def test_last_out_holds_each_users_latest():
    frame = planted.frames()[0]
    last = frame.loc[frame.groupby("user").time.idxmax()]
    assert held(splits.last_out(TABLES, 0)) == set(zip(last.user, last.item, strict=True))


def test_newcomers_keep_their_trust_and_lose_every_rating():
    split = splits.newcomers(TABLES, 0.2, 0)
    new = set(split.test.user.tolist())
    assert len(new) == 4 and new <= set(split.train.trust.truster.tolist())
    assert not new & set(split.train.ratings.user.tolist())
    drawn = groups.of_newcomers(split, 2, 99, 0)
    assert [(len(set(one)), len(new & set(one))) for one in drawn] == [(3, 1)] * 4


def test_a_window_holds_the_next_ratings_of_whoever_and_whatever_is_known():
    pairs = ["ax", "by", "bz", "cz", "cx", "ay", "dx", "aw", "az", "bx"]
    frame = pd.DataFrame(map(list, pairs), columns=["user", "item"])
    tables = read_frames(frame.assign(rating=[1, 5] * 5, time=1_500_000_000 + np.arange(10)))
    split = splits.by_time(tables, 0.5, 0.3)
    assert held(split) == {("a", "y")}
    assert split.train.users == ["a", "b", "c"]


def test_only_splits_that_hold_out_the_future_keep_the_times():
    tables = world(40, 30).tables()
    drawn = [splits.at_random(tables, 0.2, 0), splits.newcomers(tables, 0.2, 0)]
    assert all(one.train.ratings.time is None for one in [*drawn, *splits.in_folds(tables, 2, 0)])
    assert splits.by_time(tables, 0.8).train.ratings.time is not None
