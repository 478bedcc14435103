"""Titles as people write them, against a catalog as MovieLens writes it."""

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from grouprec_graph import InputError, NotFoundError, Recommender
from grouprec_graph.core.matching import Entry, Matcher

CATALOG = {
    "1": "Silence of the Lambs, The (1991)",
    "2": "Amelie (Fabuleux destin d'Amélie Poulain, Le) (2001)",
    "3": "Seven (a.k.a. Se7en) (1995)",
    "4": "Psycho (1960)",
    "5": "Psycho (1998)",
    "6": "300 (2007)",
    "7": "Heat (1995)",
    "8": "Heat, The (2013)",
    "9": "Godfather: Part II, The (1974)",
    "10": "Star Wars: Episode V - The Empire Strikes Back (1980)",
    "11": "Monty Python's Life of Brian (1979)",
    "12": "Pride & Prejudice",
    "13": "Frozen (2013)",
    "14": "Paranormal Activity 3 (2011)",
    "15": "Mug (Red)",
    "16": "Emma (1995)",
    "17": "Emma (1997)",
    "18": "Resolution (2012)",
    "19": "Spider-Man (2002)",
    "20": "Avengers: Infinity War - Part I (2018)",
    "21": "Three Colors: Red (Trois couleurs: Rouge) (1994)",
    "22": "C++ Primer",
}
MATCHER = Matcher(Entry(*one) for one in CATALOG.items())


@pytest.mark.parametrize(
    ("title", "ids"),
    [
        ("Silence of the Lambs", ["1"]),
        ("the silence of the lambs (1990)", ["1"]),
        ("Silense of the Lambs (1991)", ["1"]),
        ("Amélie (2001)", ["2"]),
        ("Le fabuleux destin d’Amélie Poulain", ["2"]),
        ("Se7en", ["3"]),
        ("Star Wars: The Empire Strikes Back (1980)", ["10"]),
        ("Star Wars: The Clone Wars (1980)", []),
        ("Avengers: Infinity War (2018)", ["20"]),
        ("Avengers: Infinity War - Part II (2018)", []),
        ("Three Colours: Red (1994)", ["21"]),
        ("Three Colours: White (1994)", []),
        ("c++ primer", ["22"]),
        ("C# Primer", []),
        ("Psycho (1998)", ["5"]),
        ("300 (2006)", ["6"]),
        ("Heat", ["7"]),
        ("The Heat", ["8"]),
        ("The Godfather 2 (1974)", ["9"]),
        ("The Empire Strikes Back (1980)", ["10"]),
        ("Life of Brian (1979)", ["11"]),
        ("Pride and Prejudice (Classics, #4) (1813)", ["12"]),
        ("Spiderman", ["19"]),
        ("Psycho", ["4", "5"]),
        ("Emma (1996)", ["16", "17"]),
        ("Psycho (1962)", []),
        ("The Frozen (2012)", []),
        ("Paranormal Activity 4 (2012)", []),
        ("Revolution (2012)", []),
        ("Mug (Blue)", []),
        ("7", []),
        ("Silense of the Lambs", []),
    ],
)
def test_a_title_finds_its_item_and_no_other(title, ids):
    assert [one.id for one in MATCHER.named(title) or MATCHER.near(title)] == ids


@given(st.text("ab I2é()[],:#&'The", max_size=20), st.sampled_from(["", " (1999)"]))
def test_a_title_finds_itself_or_has_no_name(text, year):
    matcher = Matcher([Entry("x", text + year), Entry("y", "Other")])
    found = [one.id for one in matcher.named(text + year) or matcher.near(text + year)]
    assert found == ["x"] or (not found and not text.startswith("b"))


@pytest.fixture(scope="module")
def films():
    items = pd.DataFrame(CATALOG.items(), columns=["item", "title"])
    return Recommender.from_frames(items[["item"]].assign(user="ana"), items=items)


def test_questions_take_the_same_titles_but_no_slips(films):
    for title, item in (("Silence of the Lambs", "1"), ("psycho 1998", "5"), ("Godfather 2", "9")):
        assert films.item_id(title) == films.search(title).items[0].item == item
    with pytest.raises(InputError, match=r"2 items are called.*1960.*1998"):
        films.item_id("Psycho")
    with pytest.raises(NotFoundError, match='Did you mean "Silence of the Lambs, The'):
        films.item_id("Silense of the Lamds (1991)")
    with pytest.raises(NotFoundError, match=r'Did you mean "300 \(2007\)"'):
        films.item_id("300")
    assert [one.item for one in films.search("Silense of teh Lambs").items] == ["1"]
    assert not films.search("Casablanca").items
