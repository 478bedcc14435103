"""Ratings, weights, times and ids, from files and DataFrames."""

from datetime import UTC, date, datetime

import numpy as np
import pandas as pd
import pytest

from grouprec_graph.core.errors import InputError, LimitError
from grouprec_graph.core.scale import LIKES, Scale
from grouprec_graph.core.tables import NO_TIME
from grouprec_graph.readers import ReadOptions, clean_id, read_files, read_frames
from tests.readers.views import ratings, trust

INSTANT = 1_706_745_600_000  # 1 February 2024


def test_the_latest_rating_wins_else_the_last(write):
    rows = "a,x,1,200\na,x,2,100\na,x,3,\nb,x,4,100\nb,x,5,100\nb,x,,900\nc,y,NA,\n"
    tables = read_files(write(rows))
    assert ratings(tables) == {("a", "x"): 1, ("b", "x"): 5}
    assert (tables.users, tables.items) == (["a", "b", "c"], ["x", "y"])
    assert tables.report.counts == {
        "rating rows read": 7,
        "empty ratings dropped": 2,
        "repeated ratings merged": 3,
        "unrated items marked as seen": 1,
    }


@pytest.mark.parametrize("value", ["five", "inf", "nan", "1e999", "6", "0.5", "1,250", "0x2"])
def test_a_bad_rating_names_file_line_and_value(write, value):
    path = write(f'Club\nuser,item,rating,review\n\na,x,1,"two\n\nlines"\n \n,,,\nb,x,"{value}",\n')
    with pytest.raises(InputError, match=f'table.csv, line 9: the rating "{value}"'):
        read_files(path, options=ReadOptions(scale=(1, 5)))


def test_user_and_item_alone_are_likes(write):
    path = write("user,item\nana,heat\nana,heat\n")
    tables = read_files(path)
    assert (ratings(tables), tables.scale) == ({("ana", "heat"): 1}, LIKES)
    with pytest.raises(InputError, match="holds likes"):
        read_files(path, options=ReadOptions(scale=(1, 5)))


def test_the_scale_comes_from_the_options_first(write):
    options = ReadOptions(scale=(0, 100))
    assert read_files(write("a,x,0\nb,x,5"), options=options).scale == Scale(0, 100)
    assert read_files(None, options=options).scale == Scale(0, 100)
    assert read_files(None).scale == LIKES


def test_trust_without_weights_and_self_trust(write):
    tables = read_files(write("a,x,1"), write("a b\nb b\na b\n", "trust.txt"))
    assert (trust(tables), tables.users) == ({("a", "b"): 1}, ["a", "b"])
    assert tables.report.counts["self-trust edges dropped"] == 1
    assert tables.report.counts["repeated trust edges merged"] == 1


@pytest.mark.parametrize(
    ("rows", "scale", "expected"),
    [
        ("a,b,10\na,c,5\na,d,-1\na,e,0\na,f,10\na,f,-10", (-10, 10), {"b": 1, "c": 0.5}),
        ("a,b,5\na,c,3\na,d,1", (1, 5), {"b": 1, "c": 0.5}),
    ],
)
def test_weights_are_rescaled_and_distrust_is_dropped(write, rows, scale, expected):
    with pytest.raises(InputError, match=r"line 1: .*`trust_scale="):
        read_files(None, write(rows))
    tables = read_files(None, write(rows), options=ReadOptions(trust_scale=scale))
    assert trust(tables) == {("a", user): weight for user, weight in expected.items()}


TIMES = [
    *("1706745600", "1706745600.0", "1706745600000", "1706745600000000", "20240201"),
    *("2024-02-01", "2024-02-01 00:00", "2024-02-01T00:00:00.000Z", "2024-02-01T01:00:00+01:00"),
    *("2024/02/01", "01.02.2024", "1 Feb 2024", "February 1, 2024", "2024-02-01 00:00:00 UTC"),
    "1/31/2024 11:00 PM -0100",
]


@pytest.mark.parametrize("times", [[time] for time in TIMES] + [TIMES])
def test_times_are_the_same_instant(write, times):
    rows = "".join(f"u{n};x;1;{time}\n" for n, time in enumerate([*times, ""]))
    assert sorted(read_files(write(rows)).ratings.time) == [NO_TIME] + [INSTANT] * len(times)


@pytest.mark.parametrize("time", ["01/02/2024", "1/2/24", "2024-02-30", "soon", "inf", "1e300"])
def test_an_ambiguous_or_wrong_time_is_an_error(write, time):
    with pytest.raises(InputError, match=f'line 2: the time "{time}"'):
        read_files(write(f"a,x,1,\nb,x,1,{time}"))


