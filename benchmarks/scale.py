"""Generated data with realistic skew, an item that a third of users rated, and a heavy member."""

import multiprocessing
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from statistics import median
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
    typical,
)
from benchmarks.service import service
from grouprec_graph import Database, Recommender
from grouprec_graph.readers import read_files
from grouprec_graph.store.neo4j.connection import Connection

HUB, HEAVY_MEMBER, HEAVY_RATINGS = "0", "0", 5_000
TASTES = 40


def generate(size: int) -> Path:
    """Users, items and years are in MovieLens 32M's proportions. Users' activity is log-normal,
    and items' fame follows Zipf, overall and within each taste."""
    random, users, items = np.random.default_rng(size), size // 160, max(size // 370, 10_000)
    activity, fame = random.lognormal(0, 1.1, users), 1 / (np.arange(items) + 30)
    draws = int(size * 1.7)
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
    last = random.uniform(8e8, 1.7e9, users)
    time = (last[user] - random.exponential(1e7, len(user))).astype(np.int64)
    path = WORK / f"generated-{size}.csv"
    table = pa.table({"user": user, "item": item, "rating": stars, "time": time})
    pyarrow.csv.write_csv(table, path)
    return path


def generated(size: int) -> Path:
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as pool:
        return pool.submit(generate, size).result()


def _serving(*source: object) -> tuple[float, float]:
    """The seconds until `serve` listens, and its megabytes then."""
    start = time.perf_counter()
    with service(*source) as (_, running):
        return time.perf_counter() - start, running.memory_info().rss / 1e6


def in_memory() -> None:
    starts = "First answer, s", "Peak MB", "`serve` starts, s", "Its MB"
    header("Ratings", *starts, "Top 10, ms", "With the heavy member", "`ngr`")
    for size in (2_000_000, 32_000_000):
        file = generated(size)
        first = process([COMMAND, "recommend", "1", "2", "3", "--ratings", file])
        served, data = _serving("--ratings", file), read_files(file)
        recommender, asked = Recommender.from_tables(data), groups(data, 101)
        heavy = [[HEAVY_MEMBER, *group[1:]] for group in asked]
        times = [typical(recommender.recommend, some) for some in (asked, heavy)]
        papers = typical(partial(recommender.recommend, method="ngr"), asked[:21])
        row(f"{len(data.ratings):,}", *first, *served, *times, papers)
        file.unlink()


def _packed_ratings(value: object) -> int:
    if isinstance(value, bytes):
        return len(value) // 12
    return sum(map(_packed_ratings, value)) if isinstance(value, list | tuple) else 0


def on_neo4j() -> None:
    header("Ratings", "Load, s", "Peak MB", "`recommend`, s", "`serve` starts, s", "Its MB")
    database()
    for size in (2_000_000, 10_000_000):
        file, where = generated(size), ("--dataset", f"bench-{size}")
        loaded = process([COMMAND, "load", "files", "--ratings", file, *where])
        asked = median(process([COMMAND, "recommend", at, at + 9, *where])[0] for at in range(1, 6))
        row(f"{size:,}", *loaded, asked, *_serving(*where))
    data, moved = read_files(file), [0]
    replies = Connection.replies

    def counting(*given, **named):  # type: ignore[no-untyped-def]
        found = replies(*given, **named)
        moved[0] += _packed_ratings([reply.rows for reply in found])
        return found

    print()
    header(f"On {size:,} ratings in Neo4j", "ms", "Share of the ratings moved")
    with Database() as opened:
        recommender = opened.open(f"bench-{size}")
        ask = recommender.recommend
        for label, question in {
            "Top 10": ask,
            "With the heavy member": lambda group: ask([HEAVY_MEMBER, *group[1:]]),
            "`explain item` of the hub": partial(recommender.explain_item, HUB),
            "`similar` of the hub": lambda group: recommender.similar(HUB),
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
        after = typical(
            lambda group: (recommender.rate(group[0], HUB, 3), ask(group)), groups(data, 9)
        )
        row("The same, and then a top 10", after, "")
