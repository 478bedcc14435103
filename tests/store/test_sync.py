"""A dataset that follows its owner's graph, in the shape of Neo4j's movie recommendations."""

import csv
from itertools import batched
from pathlib import Path

import pytest

from grouprec_graph import ConflictError, InputError, Recommender, UnavailableError
from grouprec_graph.store.neo4j.connection import statement
from tests.shared_data import shared
from tests.store.checks import assert_figures_match_edges, assert_same, stored
from tests.store.fixtures import database_at
from tests.store.plain import generated

RATINGS = """MATCH (u:User)-[r:RATED]->(m:Movie)
RETURN u.userId AS user, m.movieId AS item, r.rating AS rating, r.timestamp AS time"""
ITEMS = """MATCH (m:Movie)
RETURN m.movieId AS item, m.title AS title, [(m)-[:IN_GENRE]->(g:Genre) | g.name] AS tags"""
TRUST = "MATCH (a:User)-[:FOLLOWS]->(b:User) RETURN a.userId AS truster, b.userId AS trustee"
THEIRS = """MATCH (n:User|Movie|Genre)
RETURN elementId(n) AS id, properties(n), labels(n), [(n)-[e]-() | properties(e)] ORDER BY id"""


def generated_files(folder):
    data = generated(reviews=False)
    user, item = (
        {one: at + 1 for at, one in enumerate(sorted(x))} for x in (data.users, data.items)
    )
    ratings = [
        (user[a], item[b], value, 1_500_000_000 + 1000 * at)
        for at, ((a, b), value) in enumerate(data.ratings.items())
    ]
    movies = [
        (at, f"Film {at} (19{at:02})", "|".join(data.tags.get(one, ["Other"])))
        for one, at in item.items()
    ]
    for file, rows in {
        "ratings.csv": [("userId", "movieId", "rating", "timestamp"), *ratings],
        "movies.csv": [("movieId", "title", "genres"), *movies],
    }.items():
        with (folder / file).open("w", encoding="utf-8", newline="") as out:
            csv.writer(out).writerows(rows)
    return folder


@pytest.fixture
def build(cypher):
    """Makes the owner's graph from a folder of MovieLens files."""

    def make(folder):
        def parts(file):
            with (folder / file).open(encoding="utf-8", newline="") as lines:
                yield from map(list, batched(csv.DictReader(lines), 10_000, strict=False))

        for label, key in (("User", "userId"), ("Movie", "movieId")):
            cypher(f"CREATE INDEX test_{key} IF NOT EXISTS FOR (n:{label}) ON (n.{key})")
        cypher("CALL db.awaitIndexes()")
        for rows in parts("movies.csv"):
            cypher(
                """UNWIND $rows AS row CREATE (m:Movie {movieId: row.movieId, title: row.title})
                FOREACH (name IN split(row.genres, '|') |
                  MERGE (g:Genre {name: name}) CREATE (m)-[:IN_GENRE]->(g))""",
                rows=rows,
            )
        for rows in parts("ratings.csv"):
            cypher(
                """UNWIND $rows AS row MATCH (m:Movie {movieId: row.movieId})
                MERGE (u:User {userId: row.userId}) CREATE (u)-[:RATED {
                  rating: toFloat(row.rating), timestamp: toInteger(row.timestamp)}]->(m)""",
                rows=rows,
            )
        return folder

    yield make
    while cypher("MATCH (n:User|Movie|Genre) WITH n LIMIT 200 DETACH DELETE n RETURN count(*)")[0][
        0
    ]:
        pass
    for key in ("userId", "movieId"):
        cypher(f"DROP INDEX test_{key} IF EXISTS")


@pytest.fixture
def followed(database, cypher, name, build, tmp_path):
    build(generated_files(tmp_path))
    cypher("MATCH (a:User {userId: '1'}), (b:User {userId: '2'}) CREATE (a)-[:FOLLOWS]->(b)")
    database.load_neo4j(name, RATINGS, TRUST, ITEMS)
    return database.open(name)


@pytest.mark.parametrize("source", ["generated", pytest.param("real", marks=pytest.mark.slow)])
def test_the_graph_gives_the_lists_that_the_files_give(database, name, build, tmp_path, source):
    folder = build(
        shared("data/ml-latest-small") if source == "real" else generated_files(tmp_path)
    )
    database.load_neo4j(name, RATINGS, items_query=ITEMS)
    files = Recommender.from_files(folder / "ratings.csv", items=folder / "movies.csv")
    for members, tags in [(["1", "2", "3"], []), (["7"], ["Drama"]), (["20", "30"], [])]:
        wanted, got = (one.recommend(members, tags=tags) for one in (files, database.open(name)))
        for one in (*wanted.items, *got.items):
            one.tags.sort()  # a node's edges have no order
        assert wanted.items
        assert_same(got, wanted)


def test_the_docs_show_these_queries():
    page = (Path(__file__).parents[2] / "docs/own-graph.md").read_text(encoding="utf-8")
    assert all(" ".join(query.split()) in " ".join(page.split()) for query in (RATINGS, ITEMS))


