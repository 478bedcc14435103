"""What the cells of real DataFrames hold, in a load and in the calls that follow it."""

from decimal import Decimal
from uuid import UUID

import numpy as np
import pandas as pd
import pytest

from grouprec_graph import InputError, Recommender
from grouprec_graph.api import inputs
from grouprec_graph.readers import read_frames

RATINGS = pd.DataFrame({"user": [UUID(int=1), UUID(int=2)], "item": [1, 2], "rating": [2, 5]})


@pytest.mark.parametrize(
    "cell",
    [
        ["Drama", np.nan, None, "Kid's, Family"],
        {"Kid's, Family", "Drama"},
        [{"id": 18, "name": "Drama"}, {"id": 1, "name": "Kid's, Family"}],
        """[{'id': 18, 'name': 'Drama'}, {'id': 1, 'name': "Kid's, Family"}]""",
        """[{"id": 18, "name": "Drama"}, {"id": 1, "name": "Kid's, Family"}]""",
    ],
)
def test_tags(cell):
    items = pd.DataFrame({"item": [1], "title": "Up", "tags": [cell]})
    assert read_frames(RATINGS, items=items).tags == {"1": ("Drama", "Kid's, Family")}


@pytest.mark.parametrize(("item", "noted"), [("1.0", True), ("1", False)])
def test_an_items_table_about_other_ids(item, noted):
    report = read_frames(RATINGS, items=pd.DataFrame({"item": [item], "title": "Up"})).report
    assert any("None of the rated items" in note for note in report.notes) == noted


def test_a_call_takes_what_a_load_does():
    assert Recommender.from_frames(RATINGS).recommend([UUID(int=1)]).items[0].item == "2"
    row = {"user": UUID(int=1), "item": 1, "rating": Decimal("3.5"), "at": pd.NaT, "review": np.nan}
    assert inputs.rating_rows([row]) == [(str(UUID(int=1)), "1", 3.5, None, None)]


def test_a_series_is_a_list_but_no_mapping():
    recommender, ana = Recommender.from_frames(RATINGS), [UUID(int=1)]
    assert not recommender.recommend(ana, exclude=pd.Series([1, 2])).items
    with pytest.raises(InputError, match="Weights map"):
        recommender.recommend(ana, weights=pd.Series([1, 2]))
    with pytest.raises(InputError, match="map names to members"):
        recommender.recommend_groups([ana])
