"""Broken files, and files past a limit."""

import gzip
import subprocess
import sys

import pandas as pd
import pytest

from grouprec_graph.core import limits
from grouprec_graph.core.errors import InputError, LimitError
from grouprec_graph.readers import read_files
from tests.readers.views import zipped

ROWS = "".join(f"u{n},i{n % 7},{n % 5}\n" for n in range(300))
PARQUET = pd.DataFrame({"user": ["a"], "item": ["x"]}).to_parquet()
BROKEN = {
    "empty": ("", "is empty"),
    "blank": ("\ufeff\n \n,,\n", "is empty"),
    "header only": ("user,item,rating\n", "holds no ratings"),
    "cut gzip": (gzip.compress(ROWS.encode())[:-9], "truncated"),
    "cut zip": (zipped({"r.csv": ROWS})[:-30], "truncated"),
    "cut parquet": (PARQUET[:-9], "truncated"),
    "cut row": (ROWS + "u1,i", 'line 301: expected 3 columns but found 2 in "u1,i"'),
    "cut second row": ("a,Big Fish,4\nb,Big Fi", "line 2: expected 3 columns"),
    "long row": (ROWS + "u1,i1,3,5\n", "line 301: expected 3 columns but found 4"),
    "cut quote": (ROWS + 'u1,i1,"3', "line 301: a quote opens"),
    "stray quotes": (ROWS + 'a,"x,1\nb,y,2\nc,"z,3\n', "line 301: a quote opens"),
    "no user": (ROWS + ",i1,3\n", "line 301: the user is empty"),
    "xlsx": (zipped({"[Content_Types].xml": "", "xl/workbook.xml": ""}), "not a workbook"),
    "xls": (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "not a workbook"),
    "two files": (zipped({"a.csv": ROWS, "b.csv": ROWS}), '"a.csv", "b.csv"'),
    "cut json": ('{"user": "a", "item": "x"}\n{"user', "line 2: .*truncated"),
    "cut json array": ('[{"user": "a", "item": "x"},', "truncated"),
    "web page": ("<!DOCTYPE html>\n<p>Sign in</p>", "web page"),
}


@pytest.mark.parametrize("case", BROKEN)
def test_a_broken_file_names_the_cause(write, case):
    content, cause = BROKEN[case]
    with pytest.raises(InputError, match=f"table.csv.*{cause}"):
        read_files(write(content))


def test_a_missing_file_and_a_folder(tmp_path):
    with pytest.raises(InputError, match=r"No file .*absent\.csv"):
        read_files(tmp_path / "absent.csv")
    with pytest.raises(InputError, match="is a folder"):
        read_files(tmp_path)


@pytest.mark.parametrize(
    ("kind", "start", "limit"),
    [
        ("ratings", "user,item\na,", limits.ID_CHARACTERS),
        ("ratings", "user,item,review\na,x,", limits.REVIEW_CHARACTERS),
        ("items", "item,title\nx,", limits.TITLE_CHARACTERS),
    ],
)
def test_text_has_limits(write, kind, start, limit):
    assert read_files(**{"ratings": None, kind: write(start + "é" * limit)}).items
    with pytest.raises(LimitError, match=f"line 2: .*{limit:,}"):
        read_files(**{"ratings": None, kind: write(start + "é" * (limit + 1))})


def test_groups_have_a_limit(write):
    rows = "".join(f"all,{n}\n" for n in range(limits.GROUP_SIZE))
    assert len(read_files(None, groups=write(rows)).groups["all"]) == limits.GROUP_SIZE
    with pytest.raises(LimitError, match='members in group "all"'):
        read_files(None, groups=write(rows + "all,extra"))


@pytest.mark.parametrize("pack", [gzip.compress, lambda data: zipped({"r.csv": data})])
def test_archives_have_a_limit(write, monkeypatch, pack):
    monkeypatch.setattr(limits, "ARCHIVE_BYTES", 1_000)
    with pytest.raises(LimitError, match="unpacked bytes"):
        read_files(write(pack(ROWS.encode())))


UNDER_A_CAP = """
import resource, sys
from grouprec_graph.core.errors import InputError
from grouprec_graph.readers import read_files
import psutil
cap = psutil.Process().memory_info().data + 500 * 2**20
resource.setrlimit(resource.RLIMIT_DATA, (cap, cap))
try:
    read_files(sys.argv[1])
except InputError as error:
    print(error)
"""


def run(script, path):
    command = [sys.executable, "-c", script, str(path)]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


@pytest.mark.skipif(sys.platform != "linux", reason="needs RLIMIT_DATA")
@pytest.mark.parametrize(
    ("start", "filler", "cause"),
    [
        (b"", b"ana,x,1\n", "200 times its size"),
        (b"", b"x", "line 2: the line is longer"),
        (b'a,"', b"x\n", "line 2: a quote opens"),
    ],
)
def test_four_gigabytes_are_refused_under_a_memory_cap(write, start, filler, cause):
    megabyte = gzip.compress(filler * (2**20 // len(filler)))
    path = write(gzip.compress(b"user,item,rating\n" + start) + megabyte * 4096)
    assert cause in run(UNDER_A_CAP, path)


def test_reading_a_file_imports_neither_pandas_nor_pooch(write):
    script = """
import sys
from grouprec_graph.readers import read_files
tables = read_files(sys.argv[1], items=sys.argv[1], groups=sys.argv[1])
print(len(tables.ratings), *{"pandas", "pooch"} & sys.modules.keys())
"""
    text = 'user;item;rating;time;title;group\na;x;3,5;2024-01-01;"U\np";g\n;;;;;\nb;x;;;;g\n'
    assert run(script, write(text)) == "1\n"
