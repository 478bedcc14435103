"""Many ratings in one write."""

import pytest

from grouprec_graph import InputError, LimitError, NotFoundError
from grouprec_graph.core import limits
from tests.store import plain
from tests.store.checks import assert_figures_match_edges, stored

EARLY, LATE = 1_600_000_000_000, 1_700_000_000_000


def rows(*given):
    return [
        dict(zip(["user", "item", "rating", "at", "review"], row, strict=False)) for row in given
    ]


def test_ratings_and_deletions_with_their_own_times(club, cypher, name):
    club.rate("ben", "up", 5, at=LATE)
    club.rate("ben", "heat", 5, at="2099-01-01")
    batch = rows(
        ("ana", "up", 4, LATE, "Sweet"),
        ("ana", "up", 1, EARLY),
        ("ben", "up", None, EARLY),
        ("ben", "heat", 2),
        ("ana", "heat", None),
        ("zed", "new", 3, EARLY),
        ("nobody", "nothing", None),
    )
    change = club.write_ratings(iter(batch), new=True)
    assert "2 new, 1 replaced, 1 removed, 1 unchanged, 2 passed over" in change.message
    data, wanted = stored(club), plain.club().ratings
    del wanted["ana", "heat"]
    wanted |= {("ana", "up"): 4, ("ben", "up"): 5, ("ben", "heat"): 2, ("zed", "new"): 3}
    assert data.ratings == wanted and "nobody" not in data.users and "nothing" not in data.items
    assert (data.times["zed", "new"], data.reviews) == (EARLY, {("ana", "up"): "Sweet"})
    assert_figures_match_edges(cypher, name)
    club.write_ratings(batch, new=True)
    assert stored(club).ratings == wanted


def test_all_or_nothing(club):
    for error, words, bad in [
        (NotFoundError, 'mean "ana"', rows(("anna", "up", 3))),
        (NotFoundError, '"upp"', rows(("ana", "upp", None))),
        (NotFoundError, "by their ids", rows(("ana", "Jaws (1975)", 3))),
        (InputError, "outside the scale", rows(("ana", "jaws", 6))),
        (InputError, "Row 2: A rating", rows(("ana", "jaws", "3"))),
        (InputError, "Row 2: `at=`", rows(("ana", "jaws", 3, "soon"))),
        (InputError, "Row 2: A row has", [{"user": "ana", "item": "jaws", "stars": 3}]),
        (LimitError, "rows for one write", rows(("ana", "up", 3)) * limits.APPEND_ROWS),
    ]:
        with pytest.raises(error, match=words):
            club.write_ratings(rows(("ana", "up", 4)) + bad)
    assert stored(club) == plain.club()
