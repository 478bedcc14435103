"""Mixed reads, writes and syncs against `serve`, with a restart of Neo4j halfway.

It runs a Neo4j of its own on loopback, holding FilmTrust under other labels as the source of the
syncs. GROUPREC_GRAPH_SOAK_SECONDS sets the length (default 600). It fails on a lost write, a wrong
answer, or any failure outside the restart.
"""

import itertools
import os
import random
import sys
import threading
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

import httpx
import neo4j

from benchmarks import common
from benchmarks.common import header, row
from benchmarks.service import TOKEN, service
from grouprec_graph import Database, Recommender
from grouprec_graph.core.tables import Tables
from grouprec_graph.runtime.local_db import LocalServer

SECONDS = float(os.environ.get("GROUPREC_GRAPH_SOAK_SECONDS", "600"))
RATINGS = "MATCH (u:Viewer)-[r:LIKED]->(m:Film) RETURN u.id AS user, m.id AS item, r.v AS rating"
PUT = """UNWIND $rows AS row
MERGE (u:Viewer {id: row[0]}) MERGE (m:Film {id: row[1]})
MERGE (u)-[r:LIKED]->(m) SET r.v = row[2]"""
DELETE = "MATCH (:Viewer {id: $user})-[r:LIKED]->(:Film {id: $item}) DELETE r"
type Pair = tuple[str, str]


class Soak:
    """Each pair of user and item is written at most once, so it has one right value in the end."""

    def __init__(self, data: Tables, client: httpx.Client, source: neo4j.Driver) -> None:
        self.client, self.source, self.chance = client, source, random.Random(1)
        self.wanted: dict[Pair, float | None] = ratings(data)  # None is a confirmed deletion
        self.unsure: set[Pair] = set()  # sent, and not confirmed
        self.loaded, self.items = list(self.wanted), list(data.items)
        self.users = self.chance.sample(sorted({user for user, _ in self.wanted}), 200)
        self.rated: defaultdict[str, set[str]] = defaultdict(set)  # confirmed during the soak
        self.unsynced: dict[Pair, float | None] = {}
        self.counts, self.faults = Counter[str](), list[str]()
        self.restarts = 0  # odd while Neo4j is away
        self.writing = [threading.Lock() for _ in range(3)]

    def post(self, path: str, **fields: Any) -> Any:
        """The answer, or None for a failure, which only the restart excuses."""
        before = self.restarts
        answer = self.client.post(path, json=fields)
        self.counts[f"{path} {answer.status_code}"] += 1
        if answer.status_code == 200:
            return answer.json()
        if not (answer.status_code == 503 and (before % 2 or before != self.restarts)):
            self.faults.append(f"{path}: {answer.text}")
        return None

    def fresh(self, user: str, items: list[str]) -> Iterator[Pair]:
        for pair in ((user, item) for item in items):
            if pair not in self.wanted and pair not in self.unsure:
                self.unsure.add(pair)
                yield pair

    def confirm(self, written: dict[Pair, float | None]) -> None:
        self.wanted.update(written)
        self.unsure.difference_update(written)
        for (user, item), value in written.items():
            if value is not None:
                self.rated[user].add(item)
        self.counts["confirmed writes"] += len(written)

    def read(self) -> None:
        members = self.chance.sample(self.users, 3)
        rated = set().union(*(self.rated[user].copy() for user in members))
        answer = self.post("/v1/recommend", members=members)
        if answer and (stale := rated & {one["item"] for one in answer["items"]}):
            self.faults.append(f"{members} were offered {stale}, which they had rated")

    def rate(self) -> None:
        """The item at the top of someone's list, so that a stale answer would show it."""
        user = self.chance.choice(self.users)
        listed = self.post("/v1/recommend", members=[user], n=1) or {"items": []}
        with self.writing[0]:
            for _, item in self.fresh(user, [one["item"] for one in listed["items"]]):
                if self.post("/v1/rate", user=user, item=item, value=3):
                    self.confirm({(user, item): 3})

    def rate_many(self) -> None:
        with self.writing[1]:
            pairs = [
                *self.fresh(self.chance.choice(self.users), self.chance.sample(self.items, 50))
            ]
            rows = [{"user": user, "item": item, "rating": 2} for user, item in pairs]
            if self.post("/v1/ratings/write", rows=rows):
                self.confirm(dict.fromkeys(pairs, 2))

    def sync(self) -> None:
        """One rating of the source is changed and one deleted, by people who are not asking."""
        with self.writing[2]:
            if self.restarts % 2:
                return
            changed, deleted = (self.take_loaded() for _ in range(2))
            self.source.execute_query(PUT, rows=[[*changed, 0.5]])
            self.source.execute_query(DELETE, user=deleted[0], item=deleted[1])
            self.unsynced |= {changed: 0.5, deleted: None}
            self.unsure.update(self.unsynced)
            if self.post("/v1/sync"):
                self.confirm(self.unsynced)
                self.unsynced = {}

    def take_loaded(self) -> Pair:
        while (pair := self.loaded.pop(self.chance.randrange(len(self.loaded))))[0] in self.users:
            pass
        return pair

    def audit(self) -> None:
        """With writes held off, the service must equal a recommender made anew from the edges."""
        with self.writing[0], self.writing[1], self.writing[2]:
            if self.restarts % 2:
                return
            with Recommender.connect("soak") as stored:
                tables = stored._tables(text=False)
            found, anew = ratings(tables), Recommender.from_tables(tables)
            for pair in (self.wanted.keys() | found.keys()) - self.unsure:
                if found.get(pair) != self.wanted.get(pair):
                    self.faults.append(f"{pair} is {found.get(pair)}, not {self.wanted.get(pair)}")
            for members in (self.chance.sample(self.users, 3) for _ in range(10)):
                answer = self.post("/v1/recommend", members=members)
                if answer and listing(answer) != listing(anew.recommend(members).to_dict()):
                    self.faults.append(f"{members} got another list than the edges give")
                self.counts["lists compared in full"] += bool(answer)

    def restart(self, server: LocalServer) -> None:
        with self.writing[2]:  # the benchmark's own calls to Neo4j are over; the service's go on
            self.restarts += 1
        server.stop()
        server.start(download=False)
        for _ in range(120):
            if self.client.get("/health").status_code == 200:
                break
            time.sleep(0.5)
        self.restarts += 1


