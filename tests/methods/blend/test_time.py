"""Time makes lists current, and nobody's clock or binge can turn that against the others."""

import time
from dataclasses import replace

import numpy as np
import pytest

from tests.methods.blend.worlds import DAYS, START, world
from tests.methods.data import listed

CROWD = world(600, 1200, each=15)
GROUPS = [CROWD.users[at : at + 3] for at in range(10, 130, 3)]
END = START + DAYS


def lists(data):
    rec = data.recommender()
    return [listed(rec.recommend(group)) for group in GROUPS]


def kept(some, others):
    """The share of the listed items that both have."""
    return np.mean([len({*a} & {*b}) / len(a) for a, b in zip(some, others, strict=True)])


def newcomers(count, each, seed=0):
    ratings = np.full((count, len(CROWD.items)), np.nan)
    for own, rng in zip(ratings, np.random.default_rng(seed).spawn(count), strict=True):
        own[rng.choice(len(own), each, replace=False)] = rng.integers(3, 6, each)
    return ratings


@pytest.fixture(scope="module")
def usual():
    return lists(CROWD)


@pytest.fixture(scope="module")
def untimed():
    return lists(CROWD.untimed())


def recently_liked(some):
    """How many people liked the listed items in the crowd's last 30 days, on average."""
    likes = ((CROWD.days > END - 30) & (CROWD.ratings >= 4)).sum(axis=0)
    return np.mean([likes[CROWD.items.index(item)] for one in some for item in one])


def test_times_bring_what_is_catching_on(usual, untimed):
    assert recently_liked(usual) > 1.5 * recently_liked(untimed)


@pytest.mark.parametrize("weeks", [1, 52])
def test_a_club_on_a_crowd_that_stopped_eight_years_ago(usual, weeks):
    club = newcomers(5, 52)
    club[:, :10] = 5  # they all saw the same ten
    days = END + 8 * 365 + 7 * (np.arange(club.shape[1]) % weeks)
    assert kept(usual, lists(CROWD.with_users(club, days))) > 0.95


@pytest.mark.parametrize("day", [0, 47_200], ids=["1970", "2099"])
def test_one_wild_date(usual, day):
    days = CROWD.days.copy()
    days[200, np.isfinite(days[200]).argmax()] = day
    assert kept(usual, lists(replace(CROWD, days=days))) > 0.97


def test_one_time_for_all_is_no_time(untimed):
    assert lists(replace(CROWD, days=CROWD.ratings * 0 + END)) == untimed


def test_a_few_timed_people_make_no_trend(untimed):
    days = CROWD.days.copy()
    days[5:] = np.nan
    assert lists(replace(CROWD, days=days)) == untimed


def test_half_the_times_are_better_than_none(untimed):
    days = np.where(np.random.default_rng(0).random(CROWD.days.shape) < 0.5, CROWD.days, np.nan)
    assert recently_liked(lists(replace(CROWD, days=days))) > 1.2 * recently_liked(untimed)


def test_500_ratings_in_an_evening_make_no_trend(usual):
    binge = newcomers(1, 500)
    after = lists(CROWD.with_users(np.minimum(binge + 5, 5), END - 0.1))
    assert kept(usual, after) > 0.95


def test_the_answer_is_the_same_tomorrow(usual, monkeypatch):
    now = time.time_ns() + 400 * 86_400 * 10**9
    monkeypatch.setattr(time, "time_ns", lambda: now)
    monkeypatch.setattr(time, "time", lambda: now / 1e9)
    assert lists(CROWD) == usual
    assert lists(replace(CROWD, days=CROWD.days + 400)) == usual


def test_an_explanation_shows_what_time_added(usual):
    rec = CROWD.recommender()
    why = rec.explain_item(usual[0][0], GROUPS[0])
    assert sum(term.contribution for term in why.terms if term.kind == "trend") > 0.3 * why.score
    assert sum(term.contribution for term in why.terms) == pytest.approx(why.score)
    assert any("atching on" in one.reason for one in rec.recommend(GROUPS[0]).items)
    why = CROWD.untimed().recommender().explain_item(usual[0][0], GROUPS[0])
    assert "trend" not in {term.kind for term in why.terms}
