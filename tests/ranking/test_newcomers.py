"""Guests and the quiz, on two camps of taste."""

import pandas as pd
import pytest

from grouprec_graph import InputError, NotFoundError, Recommender


@pytest.fixture(scope="module")
def club():
    """Twenty love the films h0 to h5, twelve love r0 to r5, and one has rated a rare film."""
    rows = [
        (f"{camp}{user}", f"{camp}{item}", 5.0)
        for camp, size in (("h", 20), ("r", 12))
        for user in range(size)
        for item in range(6)
        if item != user
    ]
    rows += [(f"x{user}", "dull", 1.0) for user in range(10)]
    rows += [("x0", "rare", 5.0), ("new", "h5", None), ("one", "h4", 5.0)]
    return Recommender.from_frames(pd.DataFrame(rows, columns=["user", "item", "rating"]))


def listed(answer):
    return [one.item for one in answer.items]


def test_a_guest_is_heard_and_leaves_nothing(club):
    before = club.recommend(["h0", "r0"]), club.stats()
    alone = club.recommend(n=4, guest_ratings={"zoe": {"r0": 5, "r1": 5}})
    assert (alone.members, sorted(listed(alone))) == (["zoe"], ["r2", "r3", "r4", "r5"])
    mixed = club.recommend(["h0", "r0"], guest_ratings={"mo": {"h0": 5}, "al": {}})
    assert "h0" not in listed(mixed)
    assert [share.basis for share in mixed.shares] == ["ratings"] * 3 + ["popularity"]
    assert (club.recommend(["h0", "r0"]), club.stats()) == before
    with pytest.raises(NotFoundError):
        club.recommend(["zoe"])


@pytest.mark.parametrize(
    ("guests", "error", "message"),
    [
        ({"h0": {"r0": 5}}, InputError, "is a user"),
        ({"zoe": {"r0": 6}}, InputError, "outside 1 to 5"),
        ({"zoe": {"r9": 5}}, NotFoundError, 'No item "r9"'),
        ({"zoe": 5}, InputError, "maps names to ratings"),
    ],
)
def test_a_guest_s_slips_are_errors(club, guests, error, message):
    with pytest.raises(error, match=message):
        club.recommend(guest_ratings=guests)


def test_the_quiz_follows_what_is_known(club):
    assert listed(club.quiz("one", 1))[0].startswith("h")
    assert listed(club.quiz("x1", 1, skip=["h0", "h1"]))[0].startswith("r")


def test_the_quiz_prefers_what_divides_people():
    rows = [(user, "agreed", 4) for user in range(8)] + [
        (user, "split", 1 + user % 2 * 4) for user in range(8)
    ]
    frame = pd.DataFrame([*rows, ("new", "other", 3)], columns=["user", "item", "rating"])
    assert listed(Recommender.from_frames(frame).quiz("new")) == ["split", "agreed"]


def test_the_quiz_leaves_out_what_is_rated_seen_or_unknown(club):
    asked = listed(club.quiz("new", skip=["r0"]))
    assert len(set(asked)) == len(asked) == 12
    assert not {"h5", "r0"} & set(asked)
    assert "h4" not in listed(club.quiz("one"))
