"""Several files for one table, workbooks, JSON, and layouts that were made by other programs."""

import json

import pytest

from grouprec_graph.core.errors import InputError
from grouprec_graph.core.tables import NO_TIME
from grouprec_graph.readers import read_files
from tests.readers.views import ratings, workbook, zipped

ROWS = [("user", "item", "rating"), ("ana", 7, 4.5), ("ben", "Up, Down", 2)]
RATED = {("ana", "7"): 4.5, ("ben", "Up, Down"): 2}


def test_every_file_is_read_whatever_columns_it_has(write):
    files = [
        write("user,item,rating\na,x,1\nb,x,2\n", "1.csv"),
        write("item;user;rating;time;review\nx;a;3;2000000000;Fine\n", "2.csv"),
        write("c x 5\n", "3.txt"),
    ]
    tables = read_files(files, [write("a,b", "t1"), write("b,c", "t2")])
    assert ratings(tables) == {("a", "x"): 3, ("b", "x"): 2, ("c", "x"): 5}
    assert tables.ratings.time.tolist() == [2 * 10**12, NO_TIME, NO_TIME]
    assert (tables.ratings.review, len(tables.trust)) == (["Fine", None, None], 2)
    with pytest.raises(InputError, match=r"1\.csv holds numbers and .*likes\.csv holds likes"):
        read_files([files[0], write("user,item\nc,y\n", "likes.csv")])


def test_a_file_for_each_person(write, tmp_path):
    files = [write("Seen,In,March\nFilm,Year,Stars\nUp,2009,4\n", "ana.csv")]
    files += [write(workbook(Sheet1=[("Title", "My rating"), ("Up", 2)]), "Ben K.xlsx")]
    write("Hello", "README.txt"), write("x", ".DS_Store"), write("item\nUp\n", "items.csv")
    for given in (tmp_path, files):
        tables = read_files(given)
        assert ratings(tables) == {("ana", "Up"): 4, ("Ben K", "Up"): 2}
        assert any("named after their files" in note for note in tables.report.notes)


@pytest.mark.parametrize(
    ("text", "name", "options", "message"),
    [
        ("Wer,Film,Rating\nana,Up,4\n", "club.csv", {}, "which column is the user"),
        ("Film,Rating\nUp,4\n", "ratings.csv", {}, "no column of users"),
        ("Film,Rating\nUp,4\n", "ana.csv", {"across": "users"}, "one person's ratings"),
        ("Film,Rating\nUp,4\nAverage,4\n", "ana.csv", {}, '"Average" looks like a total'),
        ("Up,4\nHeat,2\nRan,5\nJaws,3\n", "ana.csv", {}, "one person's ratings"),
        ("1,5,3\n2,4,\n", "grid.csv", {"across": "items"}, "line 1: this looks like ratings"),
        ("Up,5,,4\nRan,4,1,\n", "grid.csv", {"across": "users"}, "line 1: this looks like ratings"),
        ("a;x;5\nb,x,4\nc,x,3\nd,y,1\n", "club.csv", {}, "line 1: .* is separated differently"),
        ("item user rating\n1\t2\t3\n4\t5\t1\n", "a.txt", {}, "is separated differently"),
        ("Name,Year,Letterboxd URI,Rating\nUp,2009,u,4\n", "a.csv", {}, "`import letterboxd`"),
        ("Const,Your Rating,Title,Title Type\ntt1,8,Up,Movie\n", "a.csv", {}, "`import imdb`"),
        ("Book Id,My Rating,Exclusive Shelf\n1,4,read\n", "a.csv", {}, "`import goodreads`"),
    ],
)
def test_what_would_be_misread_is_refused(write, text, name, options, message):
    with pytest.raises(InputError, match=message):
        read_files(write(text, name), **options)


@pytest.mark.parametrize(
    "content",
    [
        workbook(Sheet1=ROWS),
        workbook(Sheet1=[("Our club",), (), *[(None, *row) for row in ROWS]], Sheet2=[]),
        workbook(About=[("Made in March",)], Votes=ROWS),
        workbook(Old=[ROWS[0], ("cy", 7, 1)], Ratings=ROWS),
        "\n\n".join(json.dumps(dict(zip(ROWS[0], row, strict=True))) for row in ROWS[1:]),
        json.dumps([dict(zip(ROWS[0], row, strict=True)) for row in ROWS[1:]], indent=2),
        '{"userId": "ana", "movieId": 7, "stars": "4.5", "more": {}}\n'
        '{"stars": 2, "movieId": "Up, Down", "userId": "ben"}',
        zipped({"ratings.csv": 'ana,7,4.5\nben,"Up, Down",2', "old/ratings.csv": "a,b,1"}),
    ],
    ids=range(8),
)
def test_a_format_holds_the_same_data(write, content):
    assert ratings(read_files(write(content))) == RATED


def test_a_workbook_s_errors_name_the_sheets_or_the_row(write):
    with pytest.raises(InputError, match='has the sheets "May", "June"'):
        read_files(write(workbook(May=ROWS, June=ROWS)))
    with pytest.raises(InputError, match='line 5: the rating "five"'):
        read_files(write(workbook(May=[(), *ROWS, ("cy", "Up", "five")])))


@pytest.mark.parametrize(
    ("text", "across"),
    [
        ("ID,Film,ana\n1,Up,4\n2,Ran,2\n", "users"),
        ("#,Title,Director,ana\n1,Up,Docter,4\n2,Ran,Kurosawa,2\n", "users"),
        ("ID,Start time,Email,Name,Up,Ran\n1,9:00,a@example.org,ana,4,2\n", "items"),
        ("Timestamp,Your name,Stars? [Up],Stars? [Ran],Your age\n9:00,ana,4,2,31\n", "items"),
    ],
)
def test_a_grid_s_other_columns_are_ignored_with_a_note(write, text, across):
    tables = read_files(write(text), across=across)
    assert ratings(tables) == {("ana", "Up"): 4, ("ana", "Ran"): 2}
    assert "ignored" in tables.report.notes[0]


def test_brackets_in_titles_are_no_question(write):
    path = write("Name,Dune [1984],Dune [2021],Up\nana,2,4,5\n")
    assert read_files(path, across="items").items == ["Dune [1984]", "Dune [2021]", "Up"]


def test_spaces_may_stand_in_for_some_tabs(write):
    for text in ("a x 5\nb\tx\t4\nc\ty\t3\n", "a\tx\t5\nb x\t4\nc\ty\t3\n"):
        assert ratings(read_files(write(text))) == {("a", "x"): 5, ("b", "x"): 4, ("c", "y"): 3}


@pytest.mark.parametrize("first", ["Up", "Good, The"])
def test_commas_in_titles_do_not_hide_bars(write, first):
    tables = read_files(None, items=write(f"1|{first}\n2|Thing, The\n"))
    assert tables.titles == {"1": first, "2": "Thing, The"}


def test_items_have_years_and_unsplit_tags_get_a_note(write):
    text = "item,title,genres,released\n1,Up,Family Comedy,2009-05-29\n2,Ran,War,unknown\n"
    tables = read_files(None, items=write(text))
    assert (tables.years, tables.tags["1"]) == ({"1": 2009}, ("Family Comedy",))
    assert '"Family Comedy" is one tag' in tables.report.notes[0]
    assert not read_files(None, items=write(text.replace("War", "War|Drama"))).report.notes
