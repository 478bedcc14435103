import json

import pytest

from grouprec_graph.core.errors import InputError
from grouprec_graph.core.scale import Scale
from grouprec_graph.readers import amazon_name, read_amazon
from tests.readers.views import ratings

USER, ITEM = "A2IBPI20UZIR0U", "B000GFDAUG"
OLD = {
    **{"reviewerID": USER, "asin": ITEM, "overall": 4.0, "unixReviewTime": 1_400_000_000},
    **{"summary": "Rock &amp; roll", "reviewText": "A 12&#34; record"},
}
NEW = {
    **{"user_id": USER, "asin": "B0OTHER000", "parent_asin": ITEM, "rating": 4.0},
    **{"timestamp": 1_400_000_000_000, "title": "Rock & roll", "text": 'A 12" record'},
}


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(OLD),
        json.dumps(NEW),
        f"{USER},{ITEM},4.0,1400000000",
        f"{ITEM},{USER},4.0,1400000000",
        f"user_id,parent_asin,rating,timestamp\n{USER},{ITEM},4.0,1400000000000",
    ],
)
def test_each_year_gives_the_same_rating(write, text):
    tables = read_amazon(write(text))
    assert (ratings(tables), tables.scale) == ({(USER, ITEM): 4}, Scale(1, 5))
    assert tables.ratings.time.tolist() == [1_400_000_000_000]
    assert tables.ratings.review == (['Rock & roll\nA 12" record'] if "{" in text else None)


@pytest.mark.parametrize(
    "line",
    [
        repr({"asin": ITEM, "title": "Tom's &amp; Co", "categories": [["A", "B"], ["A"]]}),
        json.dumps({"category": ["A", "B"], "title": "Tom's &amp; Co", "asin": ITEM}),
        json.dumps({"title": "Tom's & Co", "categories": ["A", "B"], "parent_asin": ITEM}),
    ],
)
def test_metadata_describes_only_rated_items(write, line):
    meta = write(line + "\n" + line.replace(ITEM, "B0UNRATED0"), "meta.json")
    tables = read_amazon(write(json.dumps(OLD)), meta)
    assert (tables.items, tables.titles) == ([ITEM], {ITEM: "Tom's & Co"})
    assert tables.tags == {ITEM: ("A", "B")}


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (json.dumps(OLD)[:-9], "truncated"),
        (json.dumps(OLD | {"overall": 6}), 'the rating "6" is outside'),
        (json.dumps(OLD | {"asin": None}), "the item is empty"),
        (json.dumps({"asin": ITEM}), "`meta="),
    ],
)
def test_a_bad_review_names_its_line(write, line, cause):
    with pytest.raises(InputError, match=f"line 3: .*{cause}"):
        read_amazon(write(f"{json.dumps(OLD)}\n\n{line}"))


def test_a_review_with_no_stars_is_seen_but_not_rated(write):
    lines = [NEW, NEW | {"parent_asin": "B0NOSTARS0", "rating": 0.0}]
    tables = read_amazon(write("\n".join(map(json.dumps, lines))))
    assert (ratings(tables), tables.scale) == ({(USER, ITEM): 4}, Scale(1, 5))
    assert tables.seen == {USER: ("B0NOSTARS0",)}


def test_truncated_metadata_is_an_error(write):
    with pytest.raises(InputError, match=r"line 1: .*truncated"):
        read_amazon(write(json.dumps(OLD)), write("{'asin': 'B0UNRATED0', 'title': 'T", "meta"))


def test_a_csv_without_asins_is_not_guessed(write):
    with pytest.raises(InputError, match="user: 1"):
        read_amazon(write("1,2,3\n"))


def test_an_unknown_category_gets_a_suggestion():
    with pytest.raises(InputError, match='Did you mean "Beauty"'):
        read_amazon("Beuaty")


@pytest.mark.parametrize(
    "source", ["Gift Cards", "a/Gift_Cards_5.json.gz", "ratings_Gift_Cards.csv", "Gift_Cards.jsonl"]
)
def test_names(source):
    assert amazon_name(source) == "amazon-gift-cards"
