"""The routes that need no database, beside LensKit. Each side gets the same fresh groups."""

import json
import os
import shutil
import sys
import time
from collections import defaultdict, deque
from functools import partial
from pathlib import Path
from shutil import ignore_patterns
from socket import create_connection
from statistics import median
from unittest.mock import patch

import grouprec_graph
from benchmarks.common import (
    COMMAND,
    WORK,
    groups,
    header,
    paths,
    peer,
    peer_command,
    plain_csv,
    process,
    row,
    seconds,
    tables,
    typical,
)
from benchmarks.service import post, service
from grouprec_graph import Recommender

METHODS = ("blend", "ngr", "gritrust", "ngr-trust")
ROUNDS = 3  # the two sides take turns, so that drift in the machine's speed hits both


def lists() -> None:
    header("Data", "Method", "Ours, ms", "LensKit, ms", "Times as fast")
    for name in ("filmtrust", "beauty", "movielens", "ciao"):
        recommender = Recommender.from_tables(tables(name))
        ours: dict[str, list[float]] = {method: [] for method in METHODS}
        theirs = []
        for _ in range(ROUNDS):
            asked = groups(tables(name), 300)
            theirs.append(1000 * median(peer("user_knn.py", plain_csv(name), asked)))
            for method, times in ours.items():
                times.append(typical(partial(recommender.recommend, method=method), asked))
        for method, times in ours.items():
            row(name, method, median(times), median(theirs), median(theirs) / median(times))


def batch() -> None:
    """The command's time is the whole process. LensKit's is its loop alone, with no start-up."""
    header("Data", "Route", "Ours, s", "LensKit, s", "Times as fast")
    for name in ("filmtrust", "beauty"):
        asked, file = groups(tables(name), 10_000), WORK / "groups.csv"
        lines = (f"{at},{user}\n" for at, group in enumerate(asked) for user in group)
        file.write_text("group,user\n" + "".join(lines))
        data = [part for pair in zip(("--ratings", "--trust"), paths(name)) for part in pair]  # noqa: B905
        line = [COMMAND, "recommend", *data, "--groups", file, "--format"]
        recommender = Recommender.from_tables(tables(name))
        recommender.recommend(asked[0])
        ours: dict[str, list[float]] = defaultdict(list)
        theirs = []
        for turn in range(ROUNDS):
            theirs += peer("user_knn.py", plain_csv(name), asked[turn::ROUNDS])
            for form in ("table", "csv", "json"):
                ours[f"command, {form}"].append(process([*line, form])[0])
            ours["library"].append(seconds(partial(_each, recommender, asked)))
        for route, times in ours.items():
            row(name, route, median(times), sum(theirs), sum(theirs) / median(times))


def _each(recommender: Recommender, asked: list[list[str]]) -> None:
    deque(recommender.recommend_groups(dict(enumerate(asked))), 0)


def first_answer() -> None:
    file, ours, theirs = plain_csv("beauty"), [], []
    for group in groups(tables("beauty"), 7):
        ours.append(process([COMMAND, "recommend", *group, "--ratings", file]))
        theirs.append(process(peer_command("user_knn.py", file), json.dumps([group])))
    header("Beauty, whole process", "Ours", "LensKit", "LensKit / ours")
    for at, measure in enumerate(("Seconds", "Peak MB")):
        own, other = (median(run[at] for run in runs) for runs in (ours, theirs))
        row(measure, own, other, other / own)


def after_install() -> None:
    """A copy of the package with no compiled loops stands for a new install."""
    copy = WORK / "installed" / "grouprec_graph"
    uncompiled = ignore_patterns("*.nb?", "compiled-*")
    shutil.copytree(Path(grouprec_graph.__file__).parent, copy, ignore=uncompiled)
    [group], file = groups(tables("filmtrust"), 1), plain_csv("filmtrust")
    library = f"import grouprec_graph as g; g.Recommender.from_files('{file}').recommend({group})"

    def serve() -> None:
        with service("--ratings", file) as (port, _), create_connection(("127.0.0.1", port)) as to:
            to.sendall(post("/v1/recommend", {"members": group}))
            assert to.recv(100).startswith(b"HTTP/1.1 200")

    routes = {
        "`recommend`": partial(process, [COMMAND, "recommend", *group, "--ratings", file]),
        "The library": partial(process, [sys.executable, "-P", "-c", library]),
        "`serve`": serve,
    }
    header("FilmTrust, from start to answer", "First, s", "Once compiled, s", "Compiling, s")
    with patch.dict(os.environ, PYTHONPATH=str(copy.parent)):
        del os.environ["NUMBA_DISABLE_JIT"]
        for label, route in routes.items():
            start, first = time.perf_counter(), seconds(route)
            while not any(copy.rglob("compiled-*")):
                time.sleep(0.5)
            compiling = time.perf_counter() - start
            row(label, first, median(seconds(route) for _ in range(3)), compiling)
            for cached in [*copy.rglob("*.nb?"), *copy.rglob("compiled-*")]:
                cached.unlink()


def trained_peers() -> None:
    header("Data", "Model", "Training, s", "Top 10, ms")
    for name in ("filmtrust", "beauty"):
        asked = groups(tables(name), 300)
        for model, (training, each) in peer("trained.py", plain_csv(name), asked).items():
            row(name, model, training, each)
        recommender = Recommender.from_tables(tables(name))
        row(name, "blend, with ratings and reasons", "none", typical(recommender.recommend, asked))
