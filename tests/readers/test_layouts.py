"""Untidy files hold the same data as clean ones, for each kind of table."""

import gzip

import pandas as pd
import pytest

from grouprec_graph.core.errors import InputError
from grouprec_graph.readers import ReadOptions, read_files, read_frames, read_groups
from tests.readers.views import content, ratings, zipped

CLEAN = {
    "ratings": "user,item,rating\nZoë,007,3.5\nNA,7,0\nnull,1e5,5\n",
    "trust": "truster,trustee,weight\nZoë,007,0.5\nNA,7,1\nnull,1e5,0.25\n",
    "items": "item,title\n007,Amélie\n7,NA\n1e5,Up\n",
    "groups": "group,user\n007,Zoë\n007,NA\n7,null\n",
}
EXPECTED = {
    "ratings": (
        ["NA", "Zoë", "null"],
        ["007", "1e5", "7"],
        {("Zoë", "007"): 3.5, ("NA", "7"): 0, ("null", "1e5"): 5},
        *({}, {}, {}),
    ),
    "trust": (
        ["007", "1e5", "7", "NA", "Zoë", "null"],
        *([], {}),
        {("Zoë", "007"): 0.5, ("NA", "7"): 1, ("null", "1e5"): 0.25},
        *({}, {}),
    ),
    "items": ([], ["007", "1e5", "7"], {}, {}, {"007": "Amélie", "7": "NA", "1e5": "Up"}, {}),
    "groups": (["NA", "Zoë", "null"], [], {}, {}, {}, {"007": ["NA", "Zoë"], "7": ["null"]}),
}


def each_line(change):
    return lambda text: "".join(change(line) + "\n" for line in text.splitlines())


def body(text):
    return text.partition("\n")[2]


FORMS = {
    "clean": lambda text: text,
    "semicolons": lambda text: text.replace(",", ";"),
    "decimal commas": lambda text: text.replace(",", ";").replace(".", ","),
    "decimal commas, no header": lambda text: body(text).replace(",", ";").replace(".", ","),
    "spaces, decimal commas": lambda text: body(text).replace(",", " ").replace(".", ","),
    "tabs": lambda text: text.replace(",", "\t"),
    "spaces": lambda text: text.replace(",", " "),
    "aligned": each_line(lambda line: "".join(f"{cell:>10}" for cell in line.split(",")) + " "),
    "double colons": lambda text: body(text).replace(",", "::"),
    "bars": lambda text: text.replace(",", "|"),
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "bom": lambda text: "\ufeff" + text,
    "bom, no header": lambda text: "\ufeff" + body(text),
    "no last line feed": str.rstrip,
    "blank rows": lambda text: "\n" + text.replace("\n", "\n\n  \n,,\n,\n"),
    "title": lambda text: "Our user item ratings\nExported,2024\n\n" + text,
    "title, no header": lambda text: "Club data\n" + body(text),
    "title, spaces": lambda text: "All of the club's data\n\n" + body(text).replace(",", " "),
    "no header": body,
    "upper case": lambda text: text.partition("\n")[0].upper() + "\n" + body(text),
    "reversed": each_line(lambda line: ",".join(line.split(",")[::-1])),
    "index column": lambda text: "," + text.replace("\n", "\n9,").removesuffix("9,"),
    "quoted": each_line(lambda line: '"' + line.replace(",", '","') + '"'),
    "quoted and padded": each_line(lambda line: '"' + line.replace(",", '", "') + '"'),
    "padded": lambda text: text.replace(",", " , "),
    "trailing commas": each_line(lambda line: line + ",,"),
    "trailing commas below": lambda text: text.partition("\n")[0] + "\n" + trailing(body(text)),
    "joined": lambda text: text + "\ufeff" + text,
    "gzip": lambda text: gzip.compress(text.encode()),
    "zip": lambda text: zipped({"a/data.csv": text, "__MACOSX/._data.csv": "", "README": "Hi"}),
}
trailing = each_line(lambda line: line + ",")


def read(kind, path, **options):
    return read_files(**{"ratings": None, kind: path}, options=ReadOptions(**options))


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("kind", CLEAN)
def test_a_form_holds_the_same_data(write, kind, form):
    assert content(read(kind, write(FORMS[form](CLEAN[kind])))) == EXPECTED[kind]


@pytest.mark.parametrize("kind", CLEAN)
def test_frames_and_parquet_hold_the_same_data(write, kind):
    types = dict.fromkeys(("user", "item", "truster", "trustee", "group", "title"), str)
    frame = pd.read_csv(write(CLEAN[kind]), dtype=types, keep_default_na=False)
    assert content(read_frames(**{"ratings": None, kind: frame})) == EXPECTED[kind]
    assert content(read(kind, write(frame.to_parquet()))) == EXPECTED[kind]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
