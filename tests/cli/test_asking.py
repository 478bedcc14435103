"""The commands that read: their formats, and the shapes that programs rely on."""

import re
from pathlib import Path

import pytest

from grouprec_graph.store.neo4j.connection import statement
from tests.store.checks import assert_same

FILES = {
    "ratings": "user,item,rating\nana,alien,5\nana,heat,2\nben,alien,4\nben,up,3\n"
    "cleo,alien,5\ncleo,heat,1\ncleo,jaws,5\n",
    "trust": "truster,trustee\nana,cleo\n",
    "items": "item,title,tags\nalien,Alien (1979),\njaws,Jaws (1975),Thriller\n",
}
QUESTIONS = {
    "recommend ana ben": "Jaws (1975)",
    "predict ana ben --item Jaws --item up": "Jaws (1975)",
    "explain item jaws ana ben": "cleo",
    "explain neighbor cleo ana ben": "ana",
    "search JAWS": "Jaws (1975)",
    "stats": "ratings",
}


def test_every_question_in_every_format(run, club):
    for line, text in (QUESTIONS | {"group show friday": "ben", "datasets": club.dataset}).items():
        assert text in run(line).out
        assert text in str(run(line, "--format=json").json)
        header, *rows = table = run(line, "--format=csv").csv
        assert text in str(table) and rows and {len(row) for row in rows} == {len(header)}


def test_files_answer_as_the_stored_dataset_does(run, club, monkeypatch):
    for kind, text in FILES.items():
        Path(kind).write_text(text)
    wanted = [run(line, "--format=json").json for line in QUESTIONS]
    wanted[-1]["dataset"] = None
    monkeypatch.setenv("NEO4J_URI", "not an address")
    files = [f"--{kind}={kind}" for kind in FILES]
    assert_same([run(line, "--format=json", *files).json for line in QUESTIONS], wanted)


def test_the_promised_shapes(run, club):
    predicted = {"item", "title", "rating", "disagreement"}
    listed = run("recommend ben ana --format json").json
    assert (listed["members"], listed["method"]) == (["ben", "ana"], "blend")
    assert listed["items"][0].keys() >= predicted | {"rank", "score", "reason"}
    [item] = run("predict ana ben --item jaws --method ngr --format json").json["items"]
    assert item.keys() >= predicted and item["disagreement"] is None
    header, row = run("recommend --group friday --format csv").csv
    assert header == ["group", "rank", "item", "title", "score", "rating"]
    assert row[:4] == ["friday", "1", "jaws", "Jaws (1975)"]
    why = run("explain item jaws ana ben --format json").json
    assert why["terms"][0].keys() >= {"kind", "user", "contribution"}
    assert sum(term["contribution"] for term in why["terms"]) == pytest.approx(why["score"])
    assert why["score"] == pytest.approx(listed["items"][0]["score"])
    sizes = {"users": 3, "items": 4, "ratings": 7, "trust": 1}
    assert run("stats --format json").json.items() >= sizes.items()


def test_a_file_of_groups(run, club):
    Path("groups.csv").write_text("group,user\none,ana\none,ben\ntwo,cleo\n")
    line = "recommend --groups groups.csv -n 1"
    assert [one["group"] for one in run(line, "--format=json").json] == ["one", "two"]
    assert [row[0] for row in run(line, "--format=csv").csv] == ["group", "one", "two"]
    assert "two: cleo" in run(line).out


def test_show_cypher_prints_what_can_be_run(run, club, cypher):
    shown = run("recommend ana ben --show-cypher --format json")
    assert shown.json["items"] and statement("candidate_neighbors").rstrip() in shown.err
    written = run("item add dune --title", 'Dune "😀"', "--show-cypher")
    maps = re.findall(r"^:param (.*)$", shown.err + written.err, re.MULTILINE)
    parameters = cypher(f"RETURN [{', '.join(maps)}]")[0][0]
    assert any(one.get("members") == ["ana", "ben"] for one in parameters)
    assert 'Dune "😀"' in repr(parameters)


def test_help_and_version(command):
    assert "recommend" in command("--help").out
    assert re.fullmatch(r"\d+\.\d+\S*\n", command("--version").out)
