"""Vetoes, seen marks, years, novelty, paging, series and related items."""

from dataclasses import replace

import numpy as np
import pytest

from grouprec_graph import InputError, Recommender
from grouprec_graph.core.registry import METHODS
from grouprec_graph.core.series import part_of
from tests.methods.blend.worlds import world
from tests.methods.data import build, camps, listed

WORLD = world(200, 600, each=15)
GROUP = WORLD.users[5:8]


@pytest.fixture(scope="module")
def rec():
    return WORLD.recommender()


def marked(**marks):
    return Recommender.from_tables(replace(WORLD.tables(), **marks))


@pytest.mark.parametrize("method", [name for name, one in METHODS.items() if not one.needs_text])
def test_a_veto_holds_wherever_its_member_is_present(rec, method):
    [first] = listed(rec.recommend(GROUP, n=1, method=method, without_tags=["Horror"]))
    vetoing = marked(avoided_tags={GROUP[0]: ("horror",)}, avoided_items={GROUP[1]: (first,)})
    items = vetoing.recommend(GROUP, n=30, method=method).items
    assert len(items) == 30 and not any("Horror" in one.tags or one.item == first for one in items)
    assert vetoing.recommend(GROUP[2:], method=method) == rec.recommend(GROUP[2:], method=method)
    assert not vetoing.recommend(GROUP, only=[first], method=method).items


def test_an_explanation_names_the_veto(rec):
    horror = listed(rec.recommend(GROUP, tags=["Horror"]))[0]
    vetoing = marked(avoided_tags={GROUP[0]: ("horror",)}, avoided_items={GROUP[1]: (horror,)})
    why = vetoing.explain_item(horror, GROUP)
    assert why.status == "vetoed"
    assert f'{GROUP[0]} avoids "Horror" and {GROUP[1]} avoids it' in why.verdict


def test_what_was_seen_is_not_listed_unless_allowed(rec):
    first, *rest = listed(rec.recommend(GROUP))
    seen = marked(seen={GROUP[0]: (first,)})
    assert listed(seen.recommend(GROUP, n=9)) == rest
    assert f"{GROUP[0]} has seen it" in seen.explain_item(first, GROUP).verdict
    assert first in listed(seen.recommend(GROUP, n=30, allow_seen=1))


@pytest.mark.parametrize(
    ("year", "first", "last"),
    [("1980:1999", 1980, 1999), (":1959", 0, 1959), ((2005, None), 2005, 9999)],
)
def test_years(rec, year, first, last):
    items = rec.recommend(GROUP, year=year).items
    assert len(items) == 10 and all(first <= one.year <= last for one in items)


def test_a_year_comes_from_the_title_where_no_column_gives_one():
    titles = [("x", "2001: A Space Odyssey (1968)", ""), ("y", "Blade Runner 2049", "")]
    rec = build({"a": {"z": 5}, "b": {"x": 5, "y": 5, "z": 5}}, items=titles)
    assert [(one.item, one.year) for one in rec.recommend(["a"], year="1900:").items] == [
        ("x", 1968)
    ]
    assert "`year=`" in rec.explain_item("y", ["a"], year=1968).verdict


@pytest.mark.parametrize(
    "options",
    [
        {"year": "1999:1980"},
        {"year": "80s"},
        {"novelty": 2},
        {"offset": -1},
        {"weights": {GROUP[0]: 10**400}},
    ],
)
def test_wrong_controls_are_errors(rec, options):
    with pytest.raises(InputError):
        rec.recommend(GROUP, **options)


def test_novelty_trades_fame_for_discovery(rec):
    raters = dict(zip(WORLD.items, np.isfinite(WORLD.ratings).sum(axis=0), strict=True))
    fame = [
        np.mean([raters[item] for item in listed(rec.recommend(GROUP, novelty=novelty))])
        for novelty in (0, 0.5, 1)
    ]
    assert fame[0] > fame[1] > fame[2]


@pytest.mark.parametrize(
    "options",
    [{}, {"strategy": "fair"}, {"strategy": "average-without-misery", "misery": 3.6}]
    + [{"method": name} for name in ("ngr", "gritrust", "popular")]
    + [{"shortlist": 12}, {"tags": ["Drama"]}],
    ids=str,
)
def test_a_longer_list_begins_with_the_shorter_and_offsets_page_through_it(rec, options):
    whole = rec.recommend(GROUP, n=150, **options).items
    assert len({one.item for one in whole}) == len(whole) > 30
    for offset, n in ((0, 3), (0, 10), (0, 60), (20, 10), (95, 20), (140, 10)):
        assert rec.recommend(GROUP, n, offset=offset, **options).items == whole[offset : offset + n]