def test_a_date_format_settles_the_order(write):
    path = write("a,x,1,01/02/2024\nb,x,1,01/02/2024 00:01")
    tables = read_files(path, options=ReadOptions(date_format="%d/%m/%Y"))
    assert tables.ratings.time.tolist() == [INSTANT, INSTANT + 60_000]


@pytest.mark.parametrize(
    "users",
    [[7, 8], [7.0, 8.0], ["7", 8.0], [" 7", "8"], pd.Categorical([7, 8]), pd.array([7, 8], "Int8")],
)
def test_frame_ids_are_text(users):
    assert read_frames(pd.DataFrame({"user": users, "item": "x"})).users == ["7", "8"]


@pytest.mark.parametrize("user", [np.nan, None, "", 7.5, 2.0**60, True, b"a", "\ud800", ["a"]])
def test_a_bad_frame_id_names_its_row(user):
    users = pd.Series([1, user], dtype=None if isinstance(user, float) else object)
    with pytest.raises(InputError, match="DataFrame, row 2: the user"):
        read_frames(pd.DataFrame({"user": users, "item": "x"}))


@pytest.mark.parametrize(
    "time",
    [
        pd.Timestamp("2024-02-01"),
        pd.Timestamp("2024-02-01 09:00", tz="Asia/Tokyo"),
        datetime(2024, 2, 1, tzinfo=UTC),
        date(2024, 2, 1),
        1_706_745_600,
    ],
)
def test_frame_times_in_frames_and_parquet(write, time):
    frame = pd.DataFrame({"user": ["a", "b"], "item": "x", "time": [time, None]})
    for tables in (read_frames(frame), read_files(write(frame.to_parquet()))):
        assert tables.ratings.time.tolist() == [INSTANT, NO_TIME]


def test_frames_with_gaps_an_index_or_no_labels():
    frame = pd.DataFrame({"user": ["a", "b"], "item": "x", "rating": np.float32([0.1, np.nan])})
    for form in (frame, frame.set_index(["user", "item"]), frame.set_axis(range(3), axis=1)):
        assert ratings(read_frames(form)) == {("a", "x"): 0.1}


def test_tags_may_be_lists(write):
    items = pd.DataFrame({"item": [1, 2], "title": ["Up", None], "tags": [["A", "B"], None]})
    for tables in (
        read_frames(None, items=items),
        read_files(None, items=write(items.to_parquet())),
    ):
        assert (tables.titles, tables.tags) == ({"1": "Up"}, {"1": ("A", "B")})


def test_clean_id_agrees_with_the_readers(write):
    typed = "\u00a0 Zoë  K\t"
    assert read_files(write(f"user,item\n{typed},x")).users == [clean_id(typed)] == ["Zoë  K"]
    assert clean_id(np.int64(7)) == "7"


@pytest.mark.parametrize("value", ["", " ", None, 7.0, True, b"a", "\ud800"])
def test_clean_id_refuses(value):
    with pytest.raises(InputError):
        clean_id(value)


def test_clean_id_has_a_limit():
    for value in ("x" * 257, 10**5000):
        with pytest.raises(LimitError):
            clean_id(value)


@pytest.mark.parametrize(
    ("options", "name"),
    [
        ({"scale": (5, 1)}, "`scale="),
        ({"trust_scale": (-1, 0)}, "`trust_scale="),
        ({"encoding": "rot13"}, "`encoding="),
        ({"columns": {"stars": "x"}}, "`columns="),
    ],
)
def test_bad_options_are_named(options, name):
    with pytest.raises(InputError, match=name):
        ReadOptions(**options)


@pytest.mark.parametrize(
    ("cell", "tags"),
    [
        ("['Kids, Family', \"Children's\"]", ("Kids, Family", "Children's")),
        ('["Caf\\u00e9","Drama"]', ("Café", "Drama")),
        ("[]", None),
        ("Toys (big, red), 1,000 pieces", ("Toys (big, red)", "1,000 pieces")),
        ("Clothing, Shoes; Red", ("Clothing, Shoes", "Red")),
        ("喜剧\uff0c爱情、动作", ("喜剧", "爱情", "动作")),
    ],
)
def test_a_tag_keeps_its_own_commas(write, cell, tags):
    items = pd.DataFrame({"item": ["1"], "title": ["Up"], "tags": [cell]})
    assert read_files(None, items=write(items.to_csv(index=False))).tags.get("1") == tags


@pytest.mark.parametrize(
    ("slips", "message"),
    [([35, 45], "2 ratings are as far out as 45"), ([-99], "one rating is -99")],
)
def test_a_few_far_ratings_do_not_set_the_scale(slips, message):
    def read(values):
        return read_frames(pd.DataFrame({"user": range(len(values)), "item": 1, "rating": values}))

    stars = [1, 2, 3, 4, 5] * 5
    with pytest.raises(InputError, match=f"{message}, and the others run from 1 to 5"):
        read(stars + slips)
