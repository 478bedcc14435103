"""A newcomer's path: an export or a quiz, then their ratings and a list."""

import sys

import pytest

from grouprec_graph import ConflictError, InputError, NotFoundError
from grouprec_graph.readers import read_files
from tests.readers.views import zipped

FILMS = """item,title,imdbId
1,"Matrix, The (1999)",133093
2,Psycho (1960),54215
3,Psycho (1998),155975
4,300 (2007),416449
5,Parasite (1982),84472
6,Fargo (1996),116282
7,Seven Samurai (Shichinin no samurai) (1954),
300,Quiz Show (1994),110932
"""
RATINGS = "user,item,rating\n" + "".join(f"u{n},{item},{n}\n" for n in (1, 5) for item in "1234")
FILM = "Date,Name,Year,Letterboxd URI"
LETTERBOXD = {
    "ratings.csv": f"{FILM},Rating\n2024-01-02,The Matrix,1999,a,4.5\n"
    "2024-01-03,Psycho,1998,b,0.5\n2024-01-04,Parasite,2019,c,5\n2024-01-05,Psycho,,d,3\n",
    "diary.csv": f"{FILM},Rating,Watched Date\n2024-03-01,300,2006,e,2,2024-02-01\n"
    "2024-03-01,300,2006,f,4,2023-01-01\n2024-03-01,300,2006,g,,2024-02-02\n"
    "2024-03-01,The Matrix,1999,h,1,2024-02-03\n",
    "watched.csv": f"{FILM}\n2024-01-02,The Matrix,1999,a\n2024-01-06,Fargo,1996,i\n",
    "watchlist.csv": f"{FILM}\n2024-01-02,Quiz Show,1994,j\n",
    "deleted/diary.csv": f"{FILM},Rating\n2024-03-01,Quiz Show,1994,k,2\n",
}
IMDB = """Const,Your Rating,Date Rated,Title,Original Title,Title Type,Year
tt0133093,10,2024-02-10,Matrix,Matorikkusu,Movie,1999
tt0047478,8,2024-02-11,The Seven Warriors,Shichinin no samurai,Movie,1954
tt2802850,9,2024-02-12,Fargo,Fargo,TV Series,1996
tt0000001,9,2024-02-12,Psycho,Psycho,Movie,1961
tt0110932,,,Quiz Show,Quiz Show,Movie,1994
"""
GOODREADS = """Book Id,Title,ISBN,My Rating,Date Read,Date Added,Exclusive Shelf
1,"The Hunger Games (The Hunger Games, #1)","=""\"\"",5,2024/01/20,2024/01/02,read
2,Der Marsianer,"=""0804139024\"\"",1,,2024/01/03,read
3,Life of Pi,,0,,2024/01/04,read
4,Gone Girl,,0,,2024/01/05,to-read
"""
BOOKS = 'item,title\nb1,"Hunger Games, The"\n0804139024,The Martian\nb3,Life of Pi\nb4,Gone Girl\n'
DAY = 86_400_000


def tables(folder, ratings=None, items=None, **reading):
    given = {"ratings": ratings, "items": items}
    for table, text in given.items():
        (folder / table).write_text(text or "", encoding="utf-8")
    paths = {table: text and folder / table for table, text in given.items()}
    return read_files(**paths, **reading)


@pytest.fixture
def films(database, name, tmp_path):
    database.load(tables(tmp_path, RATINGS, FILMS, scale=(0.5, 5)), name)
    return database.open(name)


def stored(recommender, user):
    history = recommender.ratings(user)
    return {one.item: one.rating for one in history.items}, [one.item for one in history.seen]


def test_letterboxd_s_zip_from_the_command(films, run, tmp_path):
    (tmp_path / "ana.zip").write_bytes(zipped(LETTERBOXD))
    assert "--new" in run.error("import letterboxd ana.zip --user ana")
    done = run("import letterboxd ana.zip --user ana --new --format json").json
    assert [done[name] for name in ("ratings", "seen", "added", "matched")] == [3, 1, 3, 4]
    assert done["unmatched"] == ["Parasite", "Psycho"]
    assert '2 items are called "Psycho"' in done["notes"][0]
    assert stored(films, "ana") == ({"4": 2, "3": 0.5, "1": 4.5}, ["6"])
    newest = {"item": "4", "title": "300 (2007)", "rating": 2, "at": 19_754 * DAY}
    assert run("ratings ana --format json").json["items"][0] == newest
    assert "2024-02-01" in run("ratings ana").out
    assert films.stats().items == 8
    assert {row[0] for row in run("quiz ana --skip 7 --format csv").csv[1:]} == {"2", "5", "300"}
    assert "`import letterboxd`" in run.error("import imdb ana.zip --user ana")


def test_importing_again_adds_only_what_is_new(films):
    export = LETTERBOXD["ratings.csv"]
    films.import_history("letterboxd", export.encode(), "ana", new=True)
    films.rate("ana", "Matrix", 3)
    later = f"{export}2024-05-01,Fargo,1996,i,4\n".encode()
    assert [films.import_history("letterboxd", later, "ana").added for _ in range(2)] == [1, 0]
    assert stored(films, "ana") == ({"1": 3, "3": 0.5, "6": 4}, [])


