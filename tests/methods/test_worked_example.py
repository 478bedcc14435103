import json
from pathlib import Path

import pytest

from grouprec_graph import Recommender
from grouprec_graph.methods.shared.virtual_user import virtual_user

FOLDER = Path(__file__).parent.parent / "worked_example"
EXPECTED = json.loads((FOLDER / "expected.json").read_text())
GROUP, K = EXPECTED["group"], EXPECTED["neighbors"]


@pytest.fixture(scope="module", params=["memory", "neo4j"])
def rec(request):
    files = FOLDER / "ratings.csv", FOLDER / "trust.csv"
    if request.param == "memory":
        yield Recommender.from_files(*files)
        return
    from grouprec_graph import Database
    from grouprec_graph.readers import read_files

    at = request.getfixturevalue("neo4j_address")
    with Database(at.uri, at.username, at.password, at.database) as database:
        database.load(read_files(*files), "worked-example", replace=True)
        yield database.open("worked-example")
        database.drop("worked-example")


def near(expected):
    return pytest.approx(expected, abs=1e-6)


def rating(rec, item, group=GROUP, **options):
    return rec.predict(group, [item], neighbors=K, **options).items[0].rating


def test_virtual_user(rec):
    def ask(graph):
        merged = virtual_user(graph.neighborhood(GROUP, 0).members, graph.summary.scale, None)
        return dict(zip(graph.items(merged.item).id, merged.value, strict=True)), merged.correlation

    values, correlation = rec._read(ask)
    assert values == near(EXPECTED["virtual_user"])
    assert dict(zip(GROUP, correlation, strict=True)) == EXPECTED["correlation"]


@pytest.mark.parametrize("name", ["pearson", "copc_hg"])
def test_similarities(rec, name):
    for other in "vwxyz":
        why = rec.explain_neighbor(other, GROUP, method="ngr", similarity=name.replace("_", "-"))
        found = {link.member: link.similarity for link in why.links}
        assert found == near({member: EXPECTED[name][member][other] for member in GROUP})


@pytest.mark.parametrize(("item", "expected"), EXPECTED["items"].items())
def test_ngr(rec, item, expected):
    assert rating(rec, item, method="ngr") == near(expected["ngr"])
    assert rating(rec, item, method="dpgr") == near(expected["dpgr"])
    by_similarity = sorted(expected["group_similarity"].items(), key=lambda pair: -pair[1])
    for rank, (other, similarity) in enumerate(by_similarity, 1):
        why = rec.explain_neighbor(other, GROUP, item=item, method="ngr", neighbors=K)
        assert (why.similarity, why.rank, why.chosen) == (near(similarity), rank, rank <= K)


@pytest.mark.parametrize(("item", "expected"), EXPECTED["items"].items())
def test_gritrust(rec, item, expected):
    for rule, value in expected["gritrust"].items():
        why = rec.explain_item(item, GROUP, method="gritrust", neighbors=K, balance=rule)
        assert why.rating == near(value) == rating(rec, item, method="gritrust", balance=rule)
        assert why.balance == near(expected["lambda"][rule])
        assert why.disagreement == near(expected["disagreement"])
        assert why.trusted_rating == near(expected["oar"])
        assert {view.user: view.rating for view in why.views} == near(expected["members"])
    for strategy in ("most-pleasure", "least-misery"):
        value = expected[f"gritrust_{strategy.replace('-', '_')}_lvtp_mid"]
        assert rating(rec, item, method="gritrust", strategy=strategy) == near(value)


def test_newcomer_alone(rec):
    for item, expected in EXPECTED["gritrust_for_newcomer_n_alone"].items():
        assert rating(rec, item, ["n"], method="gritrust") == near(expected)
