"""An export and its restore are an exact round trip, and a damaged one is refused."""

import hashlib
import json
import shutil
from pathlib import Path

import pytest

from grouprec_graph import ConflictError, InputError
from grouprec_graph.core import limits
from grouprec_graph.store import exports
from tests.store.checks import assert_figures_match_edges, assert_same, stored
from tests.store.plain import Plain, generated, odd_ids

EXPORT = Path(__file__).parent.parent / "fixtures/format-1/export"
USERS, ITEMS = odd_ids("u", 40), odd_ids("i", 30)


def files(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_round_trip(database, cypher, name, tmp_path):
    database.load(generated(reviews=True).tables(), name)
    live = database.open(name)
    live.remove_item(ITEMS[3])
    live.add_item("007")
    live.rate("line\nbreak\u2028\x00", "007", 10 / 3, review='superb\r\n"quoted" \x1b', new=True)
    live.choose("friday", ITEMS[9], guests=[USERS[7]])
    live.choose("friday", ITEMS[1], absent=[USERS[0]])
    live.remove_members("😀", [USERS[2], USERS[-1]])

    def everything():
        asked = [{"strategy": "fair"}, {"method": "cngr1"}, {"method": "cngr2"}]
        return [live.recommend(group="friday", **options) for options in asked], live.groups()

    data, answers = stored(live), everything()
    live.export(tmp_path / "first")
    database.drop(name)
    assert database.restore(tmp_path / "first").dataset == name
    assert stored(live) == data
    assert_same(everything(), answers)
    assert_figures_match_edges(cypher, name)
    live.export(tmp_path / "second")
    assert files(tmp_path / "second") == files(tmp_path / "first")


def test_a_dataset_with_no_data(database, names, tmp_path):
    first, second = names(), names()
    database.create(first, (-2, 2))
    database.open(first).export(tmp_path)
    with pytest.raises(ConflictError, match="replace=True"):
        database.restore(tmp_path)
    database.restore(tmp_path, second)
    assert stored(database.open(second)) == Plain((-2, 2))


def test_an_export_overwrites_nothing(club, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    for target in (tmp_path, tmp_path / "notes.txt"):
        with pytest.raises(ConflictError, match="in use"):
            club.export(target)
    for target in (tmp_path / "notes.txt" / "below", tmp_path / ("x" * 300)):
        with pytest.raises(InputError, match="Cannot write"):
            club.export(target)
    assert files(tmp_path) == {"notes.txt": b"mine"}


@pytest.mark.parametrize("step", ["write_text", "rename"])
def test_an_export_that_was_killed_does_not_block_the_next(club, tmp_path, monkeypatch, step):
    """Like SIGTERM, it ends with no clean-up: before the manifest, or among the moves."""
    real = getattr(Path, step)

    def die(path, *more, **named):
        if path.name == "manifest.json":
            raise SystemExit
        return real(path, *more, **named)

    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(Path, step, die)
        patch.setattr(shutil, "rmtree", lambda *_, **__: None)
        club.export(tmp_path)
    assert list(tmp_path.iterdir())
    club.export(tmp_path)
    assert files(tmp_path).keys() == {*exports.TABLES, exports.MANIFEST}
    assert Plain.of(exports.read(tmp_path).tables) == stored(club)


@pytest.fixture
def copy(tmp_path):
    return shutil.copytree(EXPORT, tmp_path / "export")


@pytest.mark.parametrize("file", sorted(files(EXPORT)))
def test_a_file_that_is_cut_short_or_missing(copy, file):
    (copy / file).write_bytes((copy / file).read_bytes()[:-5])
    with pytest.raises(InputError, match=r"cut short|not a valid export"):
        exports.read(copy)
    (copy / file).unlink()
    with pytest.raises(InputError, match=f"not a whole export.*{file}"):
        exports.read(copy)


def rewrite(folder, file, old, new):
    """Change a file, and put its checksum right."""
    before = (folder / file).read_bytes()
    assert old.encode() in before
    (folder / file).write_bytes(before.replace(old.encode(), new.encode(), 1))
    if file != "manifest.json":
        manifest = json.loads((folder / "manifest.json").read_text())
        manifest["sha256"][file] = hashlib.sha256((folder / file).read_bytes()).hexdigest()
        (folder / "manifest.json").write_text(json.dumps(manifest))


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        ("manifest.json", '"club"', "[]"),
        ("manifest.json", "5.0", "4.0"),
        ("manifest.json", '"scale"', '"range"'),
        ("dictionary.bin", "dull", "dill"),
        ("users.jsonl", '"cleo"', '"clea"'),
        ("users.jsonl", '{"user": "ben"}', "[" * 100_000),
        ("items.jsonl", '"Dr. No (1962)"', '"\\ud800"'),
        ("items.jsonl", '["Spy", "Thriller"]', '"Spy"'),
        ("items.jsonl", '"Spy"', '"\\ud800"'),
        (
            "items.jsonl",
            '{"item": "up"',
            '{"item": "heat", "title": "x", "tags": []}\n{"item": "up"',
        ),
        ("ratings.jsonl", '"heat"', '"alien"'),
        ("ratings.jsonl", "5.0", "NaN"),
        ("ratings.jsonl", "5.0", "null"),
        ("ratings.jsonl", "1700000000000", "1" + "0" * 30),
        ("ratings.jsonl", '"dull"', '"\\ud800"'),
        ("ratings.jsonl", '"dull"', "[]"),
        ("ratings.jsonl", "dull", "x" * limits.LINE_BYTES),
        ("trust.jsonl", '"cleo"', '"ana"'),
        ("trust.jsonl", "0.5", "-1"),
        ("groups.jsonl", '"ben"', '"nobody"'),
        ("groups.jsonl", '"ben"', '"ana"'),
        ("evenings.jsonl", "0.5", "Infinity"),
        ("evenings.jsonl", "0.5", "-3"),
        ("evenings.jsonl", "1700000500000", "1" + "0" * 30),
        ("evenings.jsonl", '"friday"', '"monday"'),
    ],
    ids=lambda text: text[:20],
)
def test_an_export_that_was_edited_wrongly(database, name, copy, file, old, new):
    before = database.datasets()
    rewrite(copy, file, old, new)
    with pytest.raises(InputError):
        database.restore(copy, name)
    assert database.datasets() == before


def test_an_export_of_a_newer_format(database, club, name, copy):
    before = club._stored.header()
    rewrite(copy, "manifest.json", '"format": 1', '"format": 3')
    with pytest.raises(ConflictError, match=r"format 3.*Upgrade"):
        database.restore(copy, name, replace=True)
    assert club._stored.header() == before