def test_items_are_added_only_when_asked_and_only_once(films):
    export = LETTERBOXD["ratings.csv"].encode()
    for user in ("ana", "ben"):
        films.import_history("letterboxd", export, user, new=True, add_items=True)
        assert stored(films, user)[0]["Parasite (2019)"] == 5
    assert films.stats().items == 9


def test_imdb_goes_by_id_and_then_by_either_title(films):
    done = films.import_history("imdb", IMDB.encode(), "u1")
    assert (done.unmatched, done.added) == (["Fargo", "Psycho"], 1)
    assert stored(films, "u1") == ({"1": 5, "7": 4, "2": 1, "3": 1, "4": 1}, [])
    with pytest.raises(InputError, match='line 2: the rating "11" is outside IMDb'):
        films.import_history("imdb", IMDB.replace(",10,", ",11,").encode(), "u1")


@pytest.mark.parametrize(
    ("scale", "expected"),
    [
        ((0, 100), ({"b1": 100, "0804139024": 0}, ["b3"])),
        ((1, 1), ({"b1": 1}, ["0804139024", "b3"])),
    ],
)
def test_goodreads_on_another_scale(database, name, tmp_path, scale, expected):
    database.load(tables(tmp_path, items=BOOKS, scale=scale), name)
    books = database.open(name)
    books.import_history("goodreads", GOODREADS.encode(), "ana", new=True)
    assert stored(books, "ana") == expected


def test_an_append_by_title_makes_no_second_item(films, tmp_path):
    def append(*rows, items=None):
        text = "user,item,rating\n" + "".join(f"ana,{row}\n" for row in rows)
        return films.append(tables(tmp_path, text, items, scale=(0.5, 5)))

    done = append("The Matrix,4", "Matrix (1999),4", "Psycho (1960),5", "Fargo,", "Up,3")
    assert "Matched by title: 4." in done.message
    assert stored(films, "ana") == ({"1": 4, "2": 5, "Up": 3}, ["6"])
    with pytest.raises(InputError, match='2 items are called "Psycho"'):
        append("Psycho,1")
    with pytest.raises(InputError, match="one item's id and another's title"):
        append("Fargo,1", "Matrix,1", "300,1")
    films.remove_item("300")
    append("1,3", "300,1", "Fargo,2", items="item,title\nFargo,Fargo (2014)\n")
    assert stored(films, "ana") == ({"1": 3, "2": 5, "Up": 3, "300": 1, "Fargo": 2}, ["6"])


def test_the_quiz_asks_at_a_terminal_and_stores_each_answer(films, run):
    films.add_user("ana")
    output = run("quiz ana -n 4", typed="4,5\n\n9\ns\n2\n5\n")
    rated, seen = stored(films, "ana")
    assert (sorted(rated.values()), len(seen)) == ([2, 4.5], 1)
    assert "not a rating from 0.5 to 5" in output.err and "Stored 2 ratings" in output.out
    assert "Stored 0 ratings" in run("quiz ana", typed="q\n").out


def test_a_new_user_brings_no_new_item(films, run):
    assert "Matrix, The" in run.error("rate ana 'Teh Matrix' 4 --new")
    assert "Matrix, The" in run.error("rate ana matrx 4 --new")
    assert (films.stats().users, films.stats().items) == (2, 8)
    assert "Added user" in run("user add ana").out
    assert stored(films, "ana") == ({}, [])
    with pytest.raises(ConflictError):
        films.add_user("ana")
    with pytest.raises(NotFoundError, match='Did you mean "ana"'):
        films.ratings("anna")


def test_an_added_film_has_its_genres_so_a_veto_covers_it(films, run, tmp_path):
    (tmp_path / "imdb.csv").write_text(
        "Const,Your Rating,Date Rated,Title,Title Type,Year,Genres\n"
        'tt8772262,9,2024-02-10,Midsommar,Movie,2019,"Drama, Horror"\n'
        "tt2802850,9,2024-02-12,Fargo,TV Series,2014,Crime\n"
    )
    said = run("import imdb imdb.csv --user eve --new --add-items --format csv").err
    assert "Ratings: 1 new" in said and "1 of those are now in the catalog" in said
    assert [one.tags for one in films.recommend(["u1"], year=2019).items] == [["Drama", "Horror"]]
    films.avoid("u1", tags=["horror"])
    empty = films.recommend(["u1"], year=2019)
    assert not empty.items and "avoid some items or tags" in empty.notes[-1]


@pytest.mark.parametrize(("typed", "item"), [("y\n", "4"), ("n\n", "300"), (None, "300")])
def test_a_person_who_types_a_number_is_asked_if_it_is_a_title(
    films, run, monkeypatch, typed, item
):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    run("rate eve 300 4 --new", typed=typed)
    assert [one.item for one in films.ratings("eve").items] == [item]


def test_an_id_that_is_a_title_gives_the_year(films, database, name):
    copy = database.open(name, in_memory=True)
    films.add_item("Nope (2022)")
    for source in (films, copy):
        assert [one.item for one in source.recommend(["u1"], year=2022).items] == ["Nope (2022)"]
