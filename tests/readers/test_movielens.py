import hashlib

import pytest

from grouprec_graph.core.errors import InputError, UnavailableError
from grouprec_graph.core.scale import Scale
from grouprec_graph.readers import read_movielens
from tests.readers.views import ratings, sizes, zipped
from tests.shared_data import shared

TITLE = "Misérables, Les (1995)"
LATEST = {
    "ratings.csv": "userId,movieId,rating,timestamp\r\n7,1,4.0,900000000\r\n",
    "movies.csv": f'movieId,title,genres\r\n1,"{TITLE}",Drama|War\r\n',
    "links.csv": "movieId,imdbId,tmdbId\r\n1,0113828,\r\n",
    "tags.csv": "userId,movieId,tag,timestamp\r\n",
}
FLAGS = "|".join("1" if at in (8, 17) else "0" for at in range(19))
LAYOUTS = {
    "100k": {
        "u.data": "7\t1\t4\t900000000\n",
        "u.item": f"1|{TITLE}|01-Jan-1995||http://example.org|{FLAGS}\n".encode("latin-1"),
        "u1.base": "",
    },
    "1m": {
        "ratings.dat": "7::1::4::900000000\n",
        "movies.dat": f"1::{TITLE}::Drama|War\n".encode("latin-1"),
    },
    "10m": {
        "ratings.dat": "7::1::4::900000000\n8::1::0.5::900000001\n",
        "movies.dat": f"1::{TITLE}::Drama|War\n",
    },
    "latest": LATEST,
}


@pytest.mark.parametrize("release", LAYOUTS)
def test_each_layout_is_read_from_a_zip_or_a_folder(write, tmp_path, release):
    files = LAYOUTS[release]
    for name, content in files.items():
        write(content, name)
    archive = write(zipped({f"ml/{name}": content for name, content in files.items()}), "ml.zip")
    for tables in (read_movielens(tmp_path), read_movielens(archive)):
        assert (ratings(tables)["7", "1"], tables.ratings.time[0]) == (4, 900_000_000_000)
        assert (tables.titles, tables.tags) == ({"1": TITLE}, {"1": ("Drama", "War")})
        assert tables.scale == Scale(1 if release in ("100k", "1m") else 0.5, 5)
        assert tables.links == ({"1": ("imdb:0113828",)} if release == "latest" else {})
        assert "Commercial use needs" in tables.report.notes[0]


def test_a_download_is_checked_against_the_published_md5(http_folder, tmp_path, monkeypatch):
    (folder, url), archive = http_folder, zipped(LATEST)
    monkeypatch.setenv("GROUPREC_GRAPH_DATA_URL", url)
    monkeypatch.setenv("GROUPREC_GRAPH_CACHE", str(tmp_path))
    (folder / "ml-25m.zip").write_bytes(archive[:-9])
    with pytest.raises(UnavailableError, match=r"404 for ml-25m\.zip\.md5"):
        read_movielens("25m")
    (folder / "ml-25m.zip.md5").write_text(f"{hashlib.md5(archive).hexdigest()}  ml-25m.zip\n")
    with pytest.raises(UnavailableError, match="checksum"):
        read_movielens("25m")
    (folder / "ml-25m.zip").write_bytes(archive)
    assert sizes(read_movielens("25m")) == (1, 1, 1, 0)
    (folder / "ml-25m.zip.md5").unlink()
    assert sizes(read_movielens("ML-25M")) == (1, 1, 1, 0)


def test_what_is_no_release_is_refused(write):
    with pytest.raises(InputError, match='Did you mean "25m"'):
        read_movielens("25")
    with pytest.raises(InputError, match="not a whole MovieLens release"):
        read_movielens(write(LATEST["ratings.csv"]))


def test_the_small_release():
    tables = read_movielens(shared("data/ml-latest-small"))
    assert (sizes(tables), len(tables.links)) == ((610, 9_742, 100_836, 0), 9_742)
