"""Single writes: what they refuse, what they cost, and what they do with reviews and history."""

import pytest

from grouprec_graph import (
    ConflictError,
    GroupRecError,
    InputError,
    LimitError,
    NotFoundError,
)
from grouprec_graph.core import limits
from grouprec_graph.core.graph import NO_KEYS
from grouprec_graph.store.neo4j import batches
from grouprec_graph.store.neo4j.connection import statement
from tests.store import plain
from tests.store.checks import assert_figures_match_edges, assert_same, leftovers, stored
from tests.store.fixtures import database_at
from tests.store.plain import Plain, generated, odd_ids

USERS, ITEMS = odd_ids("u", 40), odd_ids("i", 30)
EVERYTHING = """
MATCH (dataset:RecDataset {name: $name})
MATCH (n:RecDataset|RecGeneration|RecUser|RecItem|RecGroup {generation: dataset.generation})
RETURN properties(n), [(n)-[edge]-() | properties(edge)]
"""


def test_refused_writes_change_nothing(club):
    crowd = [f"u{at}" for at in range(limits.GROUP_SIZE)]
    before = club._stored.header()
    for error, words, write in [
        (NotFoundError, 'mean "ana".*new=True', lambda: club.rate("anna", "up", 3)),
        (NotFoundError, "new=True", lambda: club.rate("ana", "upp", 3)),
        (InputError, r"scale=\(1, 6\)", lambda: club.rate("ana", "new", 6, new=True)),
        (InputError, "finite", lambda: club.rate("ana", "up", float("nan"))),
        (InputError, "Unicode", lambda: club.rate("ana", "up", 3, review="\ud800")),
        (LimitError, "review", lambda: club.rate("ana", "up", 3, review="x" * 100_001)),
        (LimitError, "256", lambda: club.rate("x" * 257, "up", 3, new=True)),
        (LimitError, "256", lambda: club.rate("ana", "x" * 257, 3, new=True)),
        (LimitError, "tags", lambda: club.add_item("x", tags=crowd * 2 + ["y" * 4000])),
        (InputError, "two different", lambda: club.trust("ana", "ana")),
        (InputError, "at most 1", lambda: club.trust("ana", "ben", 1.5)),
        (ConflictError, "exists", lambda: club.create_group("friday", ["ana"])),
        (LimitError, "members", lambda: club.add_members("friday", crowd, new=True)),
        (LimitError, "members", lambda: club.append(Plain(groups={"friday": {*crowd}}).tables())),
        (InputError, "outside", lambda: club.append(Plain((0, 9), {("zed", "up"): 9}).tables())),
        (InputError, "likes", lambda: club.append(Plain((1, 1), {("zed", "up"): 1}).tables())),
        (InputError, "does not cover", lambda: club.refresh(scale=(2, 5))),
    ]:
        with pytest.raises(error, match=words):
            write()
    assert club._stored.header() == before
    assert stored(club) == plain.club()


def test_the_longest_ids_fit_the_indexes(club):
    longest = "😀" * limits.ID_CHARACTERS
    club.add_item(longest)
    club.rate(longest, longest, 4, new=True)
    club.create_group(longest, [longest])
    assert club.recommend(group=longest).members == [longest]


def test_new_still_finds_an_item_by_its_title(club):
    club.rate("zed", "jaws (1975)", 2, new=True)
    assert stored(club).ratings["zed", "jaws"] == 2


def test_a_write_reads_no_list_of_names(neo4j_address, club, name):
    """Those lists grow with the dataset, and are only for the suggestions in an error."""
    heard = []
    with database_at(neo4j_address, on_query=lambda text, _: heard.append(text)) as database:
        watched = database.open(name)
        watched.rate("ana", "brand-new", 3, new=True)
        watched.trust("zed", "yan", new=True)
    assert not {statement("item_names"), statement("user_names")} & set(heard)


def test_likes(database, name):
    database.create(name, (1, 1))
    likes = database.open(name)
    for user, item in [("ana", "up"), ("ben", "up"), ("ben", "jaws")]:
        likes.rate(user, item, 1, new=True)
    assert [one.item for one in likes.recommend(["ana"]).items] == ["jaws"]


def test_an_append_in_several_statements(club, cypher, name, monkeypatch):
    monkeypatch.setattr(batches, "ROWS", 7)
    data = plain.club()
    for seed in (0, 1):
        more = generated(12, 10, 4, seed)
        club.append(more.tables())
        data.append(more)
    assert stored(club) == data
    assert_figures_match_edges(cypher, name)


