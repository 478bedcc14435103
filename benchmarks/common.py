"""What the benchmarks share: data, a server, peers, clocks and table rows."""

import atexit
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from functools import cache, partial
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np

from grouprec_graph import Database
from grouprec_graph.core.address import Address
from grouprec_graph.core.tables import Tables
from grouprec_graph.readers import read_files
from grouprec_graph.runtime.local_db import LocalServer

SHARED = Path(os.environ.get("GROUPREC_GRAPH_SHARED", "../shared")).resolve()
COMMAND = str(Path(sys.executable).with_name("grouprec-graph"))
FILES = {
    "filmtrust": ("filmtrust/ratings.txt", "filmtrust/trust.txt"),
    "beauty": ("amazon-2014/ratings_Beauty_5.csv.gz",),
    "movielens": ("ml-latest-small/ratings.csv",),
    "ciao": ("ciao/ratings.txt", "ciao/trust.txt"),
}
_WORK = tempfile.TemporaryDirectory()
WORK = Path(_WORK.name)


def paths(name: str) -> list[Path]:
    return [SHARED / "data" / file for file in FILES[name]]


@cache
def tables(name: str) -> Tables:
    return read_files(*paths(name))


@cache
def plain_csv(name: str) -> Path:
    """The ratings as a clean CSV, which both we and the peers read."""
    data, path = tables(name), WORK / f"{name}.csv"
    rated = data.ratings
    rows = zip(rated.user.tolist(), rated.item.tolist(), rated.value.tolist(), strict=True)
    lines = (f"{data.users[user]},{data.items[item]},{value}\n" for user, item, value in rows)
    path.write_text("user,item,rating\n" + "".join(lines))
    return path


_chance = random.Random(7)


def groups(data: Tables, count: int, size: int = 3) -> list[list[str]]:
    """Fresh random groups of users who have ratings."""
    raters = np.bincount(data.ratings.user).nonzero()[0].tolist()
    return [[data.users[at] for at in _chance.sample(raters, size)] for _ in range(count)]


@cache
def server() -> Address:
    """The benchmarks' Neo4j. Commands and `Database()` find it in the environment afterward."""
    if uri := os.environ.get("GROUPREC_GRAPH_TEST_URI"):
        username = os.environ.get("GROUPREC_GRAPH_TEST_USERNAME", "neo4j")
        address = Address(uri, username, os.environ.get("GROUPREC_GRAPH_TEST_PASSWORD", ""))
    else:
        private = LocalServer(WORK / "neo4j")
        atexit.register(private.stop)
        address = private.start(download=True)
    os.environ.update(
        NEO4J_URI=address.uri,
        NEO4J_USERNAME=address.username,
        NEO4J_PASSWORD=address.password,
        NEO4J_DATABASE=address.database or "neo4j",
    )
    return address


@cache
def database() -> Database:
    server()
    opened = Database()
    atexit.register(_drop_all, opened)
    return opened


def _drop_all(opened: Database) -> None:
    if os.environ.get("GROUPREC_GRAPH_TEST_URI"):
        for one in opened.datasets():
            if one.name.startswith("bench-"):
                opened.drop(one.name)
    opened.close()


@cache
def stored(name: str) -> str:
    database().load(tables(name), f"bench-{name}", replace=True)
    return f"bench-{name}"


def peer_command(script: str, *arguments: object) -> list[str]:
    if not (python := os.environ.get("GROUPREC_GRAPH_PEERS")):
        sys.exit("Set GROUPREC_GRAPH_PEERS to the peers' Python. See docs/benchmarks.md.")
    return [python, str(Path(__file__).parent / "peers" / script), *map(str, arguments)]


def peer(script: str, ratings: Path, asked: list[list[str]]) -> Any:
    """What a script in peers/ reports for these groups."""
    command = peer_command(script, ratings)
    done = subprocess.run(command, input=json.dumps(asked), capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    return json.loads(done.stdout.splitlines()[-1])


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def typical(work: Callable[[Any], object], inputs: Iterable[Any]) -> float:
    """The median time of one call, in milliseconds."""
    return 1000 * median(seconds(partial(work, one)) for one in inputs)


# A child's peak memory starts at its parent's, so a small parent starts the command and reports.
_MEASURE = """
import os, subprocess, sys, time
start = time.perf_counter()
child = subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
errors = child.stderr.read().decode()
_, status, usage = os.wait4(child.pid, 0)
print(time.perf_counter() - start, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 1024))
sys.exit(errors if status else 0)
"""


def process(command: Iterable[object], given: str = "") -> tuple[float, float]:
    """A whole process's seconds and peak megabytes."""
    line = [sys.executable, "-c", _MEASURE, *map(str, command)]
    output = subprocess.run(line, input=given, stdout=subprocess.PIPE, text=True, check=True).stdout
    wall, megabytes = map(float, output.split())
    return wall, megabytes


def _shown(cell: object) -> str:
    if not isinstance(cell, float):
        return str(cell)
    return f"{cell:,.0f}" if cell >= 100 else f"{cell:#.3g}".rstrip(".")


def row(*cells: object) -> None:
    """One line of a Markdown table."""
    print(f"| {' | '.join(map(_shown, cells))} |", flush=True)


def header(*names: str) -> None:
    row(*names)
    print("|---" * len(names) + "|")
