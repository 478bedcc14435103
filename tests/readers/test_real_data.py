import pytest

from grouprec_graph.core.scale import Scale
from grouprec_graph.readers import read_amazon, read_files, read_filmtrust
from tests.readers.views import sizes
from tests.shared_data import shared


@pytest.mark.parametrize("path", ["filmtrust", "filmtrust/filmtrust.zip"])
def test_filmtrust(path):
    tables = read_filmtrust(shared(f"data/{path}"))
    assert sizes(tables) == (1_642, 2_071, 35_494, 1_853)
    assert tables.report.counts["repeated ratings merged"] == 3


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("2014/reviews_Musical_Instruments_5.json.gz", (1_429, 900, 10_261, 0)),
        ("2014/ratings_Beauty_5.csv.gz", (22_363, 12_101, 198_502, 0)),
        ("2018/Appliances_5.json.gz", (47, 48, 2_277 - 2_094, 0)),
        ("2018/Magazine_Subscriptions.sample.csv", (535, 22, 546, 0)),
        ("2023/All_Beauty.csv", (253, 356, 2_535, 0)),
    ],
)
def test_amazon(path, expected):
    assert sizes(read_amazon(shared(f"data/amazon-{path}"))) == expected


def test_amazon_metadata(write):
    folder = shared("data/amazon-2018")
    tables = read_amazon(folder / "Gift_Cards_5.json.gz", folder / "meta_Gift_Cards.json.gz")
    assert len(tables.titles) == len(tables.items) == 148
    meta = shared("data/amazon-2014/meta_Amazon_Instant_Video.json.gz")
    tables = read_amazon(write("A1,B000GFDAUG,5"), meta)
    assert tables.tags == {"B000GFDAUG": ("Amazon Instant Video",)}


def test_beauty_as_a_plain_file():
    tables = read_files(shared("data/amazon-2014/ratings_Beauty_5.csv.gz"))
    assert sizes(tables) == (22_363, 12_101, 198_502, 0)


def test_ciao():
    tables = read_files(shared("data/ciao/ratings.txt"), shared("data/ciao/trust.txt"))
    assert sizes(tables) == (7_375, 105_114, 284_086 - 1_436, 111_781)


def test_camra():
    folder = shared("data/camra2011")
    tables = read_files(folder / "ratings.csv", groups=folder / "groups.csv")
    assert (len(tables.ratings), len(tables.groups), tables.scale) == (116_344, 290, Scale(0, 100))
    assert (tables.ratings.value == 0).sum() == 1_529


def test_movielens():
    folder = shared("data/ml-latest-small")
    tables = read_files(folder / "ratings.csv", items=folder / "movies.csv")
    assert sizes(tables) == (610, 9_742, 100_836, 0)
    assert tables.titles["11"] == "American President, The (1995)"
    assert tables.tags["11"] == ("Comedy", "Drama", "Romance")
