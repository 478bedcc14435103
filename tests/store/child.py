"""A loader or a writer in a process of its own. It says "here" and waits for a line on stdin."""

import json
import os
import random
import signal
import subprocess
import sys
import threading
from itertools import count
from pathlib import Path

from grouprec_graph import Database, GroupRecError
from grouprec_graph.store.neo4j import batches, connection, lease
from grouprec_graph.store.neo4j.connection import statement
from grouprec_graph.store.neo4j.patch import Patch
from tests.store.fixtures import environment
from tests.store.plain import generated

WRITES, REFUSED, INTERRUPTED = 25, 3, 4
OLD, NEW = generated(seed=1), generated(45, 35, seed=2)


def start(address, *arguments):
    return subprocess.Popen(
        [sys.executable, "-m", "tests.store.child", *map(str, arguments)],
        cwd=Path(__file__).parent.parent.parent,
        env=os.environ | environment(address),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    )


def _wait():
    print("here", flush=True)
    sys.stdin.readline()


def _rate(name, seed):
    rng, live = random.Random(seed), Database().open(name)
    _wait()
    for _ in range(WRITES):
        user, item = rng.choice([("ana", "up"), ("ben", "up"), ("ana", "fresh"), ("new", "alien")])
        value = rng.uniform(1, 5)
        print(json.dumps([live.rate(user, item, value, new=True).revision, user, item, value]))


def _load(action, name, point, lease_seconds=0.3, write_seconds=connection.WRITE_SECONDS):
    """Stop before the statement with this number, or before the first one with this name."""
    batches.ROWS = 150  # so that there are several batches
    lease.SECONDS, connection.WRITE_SECONDS = float(lease_seconds), float(write_seconds)
    numbers, stopped, one_at_a_time = count(), [], threading.Lock()
    if action == "replace":  # by a new generation, where "patch" does it in place
        Patch.fits = False

    def listen(text, _):
        if threading.current_thread().daemon:  # it renews the lease
            return
        here = str(next(numbers)) == point if point.isdecimal() else text == statement(point)
        if here:
            with one_at_a_time:  # two batches can arrive together, and only one may say so
                if not stopped:
                    stopped.append(_wait())

    with Database(on_query=listen) as database:
        if action == "append":
            database.open(name).append(NEW.tables())
        elif action == "refresh":
            database.open(name).refresh(scale=(0, 5))
        elif action == "forget":
            database.open(name).forget(min(OLD.users))
        else:
            database.load(NEW.tables(), name, replace=action != "load")


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    try:
        _rate(*sys.argv[2:]) if sys.argv[1] == "rate" else _load(*sys.argv[1:])
    except GroupRecError as error:
        print(error)
        sys.exit(REFUSED)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
