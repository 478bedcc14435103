"""Seen items, vetoes, years, outside ids and times, through every way in and out."""

from dataclasses import replace
from datetime import UTC, datetime

import pytest

from grouprec_graph import InputError, NotFoundError
from tests.store import plain
from tests.store.checks import assert_figures_match_edges, stored
from tests.store.plain import Plain

MORE = {
    "years": {"up": 2009},
    "links": {"alien": ("imdb:0078748", "tmdb:348")},
    "seen": {"ana": ("jaws", "up")},
    "avoided_items": {"ben": ("heat",)},
    "avoided_tags": {"ben": ("thriller",)},
}
NODE = """
MATCH (dataset:RecDataset {name: $name})
MATCH (node:RecUser|RecItem {generation: dataset.generation, id: $id}) RETURN properties(node)
"""


def more_of(recommender):
    tables = recommender._stored.tables(text=False)
    return {name: getattr(tables, name) for name in MORE}


@pytest.mark.parametrize("way", ["load", "append", "replace"])
def test_they_are_stored_exported_and_restored(database, cypher, names, tmp_path, way):
    name, copy, tables = names(), names(), replace(plain.club().tables(), **MORE)
    database.load(tables if way == "load" else plain.club().tables(), name)
    club = database.open(name)
    if way == "append":
        club.append(tables)
    elif way == "replace":
        database.load(tables, name, replace=True)
    club.export(tmp_path)
    database.restore(tmp_path, copy)
    assert more_of(club) == more_of(database.open(copy)) == MORE
    assert cypher(NODE, name=name, id="alien")[0][0]["titleYear"] == 1979
    assert club.verify().ok


def test_a_rating_ends_being_merely_seen(club, cypher, name):
    revision = club.seen("ana", "Jaws").revision
    assert cypher(NODE, name=name, id="ana")[0][0]["changed"] == revision
    club.seen("ana", "up")
    club.seen("ana", "up")
    assert "has rated" in club.seen("ana", "heat").message
    club.rate("ana", "jaws", 4)
    assert more_of(club)["seen"] == {"ana": ("up",)}
    club.unseen("ana", "up")
    assert more_of(club)["seen"] == {}
    with pytest.raises(NotFoundError, match="unrate"):
        club.unseen("ana", "heat")


def test_vetoes(club, cypher, name):
    club.avoid("ana", tags=["THRILLER"], items=["Jaws", "heat"])
    revision = club.unavoid("ana", items=["heat"]).revision
    assert cypher(NODE, name=name, id="ana")[0][0]["changed"] == revision
    for error, words, write in [
        (NotFoundError, 'mean "thriller"', lambda: club.avoid("ana", tags=["Thriler"])),
        (NotFoundError, 'mean "thriller"', lambda: club.unavoid("ana", tags=["Thriler"])),
        (NotFoundError, "does not avoid", lambda: club.unavoid("ana", items=["jaws", "up"])),
        (InputError, "at least one", lambda: club.avoid("ana")),
    ]:
        with pytest.raises(error, match=words):
            write()
    held = more_of(club)
    assert held["avoided_items"] == {"ana": ("jaws",)}
    assert held["avoided_tags"] == {"ana": ("thriller",)}
    club.unavoid("ana", tags=["Thriller"], items=["jaws"])
    assert not any(more_of(club).values())


def test_a_rating_takes_a_time(club, cypher, name):
    for at in (
        "2024-05-31T22:15+02:00",
        datetime(2024, 5, 31, 20, 15, tzinfo=UTC),
        1717186500,
        1717186500000,
    ):
        club.rate("ana", "up", 3, at=at)
        assert stored(club).times == {("ana", "up"): 1717186500000}
    assert_figures_match_edges(cypher, name)
    for at in ("yesterday", 20240531, 1.5, True):
        with pytest.raises(InputError, match="at="):
            club.rate("ana", "up", 3, at=at)


def test_a_time_far_away_is_clipped_in_the_profile(club, cypher, name):
    club.append(Plain(ratings={("ana", "up"): 3}, times={("ana", "up"): 2**60}).tables())
    assert cypher(NODE, name=name, id="ana")[0][0]["latest"] == 2**31 - 1
    assert stored(club).times == {("ana", "up"): 2**60}