def test_a_batch_without_reasons_differs_in_nothing_else(rec):
    [bare] = rec.recommend_groups({"us": GROUP}, reasons=False)
    assert bare.items == [
        replace(one, reason="", personal={}) for one in rec.recommend(GROUP).items
    ]


def test_an_excluded_item_that_is_gone_is_noted(rec):
    first, *rest = listed(rec.recommend(GROUP))
    answer = rec.recommend(GROUP, n=9, exclude=["removed-long-ago", first])
    assert listed(answer) == rest and "removed-long-ago" in answer.notes[-1]


def test_nobody_is_served_by_what_they_would_dislike():
    ratings = camps(dislikes=10)
    others = [f"b-film{at}" for at in range(40) if f"b-film{at}" not in ratings["a0"]]
    shares = build(ratings).recommend(["a0", "b0"], only=others).shares
    assert shares[0].served == 0 and shares[1].served > 0.95


@pytest.mark.parametrize(
    ("title", "series", "number"),
    [
        ("Toy Story 3 (2010)", "toy story", 3),
        ("Terminator 2: Judgment Day (1991)", "terminator", 2),
        ("Terminator, The (1984)", "terminator", None),
        ("Kill Bill: Vol. 2 (2004)", "kill bill", 2),
        ("Star Wars: Episode V - The Empire Strikes Back (1980)", "star wars", 5),
        ("Evil Dead II (Dead by Dawn) (1987)", "evil dead", 2),
        ("Dune: Part Two", "dune", 2),
        ("Harry Potter and the Goblet of Fire (2005)", "harry potter", None),
        ("Catching Fire (The Hunger Games, #2)", "hunger games", 2),
        ("Blade Runner 2049 (2017)", "blade runner 2049", None),
    ],
)
def test_what_a_title_shows(title, series, number):
    assert part_of(title)[:2] == (series, number)


def saga(seen=()):
    """The later parts are the better liked, and all beat the other films."""
    parts = {f"saga{at}": f"Saga {at} (199{at})" for at in (2, 3)} | {"saga1": "Saga, The (1991)"}
    films = [f"film{at:02}" for at in range(30)]
    ratings = {"me": {"known": 5} | dict.fromkeys(seen, 5)}
    for at in range(40):
        liked = [
            "known",
            "saga3",
            *["saga2"] * (at < 35),
            *["saga1"] * (at < 30),
            *films[at % 3 :: 3],
        ]
        ratings[f"u{at}"] = dict.fromkeys(liked, 5)
    return build(ratings, items=[(item, title, "") for item, title in parts.items()])


def test_a_series_starts_with_its_first_part_and_takes_one_place_in_ten():
    items = listed(saga().recommend(["me"], n=40))
    assert [items.index(f"saga{at}") for at in (1, 3, 2)] == [0, 10, 20]
    assert "Saga, The (1991), of the same series" in saga().explain_item("saga3", ["me"]).verdict
    assert listed(saga(seen=["saga1"]).recommend(["me"]))[0] == "saga3"
    assert listed(saga().recommend(["me"], only=["saga3", "saga1"])) == ["saga1", "saga3"]


def test_numbered_titles_are_no_series():
    ratings = camps()
    titles = [(f"a-film{at}", f"Film {at}", "") for at in range(40)]
    assert listed(build(ratings, items=titles).recommend(["a0"])) == listed(
        build(ratings).recommend(["a0"])
    )


def test_related_items_share_fans_or_tags():
    tags = [(f"{camp}-film{at}", "", camp.upper()) for camp in "ab" for at in range(40)]
    rec = build(camps(each=80), items=[*tags, ("unrated", "Unrated", "A")])
    items = rec.similar("a-film0").items
    assert [one.rank for one in items] == list(range(1, 11))
    assert all(one.item.startswith("a-") and one.item != "a-film0" for one in items)
    assert items[0].reason.startswith("Also A; ") and "its fans" in items[0].reason
    assert {one.reason for one in rec.similar("unrated").items} == {"Also A."}


def test_two_fans_in_common_relate_nothing():
    fans = {f"u{at}": {"x": 5, "y": 5} for at in range(3)}
    assert listed(build(fans).similar("x")) == ["y"]
    assert listed(build(fans | {"u2": {"x": 5}}).similar("x")) == []