def ratings(tables: Tables) -> dict[Pair, float | None]:
    rows = tables.ratings
    columns = rows.user.tolist(), rows.item.tolist(), rows.value.tolist()
    return {(tables.users[u], tables.items[i]): value for u, i, value in zip(*columns, strict=True)}


def listing(answer: dict[str, Any]) -> list[tuple[str, str]]:
    return [(one["item"], f"{one['score']:.6g}") for one in answer["items"]]


def paced(step: Callable[[], object], pause: float, over: threading.Event) -> None:
    while not over.wait(pause):
        step()


@contextmanager
def prepared(data: Tables) -> Iterator[tuple[LocalServer, neo4j.Driver]]:
    server = LocalServer(common.WORK / "soak")
    try:
        at = server.start(download=True)
        os.environ.update(NEO4J_URI=at.uri, NEO4J_USERNAME=at.username, NEO4J_PASSWORD=at.password)
        with neo4j.GraphDatabase.driver(at.uri, auth=(at.username, at.password)) as source:
            for label in ("Viewer", "Film"):
                source.execute_query(f"CREATE CONSTRAINT FOR (n:{label}) REQUIRE n.id IS UNIQUE")
            rows = ([*pair, value] for pair, value in ratings(data).items())
            for some in itertools.batched(rows, 5_000, strict=False):
                source.execute_query(PUT, rows=some)
            with Database() as database:
                database.load_neo4j("soak", RATINGS)
            yield server, source
    finally:
        server.stop()


def main() -> None:
    data, over, megabytes = common.tables("filmtrust"), threading.Event(), list[float]()
    with prepared(data) as (server, source), service("--dataset", "soak") as (port, process):
        headers, url = {"Authorization": f"Bearer {TOKEN}"}, f"http://127.0.0.1:{port}"
        with (
            httpx.Client(base_url=url, headers=headers, timeout=180, trust_env=False) as client,
            ThreadPoolExecutor(10) as pool,
        ):
            soak = Soak(data, client, source)
            steps = [(soak.read, 0.2)] * 3 + [(soak.rate, 0.5), (soak.rate_many, 5)]
            steps += [(soak.sync, SECONDS / 20), (soak.audit, SECONDS / 8)]
            running = [pool.submit(paced, step, pause, over) for step, pause in steps]
            try:
                for tenth in range(10):
                    if tenth == 4:
                        running.append(pool.submit(soak.restart, server))
                    time.sleep(SECONDS / 10)
                    megabytes.append(process.memory_info().rss / 1e6)
            finally:
                over.set()
            for one in running:
                one.result()
            soak.sync()
            soak.audit()
        with Recommender.connect("soak") as stored:
            soak.faults += stored.verify().problems
    header(f"In {SECONDS:g} seconds", "Count")
    for name, count in sorted(soak.counts.items()):
        row(name, count)
    print("The service's memory after each tenth, MB:", *map(round, megabytes))
    print(f"Faults: {len(soak.faults)}.", *soak.faults[:10], sep="\n")
    if soak.faults:
        sys.exit(1)
