"""A mistake gives a short error and changes nothing, and users' text stays text."""

import csv
import gzip
import logging
import socket
from pathlib import Path

import pytest

from grouprec_graph.core import limits
from tests.store import plain
from tests.store.checks import stored


def test_mistakes(run, club, name):
    rows = "".join(f"u{at},i{at},3\n" for at in range(5000))
    Path("cut.csv.gz").write_bytes(gzip.compress(f"user,item,rating\n{rows}".encode())[:-200])
    Path("high.csv").write_text("user,item,rating\nana,up,3\nana,jaws,9\n")
    crowd = " ".join(f"u{at}" for at in range(limits.GROUP_SIZE + 1))
    before = club._stored.header()
    for line, words in {
        "recommend anna": f'No user "anna" in dataset "{name}". Did you mean "ana"?',
        "recommend": "The group is empty",
        "recommend --group friday --absent ana --absent ben": "The group is empty",
        "recommend --group fryday": 'Did you mean "friday"?',
        "recommend ana --method ngr --strategy fair": "cannot use",
        f"recommend {crowd}": "The limit is 1,000",
        f"recommend ana -n {limits.LIST_LENGTH + 1}": "The limit is 1,000",
        f"group create big {crowd} --new": "The limit is 1,000",
        f"rate {'x' * (limits.ID_CHARACTERS + 1)} up 3 --new": "The limit is 256",
        "rate anna up 3": "--new",
        "rate ana up 6": "refresh --scale 1 6",
        "rate ana up nan": "finite",
        "rate \udcff up 3 --new": "not valid Unicode",
        "create --scale 5 1 --dataset other": "the lower first",
        "create --scale 1 5": "exists",
        f"load files --ratings cut.csv.gz --dataset {name} --replace": "cut.csv.gz",
        "load files --ratings cut.csv.gz --append": "cut.csv.gz",
        "load files --ratings high.csv --append": "line 3",
        "load files --ratings missing.csv": "missing.csv",
        "restore .": "not a whole export",
        "export .": "in use",
    }.items():
        assert words in run.error(line)
    assert club._stored.header() == before and stored(club) == plain.club()


def test_a_server_that_is_down(run, monkeypatch):
    Path("some.csv").write_text("user,item,rating\nana,up,3\nana,jaws,4\n")
    with socket.socket() as unused:  # bound, so that nobody else gets the port, but not listening
        unused.bind(("127.0.0.1", 0))
        for scheme in ("bolt", "neo4j"):
            uri = f"{scheme}://127.0.0.1:{unused.getsockname()[1]}"
            monkeypatch.setenv("NEO4J_URI", uri)
            for line in ("recommend ana", "rate ana up 3", "load files --ratings some.csv"):
                assert f"{uri} does not answer" in run.error(line)


def test_a_wrong_password_or_database(run, club, monkeypatch):
    """Just one try: three in a row would lock the other tests out."""
    with monkeypatch.context() as patch:
        patch.setenv("NEO4J_PASSWORD", "not-the-secret")
        message = run.error("rate ana up 3")
    assert "refused the password" in message and "not-the-secret" not in message
    monkeypatch.setenv("NEO4J_DATABASE", "nowhere")
    assert 'no database "nowhere"' in run.error("rate ana up 3")
    assert stored(club) == plain.club()


def test_the_password_is_never_shown(run, club, neo4j_address, monkeypatch, caplog):
    secret = neo4j_address.password
    with caplog.at_level(logging.DEBUG):
        said = [run(line, "--show-cypher") for line in ("rate ana up 3", "stats", "export out")]
    exported = [path.read_text() for path in Path("out").iterdir()]
    monkeypatch.setenv("NEO4J_URI", neo4j_address.uri.replace("//", f"//neo4j:{secret}@"))
    said.append(run.error("stats"))
    assert "LOGON" in caplog.text and "NEO4J_PASSWORD" in said[-1]
    assert secret not in f"{said}{exported}{caplog.text}"


HOSTILE = ["=1+1", "[bold]x[/bold]:smile:", "a\x1b[2J\x9b\x07b", "'\"}) DETACH DELETE n //`$x"]


def harmless(output, form="table"):
    assert not set("\x1b\x9b\x07") & set(output.out + output.err), output
    if form == "csv":
        assert not [cell for row in output.csv for cell in row if cell.startswith("=")], output
    return output


@pytest.mark.parametrize("form", ["table", "csv", "json"])
def test_text_stays_text(run, database, names, form):
    formula, markup, escape, query = HOSTILE
    name = names(escape + markup)
    tables = {
        "ratings": [("user", "item", "rating")]
        + [(user, item, len(user + item) % 5) for user in HOSTILE for item in ("up", "heat")]
        + [(user, item, 4) for user in (formula, escape) for item in HOSTILE],
        "trust": [("truster", "trustee"), (markup, escape), (query, formula)],
        "items": [("item", "title", "tags"), *((text, f"{text} film", text) for text in HOSTILE)],
        "groups": [("group", "user"), (formula, markup), (formula, query), (escape, escape)],
    }
    for kind, rows in tables.items():
        with Path(kind).open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows(rows)

    def say(line, *more, **how):
        return harmless(run(line, *more, "--dataset", name, "--format", form, **how), form)

    say("load files --show-cypher", *(f"--{kind}={kind}" for kind in tables))
    listed = say("recommend --show-cypher --group", formula)
    if form == "json":
        assert {one["item"] for one in listed.json["items"]} == set(HOSTILE)
    else:
        assert f"{markup} film" in listed.out and r"a\x1b[2J\x9b\x07b film" in listed.out
    say("recommend --groups groups")
    say("predict", *HOSTILE, "--item", formula, "--item", escape)
    say("explain item", escape, markup, query)
    say("explain item", formula, escape, formula)
    say("explain neighbor", escape, markup, formula)
    say("group choose", formula, escape, "--guest", escape)
    say("group show", formula)
    say("group show")
    say("search film")
    say("stats")
    say("rate", escape, formula, 1, "--review", query)
    say("export", f"{escape}out")
    say("forget", escape, typed="y\n")
    harmless(run("datasets --format", form), form)
    for line in ("recommend", "group show", "recommend a --tag", "unrate x", "restore"):
        say(line, f"{escape}!", status=1)
    assert stored(database.open(name)).users == {formula, markup, query}
