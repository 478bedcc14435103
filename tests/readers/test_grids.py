"""Ratings as a club keeps them: a grid, typed by hand."""

import pytest

from grouprec_graph import InputError
from grouprec_graph.readers import ReadOptions, read_files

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
    with pytest.raises(InputError, match="--across users"):
        read(GRID)
    with pytest.raises(InputError, match=r'line 7: the rating "good"'):
        read(GRID.replace(";3", ";good"), across="users")


def test_one_slip_does_not_set_the_scale(read):
    rows = "Name,Film,Rating\n" + "".join(f"u{at},up,{1 + at % 5}\n" for at in range(30))
    with pytest.raises(InputError, match="one rating is 45"):
        read(rows + "ana,up,45\n")
    assert read(rows + "ana,up,45\n", scale=(0, 100)).scale.high == 100


def test_tags_may_be_separated_by_commas(read):
    items = "item;title;genre\n1;Alien;Horror, Thriller\n2;Hat;Clothing, Shoes|Red\n"
    tags = read("user,item,rating\na,1,3\na,2,4\n", items).tags
    assert tags == {"1": ("Horror", "Thriller"), "2": ("Clothing, Shoes", "Red")}
