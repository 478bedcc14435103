"""Numbers and words in the rating column that are not stars."""

import pandas as pd
import pytest

from grouprec_graph.core.errors import InputError
from grouprec_graph.core.scale import LIKES, Scale
from grouprec_graph.readers import read_files, read_frames
from tests.readers.views import ratings

STARS, TENS = [1, 2, 3, 3, 4, 4, 4, 5, 5, 5], [2, 5, 6, 7, 7, 8, 8, 9, 9, 10]
PLAYS = [1, 1, 1, 2, 2, 3, 5, 9, 14, 60]


def read(values, **reading):
    frame = pd.DataFrame({"user": range(len(values)), "item": "x", "rating": values})
    return read_frames(frame, **reading)


@pytest.mark.parametrize(
    ("given", "code", "times"),
    [
        (STARS, 0, 6),
        (TENS, 0, 30),
        (TENS, -1, 1),
        ([0, *STARS], -1, 4),
        (STARS, 9, 4),
        (STARS, -9, 1),
        (STARS * 3, -99, 1),
        (TENS, 999, 20),
        ([-9.75, -2, 0, 3.5, 9.5], 99, 4),
    ],
)
def test_a_code_for_no_rating_is_refused_until_it_is_named(given, code, times):
    values = given + [code] * times
    with pytest.raises(InputError, match=f"`unrated={code}`.*`scale=`"):
        read(values)
    tables = read(values, unrated=code)
    assert (len(tables.ratings), tables.scale) == (len(given), Scale(min(given), max(given)))
    assert len(read(values, scale=(min(values), max(values))).ratings) == len(values)


@pytest.mark.parametrize(
    "values",
    [
        [0, 1] * 10,
        [0, 0, 0, 1, 2] * 10,
        [-1, 0, 1] * 10,
        [-2, -1, 0, 1, 2] * 10,
        [*range(6)] * 10,
        [*range(11)] * 10,
        [*range(1, 10)] * 10,
        [*range(20, 100)],
        STARS * 20 + [0] * 5,
        [1, 4, 5, 9],
    ],
)
def test_true_ratings_need_no_option(values):
    assert read(values).scale == Scale(min(values), max(values))


@pytest.mark.parametrize(
    "values", [PLAYS, [0] * 20 + PLAYS, [0.1, 0.5, 2.5, 310], [1] * 12 + [2, 2, 3, 4, 7]]
)
def test_counts_are_refused_until_they_are_named(values):
    with pytest.raises(InputError, match="`counts=True`"):
        read(values)
    tables = read(values, counts=True)
    assert (len(tables.ratings), tables.scale) == (sum(map(bool, values)), LIKES)
    assert not tables.seen


def test_a_header_tells_counts_too(write):
    path = write("user,artist,plays\na,x,1\nb,x,3\n")
    with pytest.raises(InputError, match=r'"plays" look like counts.*`counts=True`'):
        read_files(path)
    assert ratings(read_files(path, counts=True)) == {("a", "x"): 1, ("b", "x"): 1}
    with pytest.raises(InputError, match="is negative"):
        read([3, -1], counts=True)


@pytest.mark.parametrize(
    "words",
    [("Like", "dislike"), ("yes", "No"), ("👍", "👎"), ("thumbs up", "down"), (True, False)],
)
def test_verdicts_are_ones_and_zeros(write, words):
    headerless = read_files(write(f"0,x,{words[0]}\n1,x,{words[1]}\n2,x,\n"))
    for tables in (read(list(words)), headerless):
        assert (ratings(tables), tables.scale) == ({("0", "x"): 1, ("1", "x"): 0}, Scale(0, 1))


def test_verdicts_do_not_mix_with_stars(write):
    with pytest.raises(InputError, match='row 3: the rating "4" is neither'):
        read(["like", "like", "4"])
    with pytest.raises(InputError, match='row 1: the rating "like" is not a number'):
        read(["like", "5", "4"])
    with pytest.raises(InputError, match="do not fit the scale 1 to 5"):
        read(["like"], scale=(1, 5))
    with pytest.raises(InputError, match="One dataset cannot have both"):
        read_files(write("Film,ana,Coming\nUp,4,yes\n"), across="users")


def test_a_row_with_no_rating_is_seen_unless_every_pair_has_a_row(write):
    rows = "user,item,rating\na,x,4\na,y,\nb,x,-1\nb,x,2\n"
    assert read_files(write(rows), unrated=-1).seen == {"a": ("y",)}
    assert read_files(write(rows + "b,y,-1\n"), unrated=-1).seen == {}
    assert read_files(write("Film,a,b\nx,4,2\ny,,1\nz,,\n"), across="users").seen == {}
