"""Whenever a load is cut off, the dataset is wholly the old one or wholly the new one."""

import copy
import os
import signal
import time
from contextlib import contextmanager, suppress
from itertools import count

import psutil
import pytest

from grouprec_graph import LimitError, NotFoundError, UnavailableError
from grouprec_graph.core import limits
from grouprec_graph.runtime.local_db import settings
from grouprec_graph.store.neo4j import connection
from tests.runtime.local_db.support import wait_until
from tests.store import child
from tests.store.checks import assert_figures_match_edges, leftovers, stored
from tests.store.fixtures import cypher_at, database_at
from tests.store.plain import Plain, generated, odd_ids
from tests.store.watching import repeating

pytestmark = pytest.mark.slow
ACTIONS, MEMBERS = ("load", "replace", "patch", "append"), odd_ids("u", 3)


class Scene:
    """One dataset, and the two states in which an action may leave it. None is no dataset."""

    def __init__(self, database, cypher, name, action):
        self.database, self.cypher, self.name = database, cypher, name
        self.old, self.new = None if action == "load" else child.OLD, child.NEW
        if action == "append":
            self.new = copy.deepcopy(child.OLD)
            self.new.append(child.NEW)

    def reset(self):
        self.database.load(child.OLD.tables(), self.name, replace=True)
        assert leftovers(self.cypher) == 0 and stored(self.database.open(self.name)) == child.OLD
        if self.old is None:
            self.database.drop(self.name)

    def state(self):
        try:
            opened = self.database.open(self.name)
        except NotFoundError:
            data = None
        else:
            lock = "MATCH (dataset:RecDataset {name: $name}) SET dataset.name = $name"
            self.cypher(lock, name=self.name)  # waits for a commit that was under way
            data = stored(opened)
            assert_figures_match_edges(self.cypher, self.name)
        assert data in (self.old, self.new)
        return "old" if data == self.old else "new"

    @contextmanager
    def watched(self, *tolerated):
        def listed(recommender):
            answer = recommender.recommend(MEMBERS)
            return [(one.item, round(one.score, 6)) for one in answer.items]

        def look():
            with suppress(*tolerated):
                try:
                    return listed(self.database.open(self.name))
                except NotFoundError as error:
                    assert self.old is None and "No dataset" in str(error)

        allowed = [None, *(listed(data.in_memory()) for data in (child.OLD, self.new))]
        with repeating(look, 0.05) as seen:
            yield
        assert all(answer in allowed for answer in seen) and any(seen)


@pytest.mark.parametrize(
    ("stop", "stride"), [(signal.SIGKILL, 2), (signal.SIGINT, 5)], ids=["SIGKILL", "Ctrl-C"]
)
@pytest.mark.parametrize("action", ACTIONS)
def test_the_loader_is_stopped(neo4j_address, database, cypher, name, action, stop, stride):
    """Before one statement after another, or, every third time, while it is under way."""
    scene, states = Scene(database, cypher, name, action), []
    scene.reset()
    with scene.watched():
        for point in count(2, stride):
            with child.start(neo4j_address, action, name, point) as loader:
                if loader.stdout.readline() != "here\n":
                    assert loader.wait() == 0 and scene.state() == "new"
                    break
                if point % 3 == 0:
                    print(file=loader.stdin, flush=True)
                    time.sleep(0.002)
                loader.send_signal(stop)
                loader.communicate(timeout=120)  # lets go of the other batch, if that one was held
                assert loader.returncode in (0, -stop, child.INTERRUPTED)
            states.append(scene.state())
            scene.reset()
    assert "old" in states and len(states) >= 10 // stride


def test_the_server_is_killed(private_server):
    address = private_server.start(download=False)
    points = [
        ("load", "load/ratings", "old"),
        ("load", "load/switch", None),
        ("replace", "load/users", "old"),
        ("replace", "load/switch", None),
        ("replace", "sweep/nodes", "new"),
        ("patch", "write/ratings", "old"),
        ("append", "write/item_figures", "old"),
        ("append", "write/header", None),
    ]
    with database_at(address) as database:
        for action, point, wanted in points:
            with cypher_at(address) as cypher:
                scene = Scene(database, cypher, "club", action)
                scene.reset()
                with scene.watched(UnavailableError):
                    _kill_at(private_server, address, action, point, racing=wanted is None)
                    assert private_server.start(download=False) == address
                    state = scene.state()
                    assert state == (wanted or state)
                    database.load(child.OLD.tables(), "club", replace=True)
                assert leftovers(cypher) == 0


def _kill_at(server, address, action, point, racing):
    """With `racing`, the statement and the commit after it are let go first."""
    pid = server.status().pid
    with child.start(address, action, "club", point) as loader:
        assert loader.stdout.readline() == "here\n"
        if racing:
            print(file=loader.stdin, flush=True)
            time.sleep(0.02)
        os.kill(pid, signal.SIGKILL)
        wait_until(lambda: not server.status().running)
        loader.communicate()
        assert loader.returncode in (0, child.REFUSED)


@pytest.fixture
def unhurried(monkeypatch):
    """These tests are about memory, and must not fail for time on a busy machine."""
    monkeypatch.setattr(connection, "WRITE_SECONDS", 900)


def large_append(share):
    """That share of each limit, with every user and item new."""
    rows, half = int(limits.APPEND_ROWS * share), int(limits.APPEND_IDS * share) // 2
    pairs = [(f"user{at // 4}", f"item{at % half}") for at in range(rows)]
    length = limits.APPEND_CHARACTERS // limits.APPEND_ROWS
    texts = {pair: f"{pair[0]} {'good café ' * length}"[:length] for pair in pairs}
    more = Plain(ratings=dict.fromkeys(pairs, 4), times=dict.fromkeys(pairs, 1), reviews=texts)
    return more.tables()


def test_an_append_at_the_limits_fits_the_heap(private_server, monkeypatch, unhurried):
    """On a host with 4 GB, and onto a dataset with reviews."""
    heap = settings.heap_megabytes(4 * 2**30)
    monkeypatch.setattr(settings, "heap_megabytes", lambda _: heap)
    address = private_server.start(download=False)
    assert f"-Xmx{heap}m" in psutil.Process(private_server.status().pid).cmdline()
    with database_at(address) as database:
        database.load(generated(reviews=True).tables(), "big")
        assert f"{limits.APPEND_ROWS:,} new" in database.open("big").append(large_append(1)).message


def test_the_transaction_memory_of_aura_s_smallest_plan(private_server, monkeypatch, unhurried):
    conf, limit = settings.neo4j_conf, "dbms.memory.transaction.total.max=278m\n"
    monkeypatch.setattr(settings, "neo4j_conf", lambda *given: conf(*given) + limit)
    with database_at(private_server.start(download=False)) as database:
        database.load(generated(reviews=True).tables(), "big")
        big = database.open("big")
        with pytest.raises(LimitError, match=r"memory limit for transactions.*278"):
            big.append(large_append(1))
        assert stored(big) == generated(reviews=True)
        assert "40,000 new" in big.append(large_append(0.4)).message
        database.load(large_append(1), "big", replace=True)
        assert big.stats().ratings == limits.APPEND_ROWS and big.verify().ok
