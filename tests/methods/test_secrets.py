"""A reason gives away nobody's rating."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grouprec_graph import Recommender
from grouprec_graph.core.registry import METHODS
from grouprec_graph.readers import read_files
from tests.methods.data import build, camps, worlds
from tests.shared_data import shared

WITHOUT_TEXT = [name for name, one in METHODS.items() if not one.needs_text]


def assert_counts_three_or_more(reason):
    assert not re.search(r"\b(person|[Nn]obody|[Ss]omeone)\b|\b[012] people", reason), reason


@settings(max_examples=60)
@given(worlds(), st.sampled_from(WITHOUT_TEXT))
def test_no_reason_counts_fewer_than_three(world, method):
    ratings, trust, group = world
    trusted = {other for user, other in trust if user in group and other not in group}
    for one in build(ratings, trust).recommend(group, n=20, method=method, allow_seen=1).items:
        assert_counts_three_or_more(one.reason)
        if sum(one.item in ratings[other] for other in trusted) < 3:
            assert "trust" not in one.reason


@pytest.mark.parametrize("method", WITHOUT_TEXT)
@pytest.mark.parametrize("member", ["spy", "a0"])
@pytest.mark.parametrize("others", [0, 2, 3, 8])
def test_the_one_trusted_persons_rating_changes_no_word(method, member, others):
    ratings = camps() | {"spy": {}}
    ratings["friend"] = ratings["a0"] | {"liked": 5, "disliked": 1}
    films = ["liked", "disliked", "unseen"]
    for at in range(others):
        ratings[f"twin{at}"] = ratings["a0"] | dict.fromkeys(films, 5)
    rec = build(ratings, {(member, "friend"): 1}, [(film, film, "") for film in films])
    items = rec.recommend([member], only=films, method=method).items
    assert len(items) == 3
    assert len({re.sub(r"[\d.]+", "", one.reason) for one in items}) == 1


def test_nothing_is_said_of_a_lone_strangers_verdict():
    def words(rating):
        ratings = camps()
        ratings["twin"] = ratings["a0"] | {"rare": rating}
        [one] = build(ratings).recommend(["a0"], only=["rare"]).items
        return one.reason, one.personal

    assert words(1) == words(5)


@pytest.mark.parametrize("method", WITHOUT_TEXT)
def test_a_spy_on_filmtrust_hears_nothing_of_their_one_trustee(method, tmp_path):
    folder, trust = shared("data/filmtrust"), tmp_path / "trust.txt"
    trust.write_text((folder / "trust.txt").read_text() + "spy 272 1\n")
    rec = Recommender.from_tables(read_files(folder / "ratings.txt", trust))
    for one in rec.recommend(["spy"], n=1000, method=method).items:
        assert_counts_three_or_more(one.reason)
        assert "trust" not in one.reason and "would rate" not in one.reason
