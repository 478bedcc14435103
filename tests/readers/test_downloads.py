import gzip
import hashlib
import json
import os
from http.server import SimpleHTTPRequestHandler
from pathlib import Path

import pytest

from grouprec_graph.core.errors import UnavailableError
from grouprec_graph.readers import filmtrust, read_amazon, read_filmtrust
from tests.readers.views import sizes, zipped

FILMTRUST = zipped({"ratings.txt": "1 1 2\n1 2 4\n", "trust.txt": "1 2 1\n", "readme.txt": "Hi"})
REVIEWS = gzip.compress(json.dumps({"reviewerID": "A1", "asin": "B1", "overall": 5}).encode())


@pytest.fixture
def mirror(http_folder, tmp_path_factory, monkeypatch):
    folder, url = http_folder
    monkeypatch.setenv("GROUPREC_GRAPH_DATA_URL", url)
    monkeypatch.setenv("GROUPREC_GRAPH_CACHE", str(tmp_path_factory.mktemp("cache")))
    monkeypatch.setattr(filmtrust, "SHA256", hashlib.sha256(FILMTRUST).hexdigest())
    return folder


def test_filmtrust_is_checked_and_then_cached(mirror):
    with pytest.raises(UnavailableError, match="404"):
        read_filmtrust()
    (mirror / "filmtrust.zip").write_bytes(FILMTRUST[:-9])
    with pytest.raises(UnavailableError, match="checksum"):
        read_filmtrust()
    (mirror / "filmtrust.zip").write_bytes(FILMTRUST)
    assert sizes(read_filmtrust()) == (2, 2, 2, 1)
    (mirror / "filmtrust.zip").unlink()
    assert sizes(read_filmtrust()) == (2, 2, 2, 1)


@pytest.mark.parametrize("broken", [REVIEWS[:-9], b"", b"<html>"], ids=["cut", "empty", "page"])
def test_a_broken_download_is_not_cached(mirror, broken):
    (mirror / "meta_Beauty.json.gz").write_bytes(gzip.compress(b"{'asin': 'B1', 'title': 'Soap'}"))
    (mirror / "reviews_Beauty_5.json.gz").write_bytes(broken)
    with pytest.raises(UnavailableError, match=r"reviews_Beauty_5\.json\.gz"):
        read_amazon("Beauty")
    (mirror / "reviews_Beauty_5.json.gz").write_bytes(REVIEWS)
    assert read_amazon("beauty").titles == {"B1": "Soap"}


def test_a_connection_that_is_cut_off_leaves_nothing(mirror, monkeypatch):
    send_header = SimpleHTTPRequestHandler.send_header

    def promise_more(self, name, value):
        send_header(self, name, "9999" if name == "Content-Length" else value)

    monkeypatch.setattr(SimpleHTTPRequestHandler, "send_header", promise_more)
    (mirror / "filmtrust.zip").write_bytes(FILMTRUST)
    with pytest.raises(UnavailableError, match="cut off"):
        read_filmtrust()
    assert not list(Path(os.environ["GROUPREC_GRAPH_CACHE"], "data").iterdir())
