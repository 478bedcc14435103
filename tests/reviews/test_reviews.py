import dataclasses
import math
import random
import struct
import subprocess
import sys
import zlib
from contextlib import contextmanager
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.linear_model import Ridge

from grouprec_graph.core.errors import InputError
from grouprec_graph.core.progress import Progress
from grouprec_graph.core.scale import Scale
from grouprec_graph.core.tables import Ratings, Tables
from grouprec_graph.readers import read_amazon
from grouprec_graph.reviews import Dictionary, features, learn, learn_and_infer
from grouprec_graph.reviews.words import words
from tests.shared_data import shared

STARS = Scale(1, 5)


def tables_of(rows, scale=STARS):
    """Each (text, stars) as another user's review of one item."""
    users = np.arange(len(rows), dtype=np.int32)
    values = np.array([stars for _, stars in rows], float)
    ratings = Ratings(users, users * 0, values, review=[text for text, _ in rows])
    return Tables([f"{user:05}" for user in users], ["item"], ratings, scale)


def planted(good="good", bad="not good", count=300):
    """A phrase that decides the stars, among words that mean nothing."""
    draw = random.Random(0)
    noise = [f"w{number}" for number in range(30)]
    return [
        (" ".join([*draw.sample(noise, 2), phrase, *draw.sample(noise, 2)]), stars)
        for phrase, stars in [(good, 5), (bad, 1)] * (count // 2)
    ]


@pytest.fixture(scope="module")
def dictionary():
    return learn(tables_of(planted()))


@pytest.mark.parametrize(
    ("good", "bad"),
    [
        ("good", "not good"),
        ("Отлично", "Ужасно"),
        ("很好", "不好"),
        ("दिल", "दाल"),  # differ in a vowel mark alone
        ("more fun than work", "more work than fun"),  # differ in their pairs alone
    ],
)
def test_planted_phrases_are_learned(good, bad):
    rows = planted(good, bad)
    _, inferred = learn_and_infer(tables_of(rows))
    assert np.corrcoef(inferred, [stars for _, stars in rows])[0, 1] > 0.95


def test_agrees_with_plain_features_and_a_library_ridge(dictionary):
    rows = planted()
    found = [{*text.split(), *map(" ".join, pairwise(text.split()))} for text, _ in rows]
    counts = {term: sum(term in own for own in found) for term in set().union(*found)}
    rarity = {term: 1 + math.log(len(rows) / n) for term, n in counts.items() if n >= 2}
    x = np.array([[value * (term in own) for term, value in rarity.items()] for own in found])
    x /= np.linalg.norm(x, axis=1, keepdims=True)
    y = np.array([stars for _, stars in rows])
    fold = np.array([zlib.crc32(text.encode()) % 5 for text, _ in rows])
    expected = np.empty(len(rows))
    for own in (fold == number for number in range(5)):
        mean = y[~own].mean()
        expected[own] = mean + Ridge(fit_intercept=False).fit(x[~own], y[~own] - mean).predict(
            x[own]
        )
    assert dictionary.infer_all(tables_of(rows)) == pytest.approx(expected.clip(1, 5), abs=1e-4)


def test_the_words_explain_the_rating(dictionary):
    result = dictionary.infer("w1 w2, NOT good: w3 w4", top=100)
    assert {word for word, _ in result.words[:2]} == {"not", "not good"}
    assert result.words[0][1] < 0
    assert result.baseline == pytest.approx(3, abs=0.2)
    assert result.baseline + sum(effect for _, effect in result.words) == pytest.approx(
        result.rating
    )
    assert dictionary.infer("w1 w2, NOT good: w3 w4", top=2).words == result.words[:2]


def test_ratings_are_clipped_to_the_scale(dictionary):
    result = dictionary.infer("not good")
    assert result.baseline + sum(effect for _, effect in result.words) < 1
    assert result.rating == 1


def test_every_route_gives_the_same_numbers(monkeypatch):
    monkeypatch.setattr(features, "BATCH_CHARACTERS", 500)
    rows = [(None, 2), *planted(), ("", 3), ("?!", 4), ("unheard", 5)]
    learned, inferred = learn_and_infer(tables_of(rows))
    assert np.flatnonzero(np.isnan(inferred)).tolist() == [0, 301, 302, 303]
    np.testing.assert_array_equal(learned.infer_all(tables_of(rows)), inferred)
    np.testing.assert_array_equal([learned.infer(text or "").rating for text, _ in rows], inferred)


def test_a_review_is_not_moved_by_its_own_stars_or_those_of_a_copy():
    rows = planted()
    text = rows[0][0]
    _, before = learn_and_infer(tables_of([*rows, (text, 5), (text.upper() + "!", 5)]))
    _, after = learn_and_infer(
        tables_of([(text, 1), *rows[1:], (text, 2), (text.upper() + "!", 1)])
    )
    assert 1 < before[0] < 5
    assert after[[0, -2, -1]].tolist() == [before[0]] * 3
    assert (after != before).mean() > 0.5  # other reviews do learn from them


def test_row_order_changes_nothing_even_when_terms_are_sampled_and_cut(monkeypatch):
    monkeypatch.setattr(features, "SAMPLE_CHARACTERS", 2_000)
    monkeypatch.setattr(features, "MOST_TERMS", 40)
    rows = planted()
    first = learn(tables_of(rows))
    random.Random(1).shuffle(rows)
    assert learn(tables_of(rows)).to_bytes() == first.to_bytes()
    assert len(first.vocabulary.terms) == 40


@pytest.mark.parametrize("scale", [Scale(0, 100), Scale(-1e-9, 1e-9), Scale(0, 1e300), Scale(1, 1)])
def test_the_scale_only_stretches_the_result(dictionary, scale):
    def stretch(stars):
        return scale.low + (stars - 1) / 4 * (scale.high - scale.low)

    _, inferred = learn_and_infer(tables_of([(t, stretch(s)) for t, s in planted()], scale))
    assert inferred == pytest.approx(stretch(dictionary.infer_all(tables_of(planted()))))


def test_no_text_gives_no_dictionary(dictionary):
    blank = tables_of([(None, 1), ("", 2)])
    absent = dataclasses.replace(blank, ratings=dataclasses.replace(blank.ratings, review=None))
    for tables in (blank, absent):
        assert learn(tables) is None
        assert np.isnan(dictionary.infer_all(tables)).tolist() == [True, True]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "rows", [planted()[:1], planted()[:2], planted()[:10], [("...", 1), ("🙂", 5)] * 50]
)
def test_too_little_to_learn_from_gives_nan(rows):
    learned, inferred = learn_and_infer(tables_of(rows))
    result = Dictionary.from_bytes(learned.to_bytes()).infer(rows[0][0])
    assert np.isnan([*inferred, result.rating, result.baseline]).all()
    assert result.words == []