@pytest.mark.parametrize("kind", CLEAN)
def test_another_encoding_must_be_named(write, kind, encoding):
    path = write(CLEAN[kind].encode(encoding))
    with pytest.raises(InputError, match=r"line [12]: .*`encoding="):
        read(kind, path)
    assert content(read(kind, path, encoding=encoding)) == EXPECTED[kind]


@pytest.mark.parametrize(
    "text",
    [
        "userId,movieId,rating\nana,heat,4",
        "User ID;Film;Stars\nana;heat;4",
        "user_id,asin,parent_asin,rating\nana,x,heat,4",
        "Rating (1-5),Title,Movie ID,Member\n4,Heat,heat,ana",
        "user_id:token\titem_id:token\trating:float\nana\theat\t4",
    ],
)
def test_headers_match_by_name(write, text):
    assert ratings(read_files(write(text))) == {("ana", "heat"): 4}


@pytest.mark.parametrize(
    ("text", "message", "columns"),
    [
        (
            "Wer,Was,Note\nana,heat,4",
            '"Wer", "Was", "Note".*user: HEADER',
            {"user": "wer", "item": "Was", "rating": "Note"},
        ),
        ("user,item,Note\nana,heat,4", '"Note".*rating: HEADER', {"rating": "Note"}),
        ("user,item,stars,score\nana,heat,4,9", "rating: HEADER", {"rating": "stars"}),
        ("heat,ana,x,4,1,2", "ROLE=NUMBER|position", {"user": "2", "item": "1", "rating": "4"}),
    ],
)
def test_unclear_columns_are_named_by_the_user(write, text, message, columns):
    with pytest.raises(InputError, match=message):
        read_files(write(text))
    assert ratings(read("ratings", write(text), columns=columns)) == {("ana", "heat"): 4}


def test_a_column_can_be_declared_absent(write):
    tables = read("ratings", write("user,item,device\nana,heat,tv"), columns={"rating": ""})
    assert tables.scale.likes_only


def test_a_named_column_must_exist_in_some_table(write):
    path, groups = write("Wer,item,rating\nana,heat,4"), write("group,user\ng,ana", "groups.csv")
    assert read_files(path, groups=groups, options=ReadOptions(columns={"user": "Wer"})).groups
    with pytest.raises(InputError, match='No column "Wann" for the time'):
        read("ratings", path, columns={"user": "Wer", "time": "Wann"})


@pytest.mark.parametrize("text", ["von,nach\n1,2\n2,3\n", "user,kumpel\nana,ben\n"])
def test_an_unknown_header_is_not_taken_for_data(write, text):
    with pytest.raises(InputError, match="`columns="):
        read("trust", write(text))


def test_times_are_not_taken_for_ratings(write):
    with pytest.raises(InputError, match="look like times"):
        read_files(write("ana,heat,1700000000\nben,up,1700000500\n"))


def test_the_report_says_what_was_assumed(write):
    notes = " ".join(read_files(write("Club\nben,heat,4,1700000000\nBen,up,2,\n")).report.notes)
    assert "skipped 1 line" in notes
    assert "1 = user, 2 = item, 3 = rating, 4 = time" in notes
    assert "2 to 4, comes from the data" in notes
    assert '"Ben" and "ben" look alike' in notes


def test_delimiters_within_cells_stay(write):
    tables = read("items", write('1::"Go", Now; a b::A|B\n2::Up, Down::(no genres listed)\n'))
    assert tables.titles == {"1": '"Go", Now; a b', "2": "Up, Down"}
    assert tables.tags == {"1": ("A", "B")}


def test_groups_keep_the_order_of_the_file(write):
    path = write("group,user\n10,ben\n2,cy\n10,ana\n10,ben\n")
    assert list(read_groups(path).items()) == [("10", ["ben", "ana"]), ("2", ["cy"])]


def test_ids_that_look_like_a_header_are_data(write):
    assert len(read("trust", write("user1,user2\nuser2,user3\n")).trust) == 2
    assert read("trust", write("user1,user2\nana,ben\n")).users == ["ana", "ben"]


def test_a_bad_first_rating_is_not_a_header(write):
    with pytest.raises(InputError, match='line 1: the rating "five"'):
        read_files(write("1 1 five\n1 2 4\n"))


def test_spaces_in_an_items_file_do_not_cut_names(write):
    assert read("items", write("item\nBig Fish\nThe Thing\n")).items == ["Big Fish", "The Thing"]
    with pytest.raises(InputError, match="where each title ends"):
        read("items", write("1 Big Fish\n2 The Thing\n"))
