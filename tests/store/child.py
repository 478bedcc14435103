"""A loader or a writer in a process of its own. It says "here" and waits for a line on stdin."""

import json
import os
import random
import signal
import subprocess
import sys
from itertools import count
from pathlib import Path

from grouprec_graph import Database, GroupRecError
from grouprec_graph.store.neo4j import batches
from grouprec_graph.store.neo4j.connection import statement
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
        user, item = rng.choice(["ana", "ben", "new"]), rng.choice(["alien", "up", "fresh"])
        value = rng.uniform(1, 5)
        print(json.dumps([live.rate(user, item, value, new=True).revision, user, item, value]))


def _load(action, name, point):
    """Stop before the statement with this number, or before the first one with this name."""
    batches.ROWS = 150  # so that there are several batches
    numbers, stopped = count(), []

    def listen(text, _):
        here = str(next(numbers)) == point if point.isdecimal() else text == statement(point)
        if here and not stopped:
            stopped.append(_wait())

    with Database(on_query=listen) as database:
        if action == "append":
            database.open(name).append(NEW.tables())
        else:
            database.load(NEW.tables(), name, replace=action == "replace")


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    try:
        _rate(*sys.argv[2:]) if sys.argv[1] == "rate" else _load(*sys.argv[1:])
    except GroupRecError as error:
        print(error)
        sys.exit(REFUSED)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
