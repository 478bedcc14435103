"""Saved groups across evenings, on real Neo4j."""

from collections import Counter

import pytest

from grouprec_graph import ConflictError, Database
from tests.methods.data import build, camps, listed

MEMBERS = ["a0", "a1", "a2", "b0"]


@pytest.fixture
def rec(neo4j_address):
    at = neo4j_address
    with Database(at.uri, at.username, at.password, at.database) as database:
        database.load(build(camps(films=60))._tables(text=False), "evenings", replace=True)
        rec = database.open("evenings")
        rec.create_group("club", MEMBERS)
        yield rec
        database.drop("evenings")


def served_in_all(group):
    total = Counter()
    for evening in group.history:
        total.update(evening.served)
    return total


def test_over_ten_evenings_the_least_served_member_does_better_with_history(rec):
    rec.create_group("forgetful", MEMBERS)
    picked = []
    for _ in range(10):
        rec.choose("club", listed(rec.recommend(group="club", strategy="fair"))[0])
        picked += listed(rec.recommend(MEMBERS, strategy="fair", exclude=picked))[:1]
        rec.choose("forgetful", picked[-1])
    club, forgetful = rec.group("club"), rec.group("forgetful")
    assert len({evening.item for evening in club.history}) == 10
    assert min(served_in_all(club).values()) > min(served_in_all(forgetful).values()) + 1


def test_history_belongs_to_the_person(rec):
    def weights(**options):
        shares = rec.recommend(group="club", strategy="fair", **options).shares
        return {share.user: share.weight for share in shares}

    first = listed(rec.recommend(["a0", "a1", "a2"], exclude=camps(films=60)["b0"]))[0]
    rec.choose("club", first)
    owed = weights()["b0"]
    assert owed > 1 > weights()["a0"]
    assert weights(members=["b1"], absent=["b0"])["b1"] == 1
    rec.choose("club", listed(rec.recommend(group="club"))[0], guests=["b1"], absent=["b0"])
    assert weights()["b0"] == owed
    assert weights(members=["b1"])["b1"] > 1
    assert rec.explain_item(first, group="club").status == "chosen"
    with pytest.raises(ConflictError, match="before"):
        rec.choose("club", first)
