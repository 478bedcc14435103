"""Writers, loaders, readers and another application, at the same time."""

import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from grouprec_graph import ConflictError, NotFoundError, UnavailableError
from grouprec_graph.store.neo4j import dataset, lease
from grouprec_graph.store.neo4j.connection import statement
from tests.store import child, plain
from tests.store.checks import assert_figures_match_edges, assert_same, leftovers, stored
from tests.store.fixtures import cypher_at, database_at
from tests.store.plain import Plain, generated
from tests.store.watching import await_blocked, repeating


@pytest.fixture
def meanwhile(neo4j_address, cypher, monkeypatch):
    """Run `first`, and `second` just before one of its statements. Returns the second's future.

    If it `blocks`, the first goes on once the second waits for a lock or a lease.
    """
    asleep = threading.Event()

    def sleep(seconds):
        asleep.set()
        time.sleep(seconds)

    for module in (dataset, lease):
        monkeypatch.setattr(module, "time", SimpleNamespace(sleep=sleep, monotonic=time.monotonic))

    def run(first, before, second, blocks):
        started = []

        def listen(text, _):
            if text == statement(before) and not started:
                started.append(pool.submit(second))
                await_blocked(cypher, asleep.is_set) if blocks else started[0].exception()

        with ThreadPoolExecutor(1) as pool, database_at(neo4j_address, on_query=listen) as database:
            first(database)
        return started[0]

    return run


@pytest.mark.parametrize("action", ["replace", "refresh"])
def test_a_write_during_a_load_waits_and_is_kept(club, name, meanwhile, cypher, action, either_way):
    def load(db):
        if action == "refresh":
            return db.open(name).refresh()
        return db.load(generated().tables(), name, replace=True)

    def write():
        return club.rate("zed", "jaws", 1, new=True)

    assert meanwhile(load, "snapshot/marker", write, blocks=True).result().revision == 3
    assert stored(club).ratings["zed", "jaws"] == 1
    assert_figures_match_edges(cypher, name)


def test_a_replace_waits_for_a_write_and_keeps_it(database, club, name, meanwhile, cypher):
    def replace():
        return database.load(generated().tables(), name, replace=True)

    loaded = meanwhile(
        lambda db: db.open(name).rate("ana", "up", 1), "write/header", replace, blocks=True
    )
    assert loaded.result().revision == 3
    assert stored(club).ratings == generated().ratings | {("ana", "up"): 1}


def test_a_write_is_refused_if_a_load_takes_long(club, name, meanwhile, monkeypatch):
    monkeypatch.setattr(dataset, "WAIT_SECONDS", 0.2)
    wrote = meanwhile(
        lambda db: db.open(name).refresh(),
        "snapshot/marker",
        lambda: club.unrate("ana", "heat"),
        False,
    )
    with pytest.raises(UnavailableError, match="nothing was written"):
        wrote.result()
    assert stored(club) == plain.club()


def test_a_load_does_not_block_a_forget_elsewhere(club, names, meanwhile):
    def load(db):
        db.load(generated().tables(), names())

    assert (
        "Erased"
        in meanwhile(load, "load/ratings", lambda: club.forget("ben"), False).result().message
    )


def test_reads_go_on_while_a_forget_unlearns(database, name, meanwhile):
    data = plain.club()
    data.reviews = {("ana", "heat"): "dull", ("ben", "up"): "fine"}
    database.load(data.tables(), name)
    replica = database.open(name, in_memory=True)
    read = meanwhile(
        lambda db: db.open(name).forget("ben"), "snapshot/marker", replica.users, False
    )
    assert read.result() == ["ana", "cleo"]


@pytest.mark.parametrize("kind", ["user", "item", "tag"])
def test_near_matches_are_found_without_the_lock(club, name, meanwhile, kind):
    typo = {"user": "anna"} if kind == "user" else {"user": "ana", f"{kind}s": ["qqq"]}

    def mistype(db):
        with pytest.raises(NotFoundError):
            db.open(name).avoid(**{"items": ["up"]} | typo)

    assert meanwhile(mistype, f"{kind}_names", lambda: club.rate("ana", "up", 3), False).result()


def test_whoever_waits_for_a_dataset_that_is_dropped(club, name, meanwhile, cypher):
    def wait():
        return club.rate("ana", "up", 1)

    with pytest.raises(NotFoundError, match="No dataset"):
        meanwhile(lambda db: db.drop(name), "load/drop", wait, blocks=True).result()
    assert leftovers(cypher) == 0


def test_two_loads_of_one_name(database, name, meanwhile, cypher):
    def second():
        return database.load(generated().tables(), name)

    with pytest.raises(ConflictError, match="exists"):
        meanwhile(
            lambda db: db.load(plain.club().tables(), name), "load/users", second, blocks=True
        ).result()
    assert stored(database.open(name)) == plain.club() and leftovers(cypher) == 0


