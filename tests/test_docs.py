"""The docs' examples run, their links lead somewhere, and they name every choice."""

import re
import sys
from types import ModuleType

import pytest

from grouprec_graph.cli.app import app
from grouprec_graph.cli.demo import CLUB, TABLES
from grouprec_graph.core import registry
from grouprec_graph.readers import read_files
from grouprec_graph.strategies import ratings
from tests import guides
from tests.cli.conftest import command, run  # noqa: F401
from tests.guides import ROOT, examples, text
from tests.methods.data import build, camps
from tests.store.fixtures import database, name, names  # noqa: F401

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.fixture
def demo(run, database, name):  # noqa: F811
    database.load(read_files(*(CLUB / f"{table}.csv" for table in TABLES)), name)
    return run


@pytest.mark.parametrize("page", ["commands", "groups", "explanations", "histories"])
def test_the_commands(demo, page):
    for line in filter(None, "".join(examples(f"docs/{page}.md", "sh")).splitlines()):
        assert demo(line.removeprefix("grouprec-graph")).out


def assert_real_output(run, page, monkeypatch):  # noqa: F811
    monkeypatch.setenv("COLUMNS", guides.COLUMNS)
    for line, shown in guides.steps(page):
        guides.assert_shows(shown, run(line.removeprefix("grouprec-graph")).out)


def test_the_readme_shows_real_output(demo, monkeypatch):
    assert_real_output(demo, "README.md", monkeypatch)


def test_the_example_by_hand(run, monkeypatch):  # noqa: F811
    monkeypatch.chdir(guides.EXAMPLES)
    assert_real_output(run, "docs/how-it-works.md", monkeypatch)


def test_the_library(run, database, name, capsys):  # noqa: F811
    exec("".join(examples("docs/library.md", "python")).replace('"club"', repr(name)), {})
    assert capsys.readouterr().out.startswith("ran ")
    assert database.open(name).group("friday").history[0].item == "ran"


def test_the_library_in_an_async_app(demo, name, capsys):  # noqa: F811
    exec("".join(examples("docs/service.md", "python")).replace('"demo"', repr(name)), {})
    assert capsys.readouterr().out.startswith("['ana', 'ben'] ")


def test_adding_a_method(demo, monkeypatch):
    module, (source, line, *_) = ModuleType("steady"), examples("docs/first-change.md", "python")
    exec(source, vars(module))
    monkeypatch.setitem(sys.modules, "grouprec_graph.methods.steady", module)
    exec(line, made := {"MethodEntry": registry.MethodEntry, "METHODS": {}})
    monkeypatch.setitem(registry.METHODS, "steady", made["METHODS"]["steady"])
    assert_real_output(demo, "docs/first-change.md", monkeypatch)
    [first] = (rec := build(camps())).recommend(["a0"], n=1, method="steady").items
    assert rec.explain_item(first.item, ["a0"], method="steady").score == first.rating


def test_adding_a_strategy(monkeypatch):
    *_, function, line = examples("docs/first-change.md", "python")
    made = vars(ratings) | {"StrategyEntry": registry.StrategyEntry, "STRATEGIES": {}}
    exec(function + line, made)
    monkeypatch.setattr(ratings, "cautious", made["cautious"], raising=False)
    monkeypatch.setitem(registry.STRATEGIES, "cautious", made["STRATEGIES"]["cautious"])
    [one] = build(camps()).recommend(["a0", "b0"], n=1, strategy="cautious").items
    low, high = sorted(one.predictions.values())
    assert low < one.rating < (low + high) / 2


def test_every_choice_and_command_is_described():
    choices = registry.SIMILARITIES + registry.THRESHOLDS + registry.BALANCES
    for choice in (*registry.METHODS, *registry.STRATEGIES, *choices):
        assert f"{choice}`" in text("docs/methods.md"), f"Describe {choice} in docs/methods.md."
    for one in (*app.registered_commands, *app.registered_groups):
        assert f"`{one.name}" in text("docs/commands.md")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text(page)):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            titles = re.findall(r"^#+ (.*)", text(target), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w -]", "", one).lower().replace(" ", "-") for one in titles
            ]
