"""Every other feature, on a small and a large dataset, through the library and the command."""

import itertools
from collections.abc import Callable
from functools import partial

from benchmarks.common import (
    COMMAND,
    WORK,
    database,
    groups,
    header,
    process,
    row,
    seconds,
    stored,
    tables,
    typical,
)
from grouprec_graph import Recommender

DATASETS = ("filmtrust", "ciao")
SIZES = (2, 10, 200)
STRATEGIES = ("average", "average-without-misery", "fair", "borda")
Question = Callable[[Recommender, list[str]], object]


def _questions() -> dict[str, Question]:
    """Both datasets have an item "7" and a user "12"."""
    asked: dict[str, Question] = {
        f"`{name}`": partial(Recommender.recommend, strategy=name) for name in STRATEGIES
    }
    for name in ("ngr", "gritrust"):
        asked[f"`{name}`"] = partial(Recommender.recommend, method=name)
    return asked | {
        "`predict`": lambda rec, group: rec.predict(group, ["7"]),
        "`explain item`": lambda rec, group: rec.explain_item("7", group),
        "`similar`": lambda rec, group: rec.similar("7"),
        "`quiz`": lambda rec, group: rec.quiz(group[0]),
        "`explain neighbor`": lambda rec, group: rec.explain_neighbor("12", group),
    }


def _library() -> None:
    places = list(itertools.product(DATASETS, ("memory", "Neo4j")))
    header("ms for groups of 2 / 10 / 200", *(f"{name}, {route}" for name, route in places))
    recommenders = [
        database().open(stored(name)) if route == "Neo4j" else Recommender.from_tables(tables(name))
        for name, route in places
    ]
    for label, question in _questions().items():
        cells = []
        for (name, _), recommender in zip(places, recommenders, strict=True):
            asked = (groups(tables(name), 3 if size > 10 else 31, size) for size in SIZES)
            times = [typical(partial(question, recommender), some) for some in asked]
            cells.append(" / ".join(f"{ms:,.1f}" if ms < 10 else f"{ms:,.0f}" for ms in times))
        row(label, *cells)


def _writes() -> None:
    header("One write through the library, ms", *DATASETS)
    writes = {
        "`rate`": lambda rec, pair: rec.rate(pair[0], "7", 3),
        "`unrate`": lambda rec, pair: rec.unrate(pair[0], "7"),
        "`trust`": lambda rec, pair: rec.trust(*pair),
        "`untrust`": lambda rec, pair: rec.untrust(*pair),
    }
    users = {name: groups(tables(name), 1, 400)[0] for name in DATASETS}
    pairs = {name: list(zip(some[::2], some[1::2], strict=True)) for name, some in users.items()}
    opened = {name: database().open(stored(name)) for name in DATASETS}
    for label, write in writes.items():
        for name in DATASETS:
            typical(partial(write, opened[name]), pairs[name][:100])  # warms the server
        row(label, *(typical(partial(write, opened[name]), pairs[name][100:]) for name in DATASETS))
    row(
        "`forget`",
        *(
            typical(opened[name].forget, sorted(set(users[name]) - {"12"})[:30])
            for name in DATASETS
        ),
    )


def _commands() -> None:
    header("Whole command on Neo4j, s", *DATASETS)

    def timed(label: str, words: Callable[[str], list[object]]) -> None:
        lines = ([COMMAND, *words(name), "--dataset", stored(name)] for name in DATASETS)
        row(label, *(process(line)[0] for line in lines))

    def some(name: str, size: int) -> list[str]:
        return groups(tables(name), 1, size)[0]

    for size in SIZES:
        timed(
            f"`recommend --strategy fair`, {size}",
            lambda name, size=size: ["recommend", *some(name, size), "--strategy", "fair"],
        )
        timed(
            f"`explain item`, {size}",
            lambda name, size=size: ["explain", "item", "7", *some(name, size)],
        )
    timed("`explain neighbor`, 10", lambda name: ["explain", "neighbor", "12", *some(name, 10)])
    timed("`rate`", lambda name: ["rate", "12", "7", 3])
    timed("`search`", lambda name: ["search", "77"])
    timed("`similar`", lambda name: ["similar", "7"])
    timed("`quiz`", lambda name: ["quiz", "12"])
    timed("`verify`", lambda name: ["verify"])
    timed("`export`", lambda name: ["export", WORK / f"export-{name}"])
    timed("`restore --replace`", lambda name: ["restore", WORK / f"export-{name}", "--replace"])
    timed("`analyze`", lambda name: ["analyze"])
    timed("`evaluate`", lambda name: ["evaluate"])


def _whole() -> None:
    header("Library in memory, s", *DATASETS)
    for label in ("analyze", "evaluate"):
        recommenders = (Recommender.from_tables(tables(name)) for name in DATASETS)
        row(f"`{label}`", *(seconds(getattr(one, label)) for one in recommenders))


def main() -> None:
    for part in (_library, _commands, _writes, _whole):
        part()
        print()
