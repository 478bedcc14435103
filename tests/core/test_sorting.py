"""The loops' sorts agree with Python's."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from grouprec_graph.core.sorting import by_size, highest, lowest, ordered


@st.composite
def keys(draw):
    """Short and long, with many ties or none, over a narrow or a very wide range."""
    chance = np.random.default_rng(draw(st.integers(0, 10**6)))
    width, size = 2 ** draw(st.integers(0, 61)), draw(st.sampled_from([0, 1, 2, 32, 33, 700]))
    return chance.integers(-width, width, size)


@given(keys(), st.integers(0, 800))
def test_keys_come_lowest_first_and_ties_keep_their_order(keys, count):
    wanted = sorted(range(len(keys)), key=keys.__getitem__)
    assert ordered(keys).tolist() == wanted
    assert lowest(keys, count).tolist() == wanted[:count]


@given(st.lists(st.floats(allow_nan=False)), st.integers(0, 40))
def test_the_highest_values_are_exact(values, count):
    wanted = sorted((one for one in values if one > 0), reverse=True) + [0] * count
    assert highest(np.array(values, float), count).tolist() == wanted[:count]


@given(keys(), st.sampled_from([1e-200, 1, 1e100]))
def test_the_order_by_size_does_not_depend_on_the_unit(keys, unit):
    values = keys % 1000
    assert by_size(values * unit * 1.0).tolist() == (-values).argsort(kind="stable").tolist()