def test_a_sync_applies_the_changes_and_keeps_the_rest(database, followed, cypher, names, name):
    followed.create_group("friday", ["1", "2"])
    followed._choose("friday", "3", {"1": 1.0})
    followed.avoid("1", tags=["Drama"])
    followed.rate("friend", "3", 2, new=True)
    replica = database.open(name, in_memory=True)
    cypher("MATCH (u:User {userId: '3'}), (m:Movie {movieId: '5'}) DETACH DELETE u, m")
    cypher("MATCH (:User {userId: '4'})-[r:RATED]->() SET r.rating = 2.5")
    cypher("MATCH (m:Movie {movieId: '6'})-[e:IN_GENRE]->() SET m.title = 'Heat (1995)' DELETE e")
    cypher(
        """MATCH (a:User {userId: '1'}) CREATE (a)<-[:FOLLOWS]-(:User {userId: 'new'})
        -[:RATED {rating: 4.0, timestamp: 1600000000}]->(:Movie {movieId: 'x', title: 'X'})"""
    )
    theirs, fresh = cypher(THEIRS), names()
    assert "1 new, 6 changed" in followed.sync().message
    database.load_neo4j(fresh, RATINGS, TRUST, ITEMS)
    got, wanted = stored(followed), stored(database.open(fresh))
    assert got.ratings["friend", "3"] == 2 and got.groups == {"friday": {"1", "2"}}
    assert_same(replica.recommend(["2", "new"]), got.in_memory().recommend(["2", "new"]))
    got.forget("friend")
    got.groups = {}
    assert got == wanted and cypher(THEIRS) == theirs
    assert len(followed.group("friday").history) == 1
    assert followed._stored.tables(text=False).avoided_tags == {"1": ("drama",)}
    assert_figures_match_edges(cypher, name)


def test_with_nothing_changed_nothing_is_written(neo4j_address, followed, name):
    revision, heard = followed.rate("1", "3", 2).revision, []
    with database_at(neo4j_address, on_query=lambda text, _: heard.append(text)) as database:
        assert database.open(name).sync().revision == revision
    assert statement("snapshot/ratings") in heard
    assert not [text for text in heard if "SET " in text or "CREATE " in text]


@pytest.mark.parametrize(
    ("edit", "lost"),
    [
        ("MATCH (:User)-[r:RATED]->() DELETE r", "234 of its 234 ratings"),
        ("MATCH (:User)-[r:FOLLOWS]->() DELETE r", "1 of its 1 trust edges"),
        ("MATCH (m:Movie) REMOVE m.title", "30 of its 30 titles"),
    ],
)
def test_a_query_that_suddenly_returns_little(followed, cypher, edit, lost):
    before = stored(followed)
    cypher(edit)
    with pytest.raises(ConflictError, match=lost):
        followed.sync()
    assert stored(followed) == before
    followed.sync(yes=True)
    assert stored(followed) != before


def test_queries_that_are_refused(database, followed, cypher, names):
    theirs, before = cypher(THEIRS), database.datasets()
    for words, query in [
        ("may only read", RATINGS.replace("RETURN", "SET r.rating = 1 RETURN")),
        ("failed.*Invalid input", "MATHC (u) RETURN u"),
        ("failed.*zero", "UNWIND [1, 0] AS n RETURN 'a' AS user, 'b' AS item, 1 / n AS rating"),
        ("whole nodes", "MATCH (u:User)-[r]->(m) RETURN u AS user, m AS item, r.rating AS rating"),
        ("cannot tell which column", "RETURN 1 AS who, 2 AS what, 3 AS how"),
        ("row 1: the rating", "RETURN 'a' AS user, 'b' AS item, 'much' AS rating"),
        ("no ratings", RATINGS + " LIMIT 0"),
        ("needs a Cypher query", " "),
    ]:
        with pytest.raises(InputError, match=words):
            database.load_neo4j(names(), query)
    assert (cypher(THEIRS), database.datasets()) == (theirs, before)


def test_times_of_neo4j_s_own_types(database, name):
    query = """UNWIND [date('2024-05-31'), datetime('2024-05-31T02:00+02:00')] AS at
    RETURN toString(at) AS user, 7 AS item, 4 AS rating, at AS time"""
    database.load_neo4j(name, query, scale=(1, 5))
    assert list(stored(database.open(name)).times.values()) == [1_717_113_600_000] * 2


def test_another_server_s_password_is_not_stored(
    neo4j_address, database, cypher, name, build, tmp_path, monkeypatch
):
    build(generated_files(tmp_path))
    login = {"source_username": neo4j_address.username, "source_password": neo4j_address.password}
    database.load_neo4j(name, RATINGS, source_uri=neo4j_address.uri, **login)
    database.open(name).export(tmp_path / "export")
    manifest = (tmp_path / "export/manifest.json").read_text(encoding="utf-8")
    held = manifest + repr(cypher("MATCH (n:RecGeneration|RecDataset) RETURN properties(n)"))
    assert neo4j_address.uri in manifest and neo4j_address.password not in held
    database.restore(tmp_path / "export", replace=True)
    monkeypatch.setenv("GROUPREC_GRAPH_SOURCE_PASSWORD", "wrong")
    with pytest.raises(UnavailableError, match="GROUPREC_GRAPH_SOURCE_PASSWORD"):
        database.open(name).sync()
    assert "In step" in database.open(name).sync(**login).message


def test_a_dataset_that_came_from_files(club):
    with pytest.raises(InputError, match="no queries"):
        club.sync()
