import re

import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from grouprec_graph.analytics import analyze, write_graphml
from grouprec_graph.analytics.graphml import node_id
from grouprec_graph.core.errors import InputError
from tests.analytics.networks import tables_of


def written(tables, folder, **options):
    write_graphml(tables, folder / "trust.graphml", **options)
    return nx.read_graphml(folder / "trust.graphml")


def test_users_and_trust_come_back(tmp_path):
    ratings = {("a", "x"): 1, ("a", "y"): 4, ("c", "x"): 0}
    graph = written(tables_of(ratings, {("a", "b"): 0.5, ("c", "a"): 0}), tmp_path)
    assert dict(graph.nodes(data=True)) == {
        "a": {"ratings": 2, "mean": 2.5, "community": 1},
        "b": {"ratings": 0, "community": 1},
        "c": {"ratings": 1, "mean": 0},
    }
    assert list(graph.edges(data="weight")) == [("a", "b", 0.5), ("c", "a", 0)]


def test_no_trust_gives_users_alone(tmp_path):
    graph = written(tables_of({("a", "x"): 1}, {}), tmp_path)
    assert (list(graph.nodes), list(graph.edges)) == (["a"], [])


@pytest.mark.parametrize("seed", [0, 1])
def test_communities_are_numbered_as_in_the_analysis(tmp_path, seed):
    ring = tables_of({}, {(str(n), str((n + 1) % 40)): 1 for n in range(40)})
    expected = {
        u: c.number for c in analyze(ring, seed=seed, top=40).communities for u in c.members
    }
    assert dict(written(ring, tmp_path, seed=seed).nodes(data="community")) == expected


def test_awkward_ids_stay_valid_and_apart(tmp_path):
    plain = ["a", "a ", "007", "7", "Zoë", "<&\"'>", "corp\\ana", "🙂"]
    awkward = ["a\x00", "a\x01", "a\\u0001", "a\t", "a\n", "a\r", "a\ud800", "a\uffff"]
    graph = written(tables_of({}, {(user, "hub"): 1 for user in plain + awkward}), tmp_path)
    assert graph.in_degree("hub") == len(plain + awkward)
    assert set(plain) < set(graph)


@given(st.lists(st.sampled_from(["\\", "u", "00", "01", "5c", "\x01", "u0001"])).map("".join))
def test_escapes_can_be_undone(user):
    assert re.sub(r"\\u([0-9a-f]{4})", lambda m: chr(int(m[1], 16)), node_id(user)) == user


def test_a_path_that_cannot_be_written_is_an_input_error(tmp_path):
    with pytest.raises(InputError, match="Cannot write"):
        written(tables_of({("a", "x"): 1}, {}), tmp_path / "absent")
