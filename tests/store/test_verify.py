"""The edges are the truth: `verify` compares the figures with them, and `refresh` follows them."""

import pytest

from grouprec_graph import ConflictError, InputError
from tests.store import plain
from tests.store.checks import assert_figures_match_edges, assert_same, stored

RATED = "MATCH (ana)-[rated:RATED]->(heat)"


@pytest.mark.parametrize(
    ("edit", "named"),
    [
        (f"{RATED} SET rated.value = 5", 'Item "heat" is out of date in `total`, `approval`'),
        (f"{RATED} SET rated.at = 1700000000000", 'User "ana" is out of date in `times`'),
        (f"{RATED} DELETE rated", "`ratings` is 7, not 6"),
        ("CREATE (ana)-[:RATED {value: 4.0}]->(up)", "`ratings` is 7, not 8"),
        ("CREATE (ben)-[:TRUSTS {weight: 0.5}]->(ana)", "`trust` is 1, not 2"),
        ("SET heat.title = 'Heat (1995)'", "`folded`"),
        (
            "CREATE (:RecUser {generation: dataset.generation, id: 'zed'})-[:RATED {value: 4.0}]->"
            "(:RecItem {generation: dataset.generation, id: 'new'})",
            'Item "new" is out of date in `key`',
        ),
    ],
)
def test_a_sound_edit(database, club, name, on_nodes, cypher, edit, named):
    replica = database.open(name, in_memory=True)
    on_nodes(edit)
    found = club.verify()
    assert not found.ok and named in " ".join(found.problems)
    club.refresh()
    assert club.verify().problems == []
    assert_figures_match_edges(cypher, name)
    assert_same(replica.recommend(["ben"]), stored(club).in_memory().recommend(["ben"]))


@pytest.mark.parametrize(
    ("edge", "named"),
    [
        ("-[:RATED {value: 9.0}]->(up)", "`value` on the scale, 1 to 5"),
        ("-[:RATED {stars: 4.0}]->(up)", "`value`"),
        ("-[:RATED {value: '4'}]->(up)", "`value`"),
        ("-[:RATED {value: 4.0, at: datetime()}]->(up)", "`at`"),
        ("-[:RATED {value: 4.0, review: 7}]->(up)", "`review`"),
        ("-[:RATED {value: 2.0}]->(heat)", "twice"),
        ("-[:TRUSTS {weight: 7}]->(ben)", "`weight`"),
        ("-[:TRUSTS {weight: 1}]->(ana)", "two different"),
    ],
)
def test_an_unsound_edge(database, club, name, on_nodes, tmp_path, edge, named):
    on_nodes(f"CREATE (ana){edge}")
    assert named in club.verify().problems[0]
    for refused in (club.refresh, lambda: club.export(tmp_path)):
        with pytest.raises(ConflictError, match=f'edge from "ana" to .*{named}'):
            refused()
    database.load(plain.club().tables(), name, replace=True)
    assert club.verify().ok and stored(club) == plain.club()


def test_a_wider_scale_makes_an_edge_sound(club, on_nodes):
    on_nodes("CREATE (ana)-[:RATED {value: 9.0}]->(up)")
    club.refresh(scale=(1, 10))
    assert stored(club).ratings["ana", "up"] == 9 and club.verify().ok


def test_a_write_makes_no_second_edge(club, on_nodes):
    on_nodes("CREATE (ana)-[:RATED {value: 9.0}]->(up)")
    club.rate("ana", "up", 2)
    assert club.verify().ok


@pytest.mark.parametrize(
    "edit",
    [
        "SET ben.id = ' ben'",
        "CREATE (friday)-[:CHOSE {evening: 1, at: datetime()}]->(up)",
        "CREATE (friday)-[:CHOSE]->(up), (ana)-[:ATTENDED {evening: 4}]->(friday)",
    ],
)
def test_no_export_is_made_that_would_not_restore(club, on_nodes, tmp_path, edit):
    on_nodes(edit)
    with pytest.raises(InputError, match="Other Cypher"):
        club.export(tmp_path)
    assert not list(tmp_path.iterdir())
