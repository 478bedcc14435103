"""Generated data with realistic skew, an item that a third of users rated, and a heavy member."""

import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pyarrow as pa
import pyarrow.csv

from benchmarks.common import (
    COMMAND,
    WORK,
    database,
    groups,
    header,
    process,
    row,
    seconds,
    typical,
)
from grouprec_graph import Database, Recommender
from grouprec_graph.readers import read_files
from grouprec_graph.store.neo4j.connection import Connection

HUB, HEAVY_MEMBER, HEAVY_RATINGS = "0", "0", 5_000
TASTES = 40


def generate(size: int) -> Path:
    """Users' activity is log-normal and items' fame follows Zipf, overall and within each taste."""
    random, users, items = np.random.default_rng(size), size // 50, max(size // 100, 10_000)
    activity, fame = random.lognormal(0, 1.1, users), 1 / (np.arange(items) + 30)
    draws = int(size * 1.4)
    user = random.choice(users, draws, p=activity / activity.sum())
    item = random.choice(items, draws, p=fame / fame.sum())
    own_taste = random.random(draws) < 0.5
    item = np.where(own_taste, (item // TASTES * TASTES + user % TASTES) % items, item)
    planted = np.append(np.arange(0, users, 3) * items, random.permutation(items)[:HEAVY_RATINGS])
    drawn = random.permutation(np.setdiff1d(user * items + item, planted))
    pairs = np.append(np.unique(planted), drawn)[:size]
    user, item = np.divmod(random.permutation(pairs), items)
    liking = random.normal(3.5, 0.4, items)[item] + 0.7 * (item % TASTES == user % TASTES)
    stars = (liking + random.normal(0, 0.8, len(user))).round().clip(1, 5)
    path = WORK / f"generated-{size}.csv"
    pyarrow.csv.write_csv(pa.table({"user": user, "item": item, "rating": stars}), path)
    return path


def _generated(size: int) -> Path:
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as pool:
        return pool.submit(generate, size).result()


def in_memory() -> None:
    header("Ratings", "First answer, s", "Peak MB", "Top 10, ms", "With the heavy member", "`ngr`")
    for size in (2_000_000, 5_000_000, 20_000_000):
        file = _generated(size)
        wall, megabytes = process([COMMAND, "recommend", "1", "2", "3", "--ratings", file])
        data = read_files(file)
        recommender, asked = Recommender.from_tables(data), groups(data, 101)
        heavy = [[HEAVY_MEMBER, *group[1:]] for group in asked]
        times = [typical(recommender.recommend, some) for some in (asked, heavy)]
        papers = typical(partial(recommender.recommend, method="ngr"), asked[:21])
        row(f"{len(data.ratings):,}", wall, megabytes, *times, papers)
        file.unlink()


def _packed_ratings(value: object) -> int:
    if isinstance(value, bytes):
        return len(value) // 12
    return sum(map(_packed_ratings, value)) if isinstance(value, list | tuple) else 0


def on_neo4j() -> None:
    header("Ratings", "Load, whole command, s", "Peak MB")
    database()
    for size in (500_000, 2_000_000):
        file = _generated(size)
        line = [COMMAND, "load", "files", "--ratings", file, "--dataset", f"bench-{size}"]
        row(f"{size:,}", *process(line))
    data, moved = read_files(file), [0]
    replies = Connection.replies

    def counting(*given, **named):  # type: ignore[no-untyped-def]
        found = replies(*given, **named)
        moved[0] += _packed_ratings([reply.rows for reply in found])
        return found

    print()
    header("On 2,000,000 ratings in Neo4j", "ms", "Share of the ratings moved")
    with Database() as opened:
        recommender = opened.open("bench-2000000")
        ask = recommender.recommend
        for label, question in {
            "Top 10": ask,
            "With the heavy member": lambda group: ask([HEAVY_MEMBER, *group[1:]]),
            "`explain item` of the hub": partial(recommender.explain_item, HUB),
            "`ngr`": partial(ask, method="ngr"),
            "`gritrust`, heavy member": lambda group: ask(
                [HEAVY_MEMBER, group[0]], method="gritrust"
            ),
        }.items():
            ms = typical(question, groups(data, 21))
            moved[0] = 0
            with patch.object(Connection, "replies", counting):
                typical(question, groups(data, 5))
            assert moved[0], "The count misses the way in which profiles are read."
            row(label, ms, f"{moved[0] / 5 / len(data.ratings):.1%}")
        rate = typical(lambda group: recommender.rate(group[0], HUB, 4), groups(data, 21))
        row("`rate` the hub", rate, "")
        row(
            "Copy into memory",
            1000 * seconds(partial(opened.open, "bench-2000000", in_memory=True)),
            "100%",
        )
