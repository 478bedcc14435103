import json
import os
import subprocess
import sys
from dataclasses import asdict, astuple

import pytest
from hypothesis import given, settings

from grouprec_graph.analytics import analyze
from grouprec_graph.analytics.network import Network
from grouprec_graph.core.errors import InputError, NotFoundError
from tests.analytics.networks import any_ratings, any_trust, clique, tables_of


def test_the_shape_of_a_planted_network():
    trust = clique("abc") | {("c", "d"): 1, ("e", "f"): 0.5, ("f", "e"): 0, ("g", "a"): 0}
    assert analyze(tables_of({("h", "x"): 1}, trust)).network == Network(
        users=8,
        linked_users=6,
        links=8,
        reciprocity=0.75,
        components=2,
        largest_component=4,
        largest_strong_component=3,
    )


def test_the_most_trusted_are_ranked_by_weight_and_then_id():
    trust = {("a", "x"): 0.25, ("b", "x"): 0.25, ("c", "z"): 1, ("z", "y"): 1}
    tables = tables_of({("x", "film"): 1}, trust)
    people = analyze(tables).most_trusted
    assert [(p.user, p.trusted_by, p.total_trust, p.ratings) for p in people] == [
        ("y", 1, 1, 0),
        ("z", 1, 1, 0),
        ("x", 2, 0.5, 1),
    ]
    assert people[0].pagerank > people[1].pagerank
    assert analyze(tables, top=1).most_trusted == people[:1]


def test_who_trust_can_help():
    counts = {"light": 1, "five": 5, "six": 6, "twenty": 20, "heavy": 21}
    ratings = {(user, f"i{n}"): 3 for user, count in counts.items() for n in range(count)}
    trust = {
        ("fan", "heavy"): 1,
        ("light", "six"): 1,
        ("five", "idol"): 1,
        ("lost", "idol"): 1,
        ("twenty", "heavy"): 0,
    }
    assert [astuple(row) for row in analyze(tables_of(ratings, trust)).audiences] == [
        ("newcomers", 0, 0, 3, 1, 1, 1, 21),
        ("light raters", 1, 5, 2, 1, 0, 1, 5),
        ("regular raters", 6, 20, 2, 0, 1, 1, None),
        ("heavy raters", 21, None, 1, 0, 0, 1, None),
    ]


def test_planted_communities_and_their_cores():
    trust = clique("vwxyz") | {("m", "v"): 1, ("n", "w"): 1} | clique("abc") | {("a", "z"): 1}
    result = analyze(tables_of({}, trust))
    assert [astuple(community) for community in result.communities] == [
        (1, 7, 22 / 23, list("vwxyz"), list("mnvwxyz")),
        (2, 3, 6 / 7, list("abc"), list("abc")),
    ]
    assert result.modularity == pytest.approx(28 / 29 - (45 / 58) ** 2 - (13 / 58) ** 2)
    assert result.sections()[-1].rows[1] == [2, 3, 85.7, "a, b, c"]
    cut = analyze(tables_of({}, trust), top=1)
    assert (cut.community_count, cut.communities) == (2, result.communities[:1])


def test_tiny_weights_give_the_same_communities():
    trust = clique("abc") | clique("xyz") | {("a", "z"): 1}
    tiny = analyze(tables_of({}, dict.fromkeys(trust, 1e-200)))
    assert tiny.communities == analyze(tables_of({}, trust)).communities


@pytest.mark.parametrize("trust", [{}, {("a", "b"): 0}])
def test_no_trust_is_said_plainly(trust):
    result = analyze(tables_of({("a", "x"): 1, ("b", "y"): 2}, trust))
    (section,) = result.sections()
    assert "Nobody in this dataset trusts anybody" in section.note
    assert [(row.size, row.estimate, row.by_group) for row in result.utilization] == [(2, 0, 0)]
    assert (result.network.reciprocity, result.modularity, result.communities) == (None, None, [])
    assert "members" in result.to_frame("communities").columns


@pytest.mark.filterwarnings("error::RuntimeWarning")
@settings(deadline=None, max_examples=30)
@given(any_ratings, any_trust)
def test_any_result_is_consistent_and_fit_for_json(ratings, trust):
    result = analyze(tables_of(ratings, trust))
    assert json.loads(json.dumps(asdict(result), allow_nan=False)) == asdict(result)
    linked = {user for pair, weight in trust.items() if weight for user in pair}
    assert sorted(user for c in result.communities for user in c.members) == sorted(linked)
    assert all(set(c.suggested_group) <= set(c.members) for c in result.communities)
    assert sum(row.users for row in result.audiences) == result.network.users
    for row in result.audiences:
        assert row.trust_a_rater + row.only_trusted_by_a_rater + row.no_link_to_a_rater == row.users
    for section in result.sections():
        assert all(len(row) == len(section.columns) for row in section.rows)


def test_the_seed_alone_decides_the_result():
    code = (
        "import sys; from grouprec_graph.analytics import analyze;"
        "from tests.analytics.networks import tables_of;"
        "ring = {(str(n), str((n + 1) % 40)): 1 for n in range(40)};"
        "tables = tables_of({(str(n), str(n % 7)): 1 for n in range(60)}, ring);"
        "result = analyze(tables, seed=int(sys.argv[1]));"
        "print(result.utilization, result.communities, sep='|')"
    )

    def run(seed, hash_seed):
        env = os.environ | {"PYTHONHASHSEED": hash_seed}
        return subprocess.check_output([sys.executable, "-c", code, seed], env=env).split(b"|")

    first = run("0", "1")
    assert run("0", "2") == first
    assert all(a != b for a, b in zip(run("1", "1"), first, strict=True))


def test_frames_and_bad_options():
    tables = tables_of({(user, "x"): 1 for user in "abc"}, clique("ab"))
    result = analyze(tables)
    assert result.to_frame()["size"].tolist() == [2, 3]
    assert result.to_frame("network")["links"].tolist() == [2]
    assert result.to_frame("most_trusted")["user"].tolist() == ["a", "b"]
    with pytest.raises(NotFoundError, match='Did you mean "communities"'):
        result.to_frame("community")
    with pytest.raises(InputError, match="seed"):
        analyze(tables, seed=-1)
    with pytest.raises(InputError, match="top"):
        analyze(tables, top=0)