@settings(deadline=None, max_examples=40)
@given(st.lists(st.text(st.characters(exclude_categories=())), min_size=1, max_size=8))
def test_any_text_survives_learning_and_storing(texts):
    tables = tables_of(planted(count=40) + [(text, 2) for text in texts * 2])
    learned, inferred = learn_and_infer(tables)
    again = Dictionary.from_bytes(learned.to_bytes())
    assert again.to_bytes() == learned.to_bytes()
    np.testing.assert_array_equal(again.infer_all(tables), inferred)


def test_composed_and_decomposed_letters_are_one_word():
    assert words("Zoe\u0308") == words("ZO\u00cb") == ["zo\u00eb"]


def stored(header, numbers, first_line="grouprec-graph dictionary 1"):
    body = f"{first_line}\n{header}\n".encode() + struct.pack(f"<{len(numbers)}f", *numbers)
    return body + struct.pack("<I", zlib.crc32(body))


HEADER = '{"scale":[1.0,5.0],"folds":2,"terms":["très","bon","très bon"]}'
NUMBERS = [1, 2, 2, 0.5, 0.25, 0, 0, 0, 0.375, 0.75, -0.375]


def test_format_1_as_documented_stays_readable():
    data = stored(HEADER, NUMBERS)
    assert Dictionary.from_bytes(data).to_bytes() == data
    results = [Dictionary.from_bytes(data).infer(f"Très bon! {last}") for last in "ad"]
    by_fold = {
        zlib.crc32(f"très bon {last}".encode()) % 2: r
        for last, r in zip("ad", results, strict=True)
    }
    assert (by_fold[0].baseline, by_fold[0].rating, by_fold[0].words) == (3, 3, [])
    assert (by_fold[1].baseline, by_fold[1].rating) == pytest.approx((2, 3.5))
    assert dict(by_fold[1].words) == pytest.approx({"très": 0.5, "bon": 2, "très bon": -1})


@pytest.mark.parametrize(
    "data",
    [
        b"",
        stored(HEADER, NUMBERS)[:-1],
        stored(HEADER, NUMBERS).replace(b"5.0", b"6.0"),
        stored(HEADER, NUMBERS, "grouprec-graph dictionary 2"),
        stored(HEADER, NUMBERS[:-1]),
        stored(HEADER, [0, *NUMBERS[1:]]),
        stored(HEADER, [*NUMBERS[:-1], math.nan]),
        stored(HEADER, [*NUMBERS[:-1], math.inf]),
        stored(HEADER.replace('"bon"', '"mal"'), NUMBERS),
        stored(HEADER.replace('"bon"', "7"), NUMBERS),
        stored(HEADER.replace(":2", ":0"), NUMBERS[:3]),
        stored(HEADER.replace("5.0", "0.0"), NUMBERS),
        stored('{"scale":[1,5],"folds":2,"terms":[]}', []),
        stored("[]", []),
    ],
)
def test_bad_bytes_are_an_input_error(data):
    with pytest.raises(InputError):
        Dictionary.from_bytes(data)


def test_inference_imports_neither_scipy_nor_scikit_learn(dictionary):
    code = (
        "import sys; from grouprec_graph.reviews import Dictionary;"
        "print(Dictionary.from_bytes(sys.stdin.buffer.read()).infer('not good').rating,"
        "{'scipy', 'sklearn'} & set(sys.modules))"
    )
    output = subprocess.check_output([sys.executable, "-c", code], input=dictionary.to_bytes())
    assert output.strip() == b"1.0 set()"


def test_progress_reaches_each_total():
    left = {}

    class Recorder(Progress):
        @contextmanager
        def task(self, label, total=None):
            done = []
            yield done.append
            left[label] = total - sum(done)

    learn(tables_of(planted()), Recorder())
    assert list(left.values()) == [0, 0]


def test_correlation_with_stars_on_musical_instruments():
    tables = read_amazon(shared("data/amazon-2014/reviews_Musical_Instruments_5.json.gz"))
    learned, inferred = learn_and_infer(tables)
    assert 0.60 <= np.corrcoef(inferred, tables.ratings.value)[0, 1] < 0.7  # more would be a leak
    assert len(learned.to_bytes()) < 2_500_000
