import csv
import json
import sys

import networkx as nx
import pytest
import typer

from grouprec_graph.cli import research
from grouprec_graph.cli.bundles import unbundled
from grouprec_graph.core.errors import InputError
from grouprec_graph.evaluation import EvaluationOptions, evaluate
from grouprec_graph.readers import read_frames
from tests.evaluation import planted


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for name, frame in zip(("ratings", "trust", "groups"), planted.frames(), strict=True):
        frame.to_csv(f"{name}.csv", index=False)

    def command(line):
        name, *arguments = line.split()
        app = typer.Typer()
        app.command()(unbundled(getattr(research, name)))
        app([*arguments, "--ratings", "ratings.csv", "--trust", "trust.csv"], standalone_mode=False)
        return capsys.readouterr().out

    return command


def test_evaluate_prints_what_the_library_returns(run):
    printed = run(
        "evaluate --method gritrust --strategy least-misery --split time --group-kind similar "
        "--size 2 --count 8 -n 5 --shortlist 9 --seed 3 --format json"
    )
    options = EvaluationOptions(
        methods=["gritrust"],
        strategies=["least-misery"],
        split="time",
        group_kind="similar",
        sizes=[2],
        count=8,
        n=5,
        shortlist=9,
        seed=3,
    )
    assert json.loads(printed) == json.loads(
        json.dumps(evaluate(read_frames(*planted.frames()[:2]), options).to_dict())
    )


def test_a_groups_file_means_those_groups(run):
    assert "4 groups of your own" in " ".join(run("evaluate --groups groups.csv").split())
    with pytest.raises(InputError, match="leave out --group-kind"):
        run("evaluate --groups groups.csv --group-kind random")


def test_reproduce_prints_the_figures_that_it_writes(run, tmp_path):
    printed = run("reproduce ngr --count 4 --format csv --out found")
    written = (tmp_path / "found/figures.csv").read_text("utf-8")
    assert list(csv.reader(printed.splitlines())) == list(csv.reader(written.splitlines()))
    assert "neighbors,40,dpgr," in printed


def test_analyze_prints_and_exports_the_network(run):
    printed = json.loads(run("analyze --graphml trust.graphml --format json"))
    assert printed["network"]["links"] == nx.read_graphml("trust.graphml").size() == 20


def test_a_method_is_imported_by_name_and_the_result_runs_again(run, tmp_path, monkeypatch):
    monkeypatch.setattr("sys.path", [*sys.path])
    (tmp_path / "my_methods.py").write_text(
        "def first(train, item='i0'):\n    return lambda members: {item: 1}\n"
    )
    line = "evaluate --method my_methods:first --format json"
    printed = run(f"{line} --sweep item=i1,i2 --count 8 --write-splits split")
    assert [*json.loads(printed)["experiments"]["lists"]["rows"]][1] == "first item=i2"
    (tmp_path / "result.json").write_text(printed)
    assert run(f"{line} --rerun result.json") == printed
    with pytest.raises(InputError, match="Cannot import"):
        run("evaluate --method my_methods:second")