def test_appends_past_the_limits(club):
    pairs = [(f"u{at % 400}", f"i{at // 400}") for at in range(limits.APPEND_ROWS + 1)]
    with pytest.raises(LimitError, match="rows for one append"):
        club.append(Plain(ratings=dict.fromkeys(pairs, 3)).tables())
    few = pairs[: limits.APPEND_CHARACTERS // limits.REVIEW_CHARACTERS + 1]
    texts = dict.fromkeys(few, "x" * limits.REVIEW_CHARACTERS)
    with pytest.raises(LimitError, match="characters of text"):
        club.append(Plain(ratings=dict.fromkeys(few, 3), reviews=texts).tables())
    assert stored(club) == plain.club()


def test_history_follows_its_items_and_people(club):
    club.choose("friday", "Jaws", guests=["cleo"])
    club.choose("friday", "up", absent=["ben"])
    with pytest.raises(ConflictError, match="before"):
        club.choose("friday", "jaws")

    def history():
        return [(one.item, sorted(one.served)) for one in club.group("friday").history]

    assert history() == [("jaws", ["ana", "ben", "cleo"]), ("up", ["ana"])]
    club.refresh()
    club.forget("cleo")
    club.remove_item("up")
    club.choose("friday", "heat")
    assert history() == [("jaws", ["ana", "ben"]), ("heat", ["ana", "ben"])]


def test_a_question_that_meets_a_deleted_edge(club, on_nodes):
    on_nodes("MATCH (ana)-[rated:RATED]->(heat) DELETE rated")
    with pytest.raises(GroupRecError, match="refresh"):
        club.recommend(["ana"])


@pytest.fixture
def reviewed(database, name):
    database.load(generated(reviews=True).tables(), name)
    return database.open(name)


def test_a_new_review_is_read_at_once_and_learned_at_a_refresh(reviewed, cypher, name):
    def read_as():
        def question(graph):
            people = graph.raters(NO_KEYS, [USERS[-1]]).packed()
            return graph.inferred(people).tolist()

        return reviewed._read(question)

    reviewed.rate(USERS[-1], ITEMS[0], 5, review="awful broken")
    assert read_as()[0] < 2.5
    reviewed.rate(USERS[-1], ITEMS[0], 5, review="unheard-of")
    assert read_as() == [5]
    pairs = [(user, "new") for user in USERS[:30]]
    texts = {pair: f"unheard-of {at}" for at, pair in enumerate(pairs)}
    reviewed.append(Plain(ratings=dict.fromkeys(pairs, 1), reviews=texts).tables())
    assert_figures_match_edges(cypher, name)
    reviewed.refresh()
    assert read_as()[0] < 2.5
    reviewed.rate(USERS[-1], ITEMS[0], 4, review="unheard-of")
    assert read_as()[0] < 2.5
    reviewed.refresh()
    wanted = stored(reviewed).in_memory().recommend(USERS[:3], method="cngr1")
    assert_same(reviewed.recommend(USERS[:3], method="cngr1"), wanted)


def test_the_first_reviews(club):
    club.rate("ana", "up", 4, review="good solid")
    with pytest.raises(InputError, match="refresh"):
        club.recommend(["ana"], method="cngr2")
    club.append(generated(reviews=True).tables())
    wanted = stored(club).in_memory().recommend(USERS[:3], method="cngr2")
    assert_same(club.recommend(USERS[:3], method="cngr2"), wanted)


def test_forget_leaves_no_trace(database, reviewed, cypher, name, tmp_path):
    """The id is in their reviews too, often enough to enter the dictionary."""
    user = "zqxwv"
    for at, item in enumerate(ITEMS[:8]):
        reviewed.rate(user, item, 5, review=f"{user} says superb {at}", new=True)
    reviewed.trust(user, USERS[0])
    reviewed.trust(USERS[1], user)
    reviewed.add_members("friday", [user])
    reviewed.choose("friday", ITEMS[-1])
    reviewed.refresh()
    replica = database.open(name, in_memory=True)

    def traces(folder):
        reviewed.export(folder)
        files = {path.name for path in folder.iterdir() if user.encode() in path.read_bytes()}
        return files, user in repr(cypher(EVERYTHING, name=name)), replica.users(user)

    files, *rest = traces(tmp_path / "before")
    assert len(files) == 6 and "dictionary.bin" in files and all(rest)
    reviewed.forget(user)
    assert traces(tmp_path / "after") == (set(), False, [])
    assert leftovers(cypher) == 0


def test_forget_reaches_what_an_unfinished_load_left(neo4j_address, club, cypher, name, tmp_path):
    club.export(tmp_path)

    def give_up(text, _):
        if text == statement("load/switch"):
            raise KeyboardInterrupt

    with database_at(neo4j_address, on_query=give_up) as other, pytest.raises(KeyboardInterrupt):
        other.restore(tmp_path, replace=True)
    assert leftovers(cypher) > 0
    club.forget("cleo")
    assert leftovers(cypher) == 0


def test_a_pick_can_be_taken_back(club):
    assert 'New users: "zed"' in club.create_group("undo", ["ana", "zed"], new=True).message
    before = club.recommend(group="undo", strategy="fair")
    club.choose("undo", before.items[0].item)
    club.unchoose("undo", before.items[0].item)
    assert club.recommend(group="undo", strategy="fair") == before
    with pytest.raises(NotFoundError, match="has not chosen"):
        club.unchoose("undo", before.items[0].item)


def test_a_repeated_removal_finds_no_other_item(club):
    club.add_item("ran")
    club.add_item("ran-1985", "Ran (1985)")
    club.remove_item("ran")
    with pytest.raises(NotFoundError):
        club.remove_item("ran")
