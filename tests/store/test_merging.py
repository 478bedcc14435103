"""What a load over a dataset keeps, against the same rules in plain loops."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from grouprec_graph import InputError
from grouprec_graph.core.contents import Contents, Forgotten, Live
from grouprec_graph.results import Evening
from grouprec_graph.store import merging
from grouprec_graph.store.renaming import adopted
from tests.store import plain
from tests.store.plain import Plain

pairs = st.tuples(st.sampled_from("abcd"), st.sampled_from("wxyz"))
rows = st.tuples(
    st.integers(1, 2), st.none() | st.integers(0, 2), st.sampled_from([None, "p", "q"])
)
tables = st.dictionaries(pairs, rows, max_size=8)


def as_plain(table):
    values, times, reviews = (
        {pair: row[at] for pair, row in table.items() if row[at] is not None} for at in range(3)
    )
    return Plain(ratings=values, times=times, reviews=reviews)


def contents(data, live=(), **more):
    tables = data.tables()
    flags = np.array([pair in live for pair in sorted(data.ratings)], bool)
    return Contents(replace(tables, ratings=replace(tables.ratings, live=flags)), **more)


@given(tables, tables, st.sets(pairs))
def test_ratings_after_a_replace(old, new, live):
    has_times, has_reviews = (any(row[at] is not None for row in new.values()) for at in (1, 2))
    wanted = {pair: row for pair, row in old.items() if pair in live}
    for pair, (value, at, review) in new.items():
        if pair not in old:
            wanted[pair] = value, at, review
            continue
        was, then, said = old[pair]
        if not has_times and value == was:
            at = then
        if review is None and (pair in live or not has_reviews):
            review = said
        if pair not in live or (None not in (at, then) and at > then):
            wanted[pair] = value, at, review
    before = contents(as_plain(old), live)
    after = merging.replacing(before, as_plain(new).tables())
    assert Plain.of(after.tables) == as_plain(wanted)
    assert (np.diff(after.tables.ratings.pairs) > 0).all()
    again = merging.replacing(after, as_plain(new).tables())
    assert not len(merging.difference(after.tables, again.tables))
    change = merging.difference(before.tables, after.tables)
    assert len(change.added) == len(wanted.keys() - old.keys())
    assert len(change.removed) == len(old.keys() - wanted.keys())


def test_whoever_is_named_by_what_is_kept_stays():
    data = Plain(ratings={(user, f"{user}'s"): 3 for user in "abcdefghij"}, trust={("a", "b"): 1})
    data.groups = {"friday": {"c"}}
    old = Contents(
        replace(data.tables(), seen={"d": ("a's",)}, avoided_items={"d": ("b's",)}),
        history={"friday": [Evening("c's", None, 0, {"e": 1.0})]},
        tokens={"f": "hash"},
        requests={("g", "a"): 1.0},
        invitations={"h": ("friday",)},
        live=Live(users=frozenset("i"), items=frozenset(["d's"])),
    )
    new = merging.replacing(old, Plain(ratings={("d", "a's"): 2}).tables()).tables
    assert (new.users, new.items) == (list("abcdefghi"), ["a's", "b's", "c's", "d's"])
    assert new.seen == {}  # it is rated now


def test_a_load_that_supplies_trust_or_items_speaks_for_them():
    data = plain.club()
    data.trust["ben", "ana"] = 0.5
    old = Contents(data.tables(), live=Live(trust=frozenset([("ben", "ana")])))
    new = Plain(ratings=data.ratings, trust={("cleo", "ana"): 1}, titles={"up": "Up (2009)"})
    after = Plain.of(merging.replacing(old, new.tables()).tables)
    assert after.trust == {("cleo", "ana"): 1, ("ben", "ana"): 0.5}
    assert (after.titles, after.tags) == ({"up": "Up (2009)"}, data.tags)


def test_a_live_rating_outside_the_new_scale():
    old = contents(plain.club(), live={("ana", "alien")})
    with pytest.raises(InputError, match=r"scale=\(0.5, 5\)"):
        merging.replacing(old, Plain((0.5, 4), {("zed", "up"): 4}).tables())


def test_a_restore_undoes_no_forget_and_no_revocation():
    export = contents(plain.club(), tokens={"ana": "old", "cleo": "old"}, dictionary=b"words")
    now = plain.club()
    now.forget("ben")
    present = contents(now, tokens={"cleo": "new"}, forgotten=Forgotten().adding("ben"))
    after = merging.restoring(present, export)
    assert Plain.of(after.tables) == now
    assert (after.tokens, after.dictionary) == ({"cleo": "new"}, None)
    assert after.forgotten.among(["ana", "ben"]) == {"ben"}


@pytest.mark.parametrize(
    ("title", "link", "item"),
    [("Swan Song (2021)", "imdb:2", "Swan Song (2021)"), ("Schwanengesang (2022)", "imdb:1", "11")],
)
def test_an_outside_id_decides_which_film_a_later_catalog_has(title, link, item):
    own = "Swan Song (2021)"
    was = replace(Plain(ratings={("ana", own): 4}).tables(), links={own: ("imdb:1",)})
    later = replace(Plain(titles={"11": title}).tables(), links={"11": (link,)})
    assert adopted(Contents(was, live=Live(items=frozenset([own]))), later).tables.items == [item]
