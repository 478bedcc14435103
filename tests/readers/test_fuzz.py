"""Random tables come back as written, and random damage gives only our own errors."""

import csv
import gzip
import io
import json
from contextlib import suppress

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from grouprec_graph.core.errors import InputError
from grouprec_graph.readers import ReadOptions, read_amazon, read_files, read_frames, sources
from grouprec_graph.readers.amazon_lines import parse_record
from tests.readers.views import ratings, zipped

quick = settings(
    max_examples=150,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
cells = st.text('ab7é😀\uffee ,;:|"\n\t', min_size=1, max_size=6).map(str.strip).filter(bool)
rows = st.lists(st.tuples(cells, cells, st.integers(0, 5), st.integers(0, 3), cells), min_size=1)
PIECES = [*',;\t |"\n\r\ufeff#{', "::", "user", "item", "rating", "time", "a", "1", ".", "-", "/"]


@quick
@given(rows, st.sampled_from(",;\t"), st.integers(30, 90))
def test_what_csv_writes_comes_back(write, monkeypatch, rows, delimiter, block):
    monkeypatch.setattr(sources, "BLOCK_CHARACTERS", block)
    text = io.StringIO()
    header = ("user", "item", "rating", "time", "review")
    csv.writer(text, delimiter=delimiter).writerows([header, *rows])
    tables = read_files(write(text.getvalue()), options=ReadOptions(scale=(0, 5)))
    latest = {row[:2]: row for row in sorted(rows, key=lambda row: row[3])}
    assert list(ratings(tables).items()) == sorted((pair, row[2]) for pair, row in latest.items())
    assert ratings(tables, "review") == {pair: row[4] for pair, row in latest.items()}

    line = text.getvalue().count("\n") + 1
    with pytest.raises(InputError, match=f'line {line}: the rating "five"'):
        read_files(write(text.getvalue() + delimiter.join(("a", "b", "five", "", ""))))


def test_ids_keep_their_rows_over_many_batches():
    frame = pd.DataFrame(
        np.random.default_rng(0).integers(200_000, size=(400_000, 3)),
        columns=["user", "item", "rating"],
    )
    expected = {(str(user), str(item)): value for user, item, value in frame.to_numpy().tolist()}
    assert ratings(read_frames(frame, scale=(0, 200_000))) == expected


@quick
@given(
    st.sampled_from(["", "user,item,rating,time\na,b,1,", "1 2 3\n"]),
    st.lists(st.sampled_from(PIECES), max_size=30),
)
def test_any_text_is_read_or_refused(write, start, pieces):
    path = write(start + "".join(pieces))
    for kind in ("ratings", "trust", "items", "groups"):
        with suppress(InputError):
            read_files(**{"ratings": None, kind: path})
    with suppress(InputError):
        read_amazon(path)


PACKED = [
    gzip.compress(b"a,x,1\n", mtime=0),
    zipped({"r.csv": "a,x,1\n"}),
    pd.DataFrame({"user": ["a"], "item": ["x"], "rating": [1]}).to_parquet(),
]


@quick
@given(st.sampled_from(PACKED), st.integers(0, 10_000), st.integers(0, 255))
def test_a_damaged_archive_is_read_or_refused(write, data, position, byte):
    damaged = bytearray(data)
    damaged[position % len(data)] = byte
    with suppress(InputError):
        read_files(write(bytes(damaged)))


values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters()),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=2),
    max_leaves=4,
)
REVIEW = {"reviewerID": "A1", "asin": "B1", "overall": 5, "unixReviewTime": 1, "summary": "Good"}


@quick
@given(st.sampled_from(list(REVIEW)), values, st.sampled_from([repr, json.dumps]))
def test_any_amazon_record_is_read_or_refused(write, key, value, dump):
    meta = write(dump({"asin": "B1", "title": value, "categories": value}), "meta.json")
    with suppress(InputError):
        read_amazon(write(json.dumps(REVIEW)), meta)
    with suppress(InputError):
        read_amazon(write(json.dumps(REVIEW | {key: value})))


@quick
@given(st.text("{}[]()'\":,\\-+*1aju ", max_size=20))
def test_any_literal_is_a_record_or_refused(text):
    with suppress(InputError):
        assert isinstance(parse_record("here", "{'a': " + text), dict)


@pytest.mark.parametrize("key", ["'a'", '"a"'])
@pytest.mark.parametrize(
    "value",
    [
        "[" * 10**5 + "]" * 10**5,
        "-" * 10**5 + "1",
        "1+" * 10**5 + "1",
        "9" * 10**5,
        "{[]}",
        "id(1)",
    ],
    ids=["lists", "signs", "sums", "digits", "unhashable", "call"],
)
def test_deep_nesting_and_code_are_refused(key, value):
    with pytest.raises(InputError, match="here"):
        parse_record("here", f"{{{key}: {value}}}")
