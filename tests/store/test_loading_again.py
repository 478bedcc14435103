"""Loading again loses nothing, and brings back nobody."""

import pandas as pd
import pytest

from grouprec_graph import ConflictError, InputError, LimitError
from grouprec_graph.readers import read_frames
from grouprec_graph.store.neo4j.connection import statement
from tests.store import plain
from tests.store.checks import assert_figures_match_edges, assert_same, leftovers, stored
from tests.store.fixtures import database_at
from tests.store.plain import Plain, generated, odd_ids


def test_an_old_file_does_not_overwrite_a_newer_rating(club):
    club.rate("ana", "heat", 5, review="Grew on me")
    assert "6 unchanged, 1 passed over" in club.append(plain.club().tables()).message
    assert stored(club).ratings["ana", "heat"] == 5
    club.append(Plain(ratings={("ana", "heat"): 4}, times={("ana", "heat"): 2**42}).tables())
    club.rate("ana", "heat", 3)
    assert stored(club).reviews == {("ana", "heat"): "Grew on me"}
    club.rate("ana", "heat", 3, review="")
    assert stored(club).reviews == {}


def test_a_forgotten_user_stays_forgotten(database, club, names, name, tmp_path):
    tables, copy = plain.club().tables(), names()
    club.export(tmp_path / "before")
    club.forget("ben")
    assert "Forgotten users left out: 1" in club.append(tables).message
    assert "Forgotten users left out: 1" in database.load(tables, name, replace=True).message
    club.write_ratings([{"user": "ben", "item": "up", "rating": 2}], new=True)
    database.restore(tmp_path / "before", replace=True)
    assert club.users() == ["ana", "cleo"]
    club.export(tmp_path / "after")
    database.restore(tmp_path / "after", copy)
    elsewhere = database.open(copy)
    elsewhere.append(tables)
    assert elsewhere.users() == ["ana", "cleo"]
    club.rate("ben", "jaws", 2, new=True)
    club.append(tables)
    assert stored(club).ratings == plain.club().ratings | {("ben", "jaws"): 2}


def test_a_replace_keeps_what_it_does_not_supply(database, club, name, cypher, either_way):
    def join(edit):
        edit.put_users([{"id": "ben", "token": "hash"}])
        edit.set_edges("ASKED", [("ben", "cleo", {"weight": 0.5})])
        edit.set_edges("INVITED_TO", [("cleo", "friday", {})])
        return ""

    club._stored.write(join)
    club._choose("friday", "jaws", {"ana": 0.5})
    club.avoid("ben", tags=["Thriller"], items=["heat"])
    club.rate("zed", "up", 2, review="Too sad", new=True)
    before, ratings = club._stored.contents(text=True), {("ana", "alien"): 1, ("yan", "new"): 4}
    change = database.load(Plain(ratings=ratings).tables(), name, replace=True)
    assert "1 new, 1 changed, 6 removed. Kept ratings that were given live: 1." in change.message
    after, wanted = club._stored.contents(text=True), Plain.of(before.tables)
    wanted.unrate(plain.club().ratings)
    wanted.append(Plain(ratings=ratings))
    assert Plain.of(after.tables) == wanted
    for part in ("history", "tokens", "requests", "invitations", "live"):
        assert getattr(after, part) == getattr(before, part) and getattr(after, part)
    assert after.tables.avoided_items == {"ben": ("heat",)}
    assert after.tables.avoided_tags == {"ben": ("thriller",)}
    assert_figures_match_edges(cypher, name)
    assert club.verify().ok and leftovers(cypher) == 0


def test_a_replace_equals_a_fresh_load(database, name, cypher, either_way):
    database.load(generated(seed=1).tables(), name)
    replica, members = database.open(name, in_memory=True), odd_ids("u", 3)
    for new in (generated(45, 35, seed=2), generated(30, 20, seed=3)):
        database.load(new.tables(), name, replace=True)
        assert stored(replica) == new
        assert_figures_match_edges(cypher, name)
        assert_same(replica.recommend(members), new.in_memory().recommend(members))


def test_a_replace_by_the_same_data_writes_nothing(database, club, name):
    assert database.load(plain.club().tables(), name, replace=True).revision == 1


def test_a_replace_that_would_drop_most(database, club, name):
    few = Plain(ratings={("ana", "alien"): 5, ("ana", "heat"): 2}).tables()
    with pytest.raises(ConflictError, match=r"5 of its 7 ratings.*yes=True"):
        database.load(few, name, replace=True, yes=False)
    assert stored(club) == plain.club()


def test_a_replace_that_the_server_has_too_little_memory_for(neo4j_address, club, name):
    def listen(text, _):
        if text == statement("write/ratings"):
            raise LimitError("It hit its memory limit for transactions.")

    with database_at(neo4j_address, on_query=listen) as database:
        database.load(generated().tables(), name, replace=True)
    assert stored(club).ratings == generated().ratings


def test_a_replace_that_would_empty_a_member(database, club, name):
    club.append(Plain(ratings={("zed", "up"): 4, ("yan", "up"): 2}).tables())
    club.create_group("sunday", ["ana", "zed"])
    with pytest.raises(ConflictError, match=r'all ratings by "zed", of.*yes=True'):
        database.load(plain.club().tables(), name, replace=True, yes=False)
    assert stored(club).ratings["zed", "up"] == 4
    database.load(plain.club().tables(), name, replace=True, yes=True)
    assert stored(club).ratings == plain.club().ratings


@pytest.mark.parametrize("chosen", [False, True])
def test_a_later_catalog_takes_over_the_films_that_were_added(database, club, name, chosen):
    """But not one of another year, nor one that has an id of its own."""
    added = ["Nope (2022)", "Tár (2022)", "Aftersun (2022)", "Dune (1984)"]
    for item in added:
        club.add_item(item)
    club.add_item("Nope (2022)", tags=["Gore"], replace=True)
    club.add_item("sku1", "Barbie (2023)")
    club.rate("ana", "Nope (2022)", 2, review="Loud")
    club.avoid("ben", items=["Tár (2022)"])
    club.seen("ben", "Aftersun (2022)")
    club.create_group("sunday", ["cleo"])
    if chosen:
        club.choose("sunday", "Aftersun (2022)")
    titles = ["Nope (2022)", "Tar (2022)", "Aftersun (2022)", "Dune (2021)", "Barbie (2023)"]
    later = plain.club()
    later.titles |= dict(zip("12345", titles, strict=True))
    later.tags["1"] = ("Horror",)
    later.items |= later.titles.keys()
    said = database.load(later.tables(), name, replace=True).message
    assert "load's own: 3." in said and "0 new, 0 changed, 0 removed" in said
    now = stored(club)
    assert now.items == later.items | {"Dune (1984)", "sku1"} and club.verify().ok
    assert (now.ratings["ana", "1"], now.reviews["ana", "1"]) == (2, "Loud")
    assert [one.item for one in club.recommend(["ana", "ben"], only=[*"1234"]).items] == ["4"]
    assert now.tags["1"] == ("Horror", "Gore")
    assert [one.item for one in club.group("sunday").history] == ["3"] * chosen
    database.load(later.tables(), name, replace=True)
    assert stored(club) == now


@pytest.mark.parametrize("words", [["like", "dislike"], [True, True]])
def test_likes_are_not_appended_as_stars(club, words):
    rows = pd.DataFrame({"user": ["ana", "ben"], "item": "up", "rating": words})
    with pytest.raises(InputError, match="hold likes"):
        club.append(read_frames(rows))
