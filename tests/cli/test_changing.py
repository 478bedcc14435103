"""The commands that write: what they change, where they say they did, and when they ask."""

import json
from pathlib import Path

import pytest

from grouprec_graph import Database
from tests.store import plain
from tests.store.checks import stored
from tests.store.plain import Plain


@pytest.mark.parametrize("form", ["table", "json", "csv"])
def test_an_app_from_start_to_end(run, database, name, neo4j_address, form):
    def write(line):
        output = run(line, "--format", form)
        if form == "table":
            assert f'"{name}" at {neo4j_address.uri}' in output.out
        else:
            said = output.json if form == "json" else dict(zip(*output.csv, strict=True))
            assert (said["server"], said["dataset"]) == (neo4j_address.uri, name)

    Path("more.csv").write_text("user,item,rating\ncleo,up,1\ncleo,heat,1\n")
    for line in [
        "create --scale 1 5",
        "item add up --title 'Up (2009)' --tag Family",
        "rate ana Up 4.5 --new",
        "rate ben up 3 --new --at 2024-05-31",
        "rate ben jaws 2 --new",
        "seen ana jaws",
        "unseen ana jaws",
        "avoid ana --tag family --item jaws",
        "unavoid ana --tag Family --item jaws",
        "trust ana ben 0.5",
        "trust ben dev --new",
        "trust ben ana",
        "load files --append --ratings more.csv",
        "group create friday ana ben",
        "group add friday cleo",
        "group remove friday ben",
        "group choose friday jaws --guest dev",
        "group create monday ana",
        "group delete monday --yes",
        "unrate ben up",
        "untrust ben ana",
        "forget dev --yes",
        "item remove heat --yes",
        "refresh --scale 0 10",
        "export backup",
        "drop --yes",
        "restore backup",
    ]:
        write(line)
    data = stored(database.open(name))
    assert data == Plain(
        (0, 10),
        {("ana", "up"): 4.5, ("ben", "jaws"): 2, ("cleo", "up"): 1},
        {("ana", "ben"): 0.5},
        data.times,
        titles={"up": "Up (2009)"},
        tags={"up": ("Family",)},
        groups={"friday": {"ana", "cleo"}},
    )
    assert "jaws" in run("group show friday").out


def test_loads_and_their_names(run, database, names):
    name = names()
    Path(f"{name}.csv").write_text("user,item,rating\nana,up,1\nana,up,5\nben,up,2\n")
    first = run(f"load files --ratings {name}.csv")
    assert f'"{name}"' in first.out and "merged: 1" in first.err
    assert "--replace" in run.error(f"load files --ratings {name}.csv")
    assert "not both" in run.error(f"load files --ratings {name}.csv --replace --append")
    Path("trust.txt").write_text("1 2 1\n")
    Path("ratings.txt").write_text("1 1 2\n2 1 4\n")
    run(f"load filmtrust . --dataset {name} --replace --yes")
    review = {"reviewerID": "A1", "asin": "B1", "overall": 3, "reviewText": "fine"}
    Path("reviews.json").write_text(json.dumps(review | {"unixReviewTime": 10**9}))
    run(f"load amazon reviews.json --dataset {name} --append")
    run(f"rate 1 B1 4 --review good --dataset {name}")
    data = stored(database.open(name))
    assert (data.users, data.trust) == ({"1", "2", "A1"}, {("1", "2"): 1})
    assert data.reviews == {("A1", "B1"): "fine", ("1", "B1"): "good"}


@pytest.mark.parametrize(
    "line", ["drop", "forget ana", "item remove up", "group delete friday"], ids=str
)
def test_whatever_destroys_data_asks_first(run, club, line):
    assert "--yes" in run.error(line)
    for answer in ("n\n", "\n", ""):
        assert "Go ahead?" in run(line, typed=answer, status=1).err
    assert stored(club) == plain.club()
    assert club.dataset in run(line, typed="y\n").out
    run.error(line, "--yes")  # it is gone


def test_a_replace_asks_at_a_terminal(run, club, name):
    Path("new.csv").write_text("user,item,rating\nzed,up,1\nzed,heat,2\n")
    run("export backup")
    load, restore = f"load files --ratings new.csv --dataset {name}", "restore backup"
    for line, before, after in ((load, 7, 2), (restore, 2, 7)):
        run(line, "--replace", typed="n\n", status=1)
        assert f"{before} of its {before} ratings" in run.error(line, "--replace")
        assert club.stats().ratings == before
        run(line, "--replace", "--yes", typed="")
        assert club.stats().ratings == after


def test_verify_fails_until_a_refresh(run, club, cypher, name):
    assert "agree" in run("verify").out
    cypher("MATCH (dataset:RecDataset {name: $name}) SET dataset.ratings = 3", name=name)
    assert "`ratings` is 3, not 7" in run("verify", status=1).out
    assert run("verify --format json", status=1).json["count"] == 1
    run("refresh")
    assert run("verify --format json").json["ok"]


def test_following_a_graph(run, database, cypher, name):
    query = "MATCH (v:Vote {app: '" + name + "'}) RETURN v.by AS user, v.of AS item, v.n AS rating"
    votes = "UNWIND range(1, 5) AS n CREATE (:Vote {app: $name, by: n, of: 'up', n: n})"
    cypher(votes, name=name)
    try:
        assert "5 ratings" in run(f"load neo4j --dataset {name} --ratings-query", query).out
        assert "nothing was written" in run("sync").out
    finally:
        cypher("MATCH (v:Vote {app: $name}) DELETE v", name=name)
    assert "--yes" in run.error("sync")
    assert "5 removed" in run("sync --yes").out


def test_which_dataset_is_meant(run, database, names, monkeypatch):
    """The server may hold other tests' datasets, so the list is cut down to this test's."""
    demo, first, second = own = names(), names(), names()
    listed = Database.datasets
    monkeypatch.setattr("grouprec_graph.api.server.DEMO", demo)
    monkeypatch.setattr(Database, "datasets", lambda db: [d for d in listed(db) if d.name in own])
    monkeypatch.delenv("GROUPREC_GRAPH_DATASET")

    def chosen(*more):
        return run("stats --format json", *more).json["dataset"]

    assert "holds no dataset" in run.error("stats")
    database.create(demo, (1, 5))
    assert chosen() == demo
    database.create(first, (1, 5))
    assert chosen() == first
    database.create(second, (1, 5))
    assert all(one in run.error("drop --yes") for one in own)
    monkeypatch.setenv("GROUPREC_GRAPH_DATASET", second)
    assert (chosen(), chosen("--dataset", demo)) == (second, demo)
    assert f'Did you mean "{first}"' in run.error("stats --dataset", f"{first}x")