def test_a_load_does_not_sweep_one_in_progress(database, names, meanwhile):
    one, other, data = names(), names(), generated()

    def second():
        return database.load(data.tables(), other)

    meanwhile(lambda db: db.load(data.tables(), one), "load/ratings", second, blocks=False).result()
    assert stored(database.open(one)) == stored(database.open(other)) == data


def test_a_question_that_a_replace_overtakes(database, club, name, meanwhile):
    new, answers = plain.club(), []
    new.append(Plain(ratings={("ben", "aaa"): 5, ("ben", "jaws"): 1}))

    def ask(db):
        answers.append(db.open(name).recommend(["ana"]))

    meanwhile(
        ask, "items", lambda: database.load(new.tables(), name, replace=True), blocks=False
    ).result()
    assert_same(answers, [new.in_memory().recommend(["ana"])])


def test_steady_writes_do_not_starve_a_reader(club):
    """Each try at the question is overtaken by a write, unless it holds the writer off."""
    wrote, tries = threading.Semaphore(0), []

    def write():
        club.rate("ana", "up", 3)
        wrote.release()

    def question(graph):
        tries.append(graph.header.revision)
        assert len(tries) < 10
        while wrote.acquire(blocking=False):
            pass
        for _ in range(2):
            wrote.acquire(timeout=0.5)
        return graph.summary.users

    with repeating(write) as writes:
        assert club._stored.read(question) == 3
    assert len(writes) > 1


def test_nobody_sees_a_commit_half_applied(neo4j_address, club, name):
    """Neo4j shows a large commit's new header before its indexes. Bookmarks make readers wait."""
    more = Plain(ratings={(f"u{at % 3000}", f"i{at // 10}"): 3 for at in range(15_000)})

    def question(graph):
        found = graph.keys(["i0", "i1499"]), graph.run("users", users=["u0", "u2999"])[0][0]
        return graph.summary.ratings, *map(len, found)

    with database_at(neo4j_address) as other, repeating(lambda: club._read(question)) as seen:
        other.open(name).append(more.tables())
    assert set(seen) == {(7, 0, 0), (15_007, 2, 2)}


def test_another_application(database, cypher, name):
    theirs = "MATCH (n:User|Item {app: $name}) RETURN n.id, COUNT { (n)--() } ORDER BY n.id"
    everyone = "MATCH (n:User|Item) RETURN count(n)"
    database.load(plain.club().tables(), name)
    cypher(
        """MATCH (dataset:RecDataset {name: $name})
        CREATE (:User {app: $name, id: 'ana', generation: dataset.generation})-[:RATED {value: 1}]->
               (:Item {app: $name, id: 'jaws', generation: dataset.generation})""",
        name=name,
    )
    try:
        assert stored(database.open(name)) == plain.club()
        database.open(name).forget("ana")
        database.load(generated().tables(), name, replace=True)
        count = cypher(everyone)
        database.drop(name)
        assert cypher(theirs, name=name) == [["ana", 1], ["jaws", 1]]
        assert cypher(everyone) == count
    finally:
        cypher("MATCH (n:User|Item {app: $name}) DETACH DELETE n", name=name)


@pytest.mark.slow
def test_eight_processes_write_at_once(neo4j_address, database, club, name, cypher):
    replica = database.open(name, in_memory=True)
    writers = [child.start(neo4j_address, "rate", name, seed) for seed in range(8)]
    assert all(writer.stdout.readline() == "here\n" for writer in writers)
    with repeating(lambda: (club.recommend(["ana"]), replica.recommend(["ana"])), 0.02):
        for writer in writers:
            print(file=writer.stdin, flush=True)
        lines = [line for writer in writers for line in writer.communicate()[0].splitlines()]
    acknowledged = sorted(map(json.loads, lines))
    assert [row[0] for row in acknowledged] == list(range(2, 2 + 8 * child.WRITES))
    last = {(user, item): value for _, user, item, value in acknowledged}
    assert stored(club).ratings == plain.club().ratings | last
    assert_figures_match_edges(cypher, name)
    assert_same(replica.recommend(["ana"]), stored(club).in_memory().recommend(["ana"]))


@pytest.mark.slow
def test_the_very_first_loads_race_to_make_the_schema(private_server):
    address, together = private_server.start(download=False), threading.Barrier(3)

    def load(name):
        with database_at(address) as database:
            together.wait()
            database.load(plain.club().tables(), name)
            return stored(database.open(name))

    with cypher_at(address) as cypher, ThreadPoolExecutor(3) as pool:
        for _ in range(5):
            assert list(pool.map(load, "abc")) == [plain.club()] * 3
            assert cypher("MATCH (lease:RecLease) RETURN count(lease)") == [[0]]
            constraints = cypher("SHOW CONSTRAINTS YIELD name")
            assert len(constraints) == statement("schema").count("CREATE CONSTRAINT")
            cypher("MATCH (n) DETACH DELETE n")
            for [constraint] in constraints:
                cypher(f"DROP CONSTRAINT {constraint}")
            for [index] in cypher("SHOW INDEXES YIELD name WHERE name STARTS WITH 'rec_'"):
                cypher(f"DROP INDEX {index}")
