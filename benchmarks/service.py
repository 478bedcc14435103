"""The HTTP service on loopback, with Amazon Beauty and 16 clients, beside plain loops."""

import asyncio
import itertools
import json
import os
import random
import re
import secrets
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.client import HTTPConnection
from statistics import median
from typing import Any
from urllib.parse import urlsplit

import numpy as np
import psutil

from benchmarks import common
from benchmarks.common import COMMAND, header, row
from grouprec_graph import Recommender

CLIENTS, GROUPS = 16, 20_000
ROUNDS, SECONDS, GRACE_SECONDS = 7, 3, 60  # the routes take turns, after one round to warm up
TOKEN = secrets.token_hex(16)
Groups = list[list[str]]
Rating = tuple[str, str, int]  # user, item, value


@dataclass
class Run:
    reads: list[float] = field(default_factory=list)  # seconds each
    writes: list[float] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    written: list[Rating] = field(default_factory=list)
    seconds: float = 0.0


def _show(name: str, runs: list[Run], kind: str = "reads") -> float:
    """Returns the median rate."""
    rate = median(len(getattr(run, kind)) / run.seconds for run in runs)
    p50, p99 = np.percentile([one for run in runs for one in getattr(run, kind)], [50, 99]) * 1000
    row(name, rate, float(p50), float(p99))
    return rate


def plain_loop(recommender: Recommender, groups: Groups, seconds: float) -> Run:
    run, turns, start = Run(), itertools.cycle(groups), time.perf_counter()
    while (before := time.perf_counter()) < start + seconds:
        recommender.recommend(next(turns))
        run.reads.append(time.perf_counter() - before)
    run.seconds = before - start
    return run


@contextmanager
def service(*source: object) -> Iterator[tuple[int, psutil.Process]]:
    command = [COMMAND, "serve", *map(str, source), "--port", "0"]
    environment = os.environ | {"GROUPREC_GRAPH_TOKEN": TOKEN}
    log = common.WORK / "service.log"
    with (
        log.open("w") as stderr,
        subprocess.Popen(
            command, env=environment, stdout=subprocess.PIPE, stderr=stderr, text=True
        ) as process,
    ):
        try:
            assert process.stdout
            if not (port := urlsplit(process.stdout.readline().strip()).port):
                sys.exit(f"The service did not start. {log.read_text()}")
            yield port, psutil.Process(process.pid)
        finally:
            process.terminate()


def post(path: str, body: dict[str, Any]) -> bytes:
    text = json.dumps(body)
    return (
        f"POST {path} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {TOKEN}\r\n"
        f"Content-Type: application/json\r\nContent-Length: {len(text)}\r\n\r\n{text}"
    ).encode()


async def load(
    port: int, groups: Groups, seconds: float, ratings: Iterator[Rating] | None = None
) -> Run:
    """Clients on bare sockets, each with one request in flight. With `ratings`, a tenth write."""
    questions = itertools.cycle([post("/v1/recommend", {"members": one}) for one in groups])
    run, turns, start = Run(), itertools.count(), time.perf_counter()

    async def client() -> None:
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        while (before := time.perf_counter()) < start + seconds:
            rating = next(ratings) if ratings and next(turns) % 10 == 9 else None
            if rating:
                fields = dict(zip(("user", "item", "value"), rating, strict=True))
                writer.write(post("/v1/rate", fields))
            else:
                writer.write(next(questions))
            head = await reader.readuntil(b"\r\n\r\n")
            body = await reader.readexactly(int(re.findall(rb"content-length: (\d+)", head)[0]))
            if not head.startswith(b"HTTP/1.1 200"):
                run.errors.append(body.decode())
                continue
            (run.writes if rating else run.reads).append(time.perf_counter() - before)
            if rating:
                run.written.append(rating)
        writer.close()

    clients = asyncio.gather(*(client() for _ in range(CLIENTS)))
    await asyncio.wait_for(clients, seconds + GRACE_SECONDS)
    run.seconds = time.perf_counter() - start
    return run


def new_ratings(groups: Groups, items: list[str]) -> Iterator[Rating]:
    """By people who also ask. No pair comes twice, so each has one right value in the end."""
    chance, given = random.Random(1), set()
    while True:
        if (pair := (chance.choice(chance.choice(groups)), chance.choice(items))) not in given:
            given.add(pair)
            yield *pair, chance.randint(1, 5)


def lost_writes(written: list[Rating], port: int, dataset: str) -> int:
    """Confirmed ratings that the running service, or a fresh copy from Neo4j, does not have."""
    connection, lost = HTTPConnection("127.0.0.1", port, timeout=GRACE_SECONDS), 0
    with Recommender.connect(dataset, in_memory=True) as connected:
        fresh = connected.caught_up()
        for user, item, value in written:
            body = json.dumps({"item": item, "members": [user]})
            connection.request(
                "POST", "/v1/explain/item", body, {"Authorization": f"Bearer {TOKEN}"}
            )
            answers = (
                json.load(connection.getresponse()),
                fresh.explain_item(item, [user]).to_dict(),
            )
            views = [answer["views"][0] for answer in answers]
            lost += not all(view["seen"] and view["rating"] == value for view in views)
    connection.close()
    return lost


def main() -> None:
    """It fails after any error or lost write."""
    data, dataset, [file] = common.tables("beauty"), common.stored("beauty"), common.paths("beauty")
    groups, items = common.groups(data, GROUPS), list(data.items)
    ratings, in_files = new_ratings(groups, items), Recommender.from_files(file)
    copy = common.database().open(dataset, in_memory=True)
    with service("--dataset", dataset) as (port, process):
        rounds = [
            (
                plain_loop(in_files, groups, SECONDS),
                plain_loop(copy, groups, SECONDS),
                asyncio.run(load(port, groups, SECONDS)),
                asyncio.run(load(port, groups, SECONDS, ratings)),
            )
            for _ in range(ROUNDS + 1)
        ]
        megabytes, runs = process.memory_info().rss / 1e6, [*itertools.chain(*rounds)]
        written = [rating for run in runs for rating in run.written]
        lost = lost_writes(written, port, dataset)
    plain, copied, reading, mixed = map(list, zip(*rounds[1:], strict=True))
    header("Beauty", "A second", "p50, ms", "p99, ms")
    loop = _show("Plain loop, `from_files`", plain)
    _show("Plain loop, `connect(in_memory=True)`", copied)
    alone = _show("Service, read-only", reading)
    beside = _show("Service, one write in ten: its reads", mixed)
    _show("The same: its writes", mixed, "writes")
    print(f"Service / loop: {alone / loop:.2f}. With writes / without: {beside / alone:.2f}.")
    print(f"The service holds {megabytes:.0f} MB.")
    errors = [error for run in runs for error in run.errors]
    print(f"Errors: {len(errors)}. Lost writes: {lost} of {len(written):,}.", *errors[:3])
    if errors or lost:
        sys.exit(1)
