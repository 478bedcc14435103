"""Readers beside writers that are frozen, or never stop."""

import random
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

from grouprec_graph import UnavailableError
from grouprec_graph.store.neo4j import connection, pause
from grouprec_graph.store.neo4j.connection import statement
from tests.store import child
from tests.store.checks import assert_figures_match_edges, assert_same, stored
from tests.store.fixtures import database_at
from tests.store.watching import repeating


@contextmanager
def frozen(address, name, before, action):
    """A client that stands still before one statement, until the block ends. Yields its future."""
    arrived, thawed = threading.Event(), threading.Event()

    def listen(text, _):
        if text == statement(before):
            arrived.set()
            thawed.wait()

    with database_at(address, on_query=listen) as database, ThreadPoolExecutor(1) as pool:
        outcome = pool.submit(action, database.open(name))
        try:
            assert arrived.wait(60)
            yield outcome
        finally:
            thawed.set()


def frozen_writer(address, name):
    return frozen(address, name, "write/header", lambda live: live.rate("ana", "up", 1))


def test_reads_do_not_wait_for_a_frozen_writer(neo4j_address, database, club, name):
    copy = database.open(name, in_memory=True)
    club.rate("ben", "up", 2)  # which the copy has yet to take
    before = club.stats()
    with frozen_writer(neo4j_address, name) as write:
        assert copy.stats() == club.stats() == before
    assert write.result().revision == 3  # so it held its lock all along


def test_a_frozen_writer_is_rolled_back(neo4j_address, club, name, cypher, monkeypatch):
    club.rate("ben", "up", 2)
    before = stored(club)
    monkeypatch.setattr(connection, "WRITE_SECONDS", 3)
    with frozen_writer(neo4j_address, name) as write:
        club.rate("ben", "up", 5)
    with pytest.raises(UnavailableError, match="rolled the transaction back"):
        write.result()
    assert stored(club).ratings == before.ratings | {("ben", "up"): 5}
    assert_figures_match_edges(cypher, name)


def test_a_frozen_reader_stops_nobody(club, name, cypher):
    club._stored.connection.run("pause/begin", dataset=name, id=name, milliseconds=500)
    club.rate("ana", "up", 1)
    over = "MATCH (pause:RecPause {id: $name}) WHERE pause.until <= timestamp() DELETE pause"
    assert cypher(f"{over} RETURN count(*)", name=name) == [[1]]


def test_a_pause_lasts_while_its_reader_lives(club, name, cypher, monkeypatch):
    monkeypatch.setattr(pause, "PAUSE_SECONDS", 1.0)
    with ThreadPoolExecutor(1) as pool:
        with pause.writers_paused(club._stored.connection, name):
            write = pool.submit(club.rate, "ana", "up", 1)
            with pytest.raises(TimeoutError):
                write.result(2)
        write.result()
    assert cypher("MATCH (pause:RecPause {dataset: $name}) RETURN pause", name=name) == []


def test_a_copy_keeps_up_with_steady_writes_and_takes_no_lock(neo4j_address, club, name):
    rng, heard = random.Random(0), set()

    def write():
        club.rate(f"u{rng.randrange(20)}", f"i{rng.randrange(20)}", rng.randint(1, 5), new=True)

    def question(graph):
        return graph.counted(), (graph.summary.users, graph.summary.ratings, graph.summary.total)

    write()  # a write that fails must end the test here
    with database_at(neo4j_address, on_query=lambda text, _: heard.add(text)) as own:
        with repeating(write), repeating(write):
            copy = own.open(name, in_memory=True)
            seen = set()
            while len(seen) < 15:
                seen.add(copy._read(question))
        assert_same(copy.recommend(["ana"]), stored(club).in_memory().recommend(["ana"]))
    assert all(counted == stated for counted, stated in seen)
    assert statement("lock") not in heard


def test_a_slow_question_holds_up_no_write_and_no_other_question(database, club, name):
    copy, before = database.open(name, in_memory=True), stored(club).in_memory()
    copy.recommend(["ana"])

    def slow(graph):
        club.rate("new", "fresh", 5, new=True)
        assert_same(copy.recommend(["ana"]), stored(club).in_memory().recommend(["ana"]))
        return graph.counted()

    assert copy._read(slow) == before._read(lambda graph: graph.counted())


@pytest.mark.slow
def test_a_process_that_is_suspended_in_an_append(neo4j_address, database, name, cypher):
    """With the real time limit. The second write starts at once, so its own limit runs out too."""
    database.load(child.OLD.tables(), name)
    live, copy = database.open(name), database.open(name, in_memory=True)
    with child.start(neo4j_address, "append", name, "write/header") as process:
        try:
            assert process.stdout.readline() == "here\n"
            process.send_signal(signal.SIGSTOP)
            assert copy.stats() == live.stats()
            live.rate("late", "comer", 3, new=True)
        finally:
            process.send_signal(signal.SIGCONT)
        assert "rolled the transaction back" in process.communicate("\n")[0]
    assert stored(live).ratings == child.OLD.ratings | {("late", "comer"): 3}
    assert_figures_match_edges(cypher, name)
