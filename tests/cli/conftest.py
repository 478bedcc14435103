import csv
import io
import json
import shlex
import sys
from typing import NamedTuple

import pytest

from grouprec_graph.cli import main
from tests.store.fixtures import club, cypher, database, environment, name, names  # noqa: F401


class Output(NamedTuple):
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def csv(self):
        return list(csv.reader(io.StringIO(self.out)))


class Command:
    """Runs the command in this process. `line` is split as by a shell; `more` goes as it is."""

    def __init__(self, monkeypatch, capsys):
        self._patch, self._capsys = monkeypatch, capsys

    def __call__(self, line, *more, status=0, typed=None):
        """With `typed`, stdin is a terminal at which that is typed."""
        stdin = io.StringIO(typed)
        stdin.isatty = lambda: typed is not None
        self._patch.setattr(sys, "stdin", stdin)
        self._patch.setattr(sys, "argv", ["grouprec-graph", *shlex.split(line), *map(str, more)])
        with pytest.raises(SystemExit) as ended:  # any other exception would be a traceback
            main()
        output = Output(*self._capsys.readouterr())
        assert ended.value.code == status, output
        return output

    def error(self, line, *more):
        """The one line with which the command fails."""
        out, err = self(line, *more, status=1)
        last = err.splitlines()[-1]
        assert not out and last.startswith("Error: ") and len(last) < 500, (out, err)
        return last


@pytest.fixture
def command(monkeypatch, capsys, tmp_path):
    """The command with no server named, in an empty folder."""
    monkeypatch.chdir(tmp_path)
    return Command(monkeypatch, capsys)


@pytest.fixture
def run(command, neo4j_address, name, monkeypatch):  # noqa: F811
    """The command on the tests' server, with the test's own dataset as the default."""
    for variable, value in (environment(neo4j_address) | {"GROUPREC_GRAPH_DATASET": name}).items():
        monkeypatch.setenv(variable, value)
    return command
