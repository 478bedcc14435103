"""Lists tell people apart, and say why in each member's own terms."""

import re

import pandas as pd
import pytest

from grouprec_graph import Recommender
from tests.methods.blend.worlds import world
from tests.methods.data import build, camps
from tests.shared_data import shared


def test_a_members_line_names_only_their_own_ratings_and_the_way_they_moved_the_prediction():
    rec, group, lines = world(200, 300).recommender(), ["u0003", "u0004", "u0009"], set()
    for one in rec.recommend(group, n=20).items:
        assert not re.search(r"\bi\d", one.reason)
        for view in rec.explain_item(one.item, group, n=20).views:
            line, own = one.personal[view.user], {term.item: term for term in view.because}
            mean = sum(term.rating for term in own.values()) / len(own)
            for term in (own[item] for item in re.findall(r"\bi\d+", line)):
                liked = "did not like" not in line
                assert (term.contribution > 0, term.rating >= mean) == (liked, liked)
            lines.add(line)
    assert len(lines) > 15


def test_the_groups_reason_says_for_whom_it_is_right():
    rec = build(camps(each=80, dislikes=10))
    for one in rec.recommend(["a0", "b0"]).items:
        fan, other = ("a0", "b0") if one.item.startswith("a-") else ("b0", "a0")
        assert one.reason.endswith(f"right for {fan}, a stretch for {other}.")
        assert one.personal[fan].startswith(f"You liked {fan[0]}-film")


@pytest.fixture(scope="module")
def personas():
    folder, columns = shared("data/ml-latest-small"), ["user", "item", "rating", "time"]
    files = folder / "ratings.csv", shared("cases/personas.csv")
    ratings = pd.concat(pd.read_csv(file, dtype=str, names=columns, header=0) for file in files)
    films = pd.read_csv(folder / "movies.csv", dtype=str)
    return Recommender.from_frames(ratings, items=films), ratings, films


@pytest.mark.parametrize(
    ("user", "tag"),
    [("hank", "Horror"), ("rosa", "Romance"), ("pam", "Animation"), ("cliff", None)],
)
def test_each_persona_gets_their_own_kind(personas, user, tag):
    items = personas[0].recommend([user]).items
    assert sum(tag in one.tags if tag else one.year < 1970 for one in items) >= 7
    assert len({one.reason for one in items}) >= 3


def test_someone_who_hates_horror_is_expected_to(personas):
    rec, ratings, films = personas
    own, horror = (
        ratings[ratings.user == "rosa"],
        films.movieId[films.genres.str.contains("Horror")],
    )
    counts = ratings.item[ratings.item.isin(horror) & ~ratings.item.isin(own.item)].value_counts()
    predicted = pd.Series([one.rating for one in rec.predict(["rosa"], counts.index[:50]).items])
    assert predicted.mean() < own.rating.astype(float).mean() - 1.5
    vetoed = rec.recommend(["hank", "rosa"], strategy="average-without-misery").items
    assert sum("Horror" in one.tags for one in vetoed) <= 2
