"""Ratings as a club keeps them: a grid, typed by hand."""

import numpy as np
import pandas as pd
import pytest

from grouprec_graph import InputError
from grouprec_graph.core.scale import Scale
from grouprec_graph.readers import ReadOptions, read_files, read_frames
from tests.readers.views import content

GRID = "Our club;;\n\nFilm;Zoë M;ben\nUp;4,5;\n;;\nHeat (1995);-;2\nAlien;1;3\n"


@pytest.fixture
def read(tmp_path):
    def of(text, items=None, **options):
        (tmp_path / "ratings.csv").write_text(text, encoding="utf-8")
        (tmp_path / "items.csv").write_text(items or "", encoding="utf-8")
        described = items and tmp_path / "items.csv"
        return read_files(tmp_path / "ratings.csv", items=described, options=ReadOptions(**options))

    return of


def rated(tables):
    rows = zip(tables.ratings.user, tables.ratings.item, tables.ratings.value, strict=True)
    return {(tables.users[user], tables.items[item]): value for user, item, value in rows}


def test_a_grid_is_read_either_way_around_but_only_when_asked(read):
    wanted = {("Zoë M", "Up"): 4.5, ("Zoë M", "Alien"): 1, ("ben", "Alien"): 3}
    wanted["ben", "Heat (1995)"] = 2
    assert rated(read(GRID, across="users")) == wanted
    turned = "Name,Up,Heat (1995),Alien\nZoë M,4.5,,1\nben,,2,3\n"
    assert rated(read(turned, across="items")) == wanted
    with pytest.raises(InputError, match="across=users"):
        read(GRID)
    with pytest.raises(InputError, match=r'line 7, column "ben": the rating "good"'):
        read(GRID.replace(";3", ";good"), across="users")


@pytest.mark.parametrize(
    "text",
    [
        ",Up,Reader\nana,4,2\n",
        "Name,Up,Reader\nana,4,2\n",
        ",user,Up,Reader\n0,ana,4,2\n",
        "Unnamed: 0,user,Up,Reader\n0,ana,4,2\n",
        "Club,2024,\nName,Up,Reader\nana,4,2\n",
        "Name,Up,Reader,,Remarks\nana,4,2,late,left early\n",
    ],
)
def test_the_ids_and_the_ratings_are_found(read, text):
    assert rated(read(text, across="items")) == {("ana", "Up"): 4, ("ana", "Reader"): 2}


def test_a_grid_holds_ratings_not_likes(read):
    assert read(GRID, across="users").scale == Scale(1, 4.5)
    assert read(GRID, across="users", scale=(0, 5)).scale == Scale(0, 5)


def test_a_year_is_not_a_user(read):
    tables = read("Film,Year,ana\nUp,2009,4\n", across="users")
    assert rated(tables) == {("ana", "Up"): 4}
    assert tables.report.notes[0].endswith('ratings under "ana"; ignored "Year".')


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Film,ana,ben\nUp,4,2\nTotal,4,2\n", 'line 3: the item "Total" looks like a total'),
        ("Film,ana,Average\nUp,4,4\n", 'the column "Average" looks like a total'),
        ("Film,ana,,cy\nUp,4,2,1\n", 'line 2, column 3: the rating "2" has no user'),
        ("Film,ana,ana\nUp,4,2\n", '"ana" is over two columns'),
        ("User,Up,Heat\nana,4,2\n", "Use `across=items"),
        ("user,item,rating\n1,2,3\n", "Leave out `across="),
        ("Film,ana,ben,cy\n\nUp,4,1\nHeat,1,2\nAlien,1,2\n", "line 3: expected 4 columns"),
    ],
)
def test_an_unclear_grid_is_refused(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text, across="users")


PIVOT = pd.DataFrame({"Up": [4.5, np.nan], "Heat": [1, 2], "Alien": np.nan}, index=["ana", "ben"])
NUMBERED = pd.DataFrame([[4.5, 1], [np.nan, 2]], pd.RangeIndex(1, 3, name="userId"), [0, 1])


@pytest.mark.parametrize(
    ("frame", "index", "across"),
    [
        (PIVOT, True, "items"),
        (PIVOT.T, True, "users"),
        (PIVOT.rename_axis("guest"), True, "items"),
        (PIVOT.convert_dtypes(), True, "items"),
        (PIVOT.reset_index(), False, "items"),
        (PIVOT.reset_index(names="user").set_axis([7, 3]), False, "items"),
        (NUMBERED, True, "items"),
        (NUMBERED.rename(columns=str).reset_index(), False, "items"),
    ],
)
def test_a_grid_is_the_same_in_every_format(write, frame, index, across):
    options = ReadOptions(across=across)
    text = read_files(write(frame.to_csv(index=index)), options=options)
    assert sorted(rated(text).values()) == [1, 2, 4.5]
    for tables in (
        read_frames(frame, options=options),
        read_files(write(frame.to_parquet()), options=options),
    ):
        assert content(tables) == content(text)
        assert tables.scale == text.scale == Scale(1, 4.5)
        assert tables.report.counts == text.report.counts


def test_a_pivot_gives_back_its_rows():
    rows = pd.DataFrame({"user": [5, 5, 9], "item": [7.0, 8.0, 7.0], "rating": [4, 0, 2]})
    grid = rows.pivot(index="user", columns="item", values="rating")
    tables = read_frames(grid, options=ReadOptions(across="items"))
    assert rated(tables) == {("5", "7"): 4, ("5", "8"): 0, ("9", "7"): 2}


@pytest.mark.parametrize(
    ("frame", "message"),
    [
        (PIVOT.reset_index(drop=True), "whether the index or the first column holds the users"),
        (pd.concat({"rating": PIVOT}, axis=1), "has a MultiIndex"),
        (PIVOT.rename_axis("film"), "Use `across=users"),
        (PIVOT.assign(Up=["4", "good"]), 'row 2, column "Up": the rating "good"'),
        (PIVOT[[]], "needs a header"),
    ],
)
def test_an_unclear_pivot_is_refused(write, frame, message):
    options = ReadOptions(across="items")
    with pytest.raises(InputError, match=message):
        read_frames(frame, options=options)
    with pytest.raises(InputError, match=message):
        read_files(write(frame.to_parquet()), options=options)


def test_one_slip_does_not_set_the_scale(read):
    rows = "Name,Film,Rating\n" + "".join(f"u{at},up,{1 + at % 5}\n" for at in range(30))
    with pytest.raises(InputError, match="one rating is 45"):
        read(rows + "ana,up,45\n")
    assert read(rows + "ana,up,45\n", scale=(0, 100)).scale.high == 100


def test_tags_may_be_separated_by_commas(read):
    items = "item;title;genre\n1;Alien;Horror, Thriller\n2;Hat;Clothing, Shoes|Red\n"
    tags = read("user,item,rating\na,1,3\na,2,4\n", items).tags
    assert tags == {"1": ("Horror", "Thriller"), "2": ("Clothing, Shoes", "Red")}
