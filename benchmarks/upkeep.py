"""Keeping a stored dataset current: writes in bulk, loading again, verify, migration and sync."""

import random
from dataclasses import replace
from functools import partial
from statistics import median
from typing import Any

from benchmarks.common import database, header, row, seconds, tables
from benchmarks.on_neo4j import clear, cypher, merge
from grouprec_graph.core.tables import Tables

NAME = "bench-upkeep"
DATASETS = "filmtrust", "movielens", "beauty"
QUERY = """MATCH (user:BenchUser)-[rated:RATED]->(item:BenchItem)
RETURN user.id AS user, item.id AS item, rated.value AS rating, rated.at AS time"""
TO_FORMAT_1 = """
MATCH (dataset:RecDataset {name: $name}) SET dataset.format = 1
WITH dataset MATCH (node:RecUser|RecItem {generation: dataset.generation})
REMOVE node.times, node.latest, node.titleYear
"""


def _load(data: Tables) -> float:
    return seconds(partial(database().load, data, NAME, replace=True))


def bulk() -> None:
    """Ratings a second, by random users of random items, in the median of five calls."""
    sizes, chance = (100, 1_000, 10_000), random.Random(0)
    header("Dataset", *(f"{size:,} rows a call" for size in sizes))
    for name in DATASETS:
        _load(data := tables(name))
        live = database().open(NAME)

        def rate(size: int, data: Tables = data, live: Any = live) -> float:
            rows = [
                {"user": chance.choice(data.users), "item": chance.choice(data.items)}
                | {"rating": chance.choice(list(data.scale)), "at": 1_700_000_000 + at}
                for at in range(size)
            ]
            return size / seconds(partial(live.write_ratings, rows))

        rate(1_000)
        row(name, *(median(rate(size) for _ in range(5)) for size in sizes))
        database().drop(NAME)


def _changed(data: Tables, every: int) -> Tables:
    """With one rating in so many moved to an end of the scale."""
    value, (low, high) = data.ratings.value.copy(), data.scale
    value[::every] = [low if one > low else high for one in value[::every]]
    return replace(data, ratings=replace(data.ratings, value=value))


def loads() -> None:
    """Seconds, on a warm server."""
    replaces = "Replace: same data", "1% changed", "all changed"
    header("Dataset", "First load", *replaces, "Verify", "Refresh", "Migration")
    for name in DATASETS:
        _load(data := tables(name))
        _load(_changed(data, 100))
        database().drop(NAME)
        taken = [_load(one) for one in (data, data, _changed(data, 100), _changed(data, 1))]
        live = database().open(NAME)
        taken += [seconds(live.verify), seconds(live.refresh)]
        cypher(TO_FORMAT_1, name=NAME)
        row(name, *taken, seconds(partial(database().open, NAME)))
        database().drop(NAME)


def sync() -> None:
    """Seconds, from a graph under other labels in the same database."""
    header("Dataset", "load neo4j", "Sync: no change", "1% changed")
    for name in DATASETS:
        clear()
        merge(data := tables(name))
        taken = [seconds(partial(database().load_neo4j, NAME, QUERY))]
        taken.append(seconds((live := database().open(NAME)).sync))
        cypher(
            "MATCH (:BenchUser)-[rated:RATED]->() WITH rated LIMIT $count SET rated.value = $low",
            count=len(data.ratings) // 100,
            low=data.scale.low,
        )
        row(name, *taken, seconds(live.sync))
        database().drop(NAME)
    clear()
