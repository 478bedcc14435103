import io
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len

from grouprec_graph.cli import render
from grouprec_graph.cli.table import lines
from grouprec_graph.core.sections import Section

CELLS = st.text("ab é七人", min_size=1, max_size=30).filter(str.strip)
ROWS = st.lists(st.lists(CELLS, min_size=3, max_size=3), min_size=1, max_size=4)


@given(ROWS, st.lists(st.booleans(), min_size=3, max_size=3), st.integers(10, 200))
def test_a_table_fits_its_room_and_loses_no_letter(rows, left, room):
    heading, [rule], *rest = lines(rows, left, room)
    assert len(rule) <= room
    for row, drawn in zip(rows, [heading, *rest], strict=True):
        assert max(map(cell_len, drawn)) <= len(rule)
        assert sorted("".join(drawn).replace(" ", "")) == sorted("".join(row).replace(" ", ""))


def test_wide_letters_keep_the_columns_straight():
    drawn = lines([["Title", "Mean"], ["七人の侍", "4.5"], ["Amélie", "10.25"]], [True, False], 80)
    assert drawn == [["Title      Mean"], ["─" * 15], ["七人の侍    4.5"], ["Amélie    10.25"]]


@pytest.mark.parametrize(
    ("term", "encoding", "shown"),
    [
        ("xterm", "utf-8", "\x1b[1mTop\x1b[0m\n\x1b[1m#\x1b[0m\n─\n1\n"),
        ("dumb", "latin-1", "Top\n#\n-\n1\n"),
    ],
)
def test_a_terminal_gets_only_what_it_can_show(monkeypatch, term, encoding, shown):
    screen = io.TextIOWrapper(io.BytesIO(), encoding)
    screen.isatty = lambda: True
    monkeypatch.setenv("TERM", term)
    monkeypatch.setattr(sys, "stdout", screen)
    render.tables([Section("Top", ["#"], [[1]])])
    assert screen.buffer.getvalue().decode(encoding) == shown
