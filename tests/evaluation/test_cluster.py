"""A real Dask scheduler with two worker processes, on loopback."""

import json
import os
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import pytest

from grouprec_graph.core.errors import InputError, UnavailableError
from grouprec_graph.evaluation import EvaluationOptions, evaluate
from grouprec_graph.runtime.parallel import stream
from tests.evaluation import planted
from tests.runtime import parallel_tasks as tasks

pytestmark = pytest.mark.slow
TABLES = planted.full()


@pytest.fixture
def cluster(tmp_path):
    """The address, the scheduler's process and the workers'."""
    distributed = pytest.importorskip("distributed")
    file, environment = tmp_path / "scheduler.json", {"PYTHONPATH": str(Path(__file__).parents[2])}
    common = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    with ExitStack() as stack:

        def start(*arguments):
            command = [sys.executable, "-m", "dask", *arguments, *common, "--scheduler-file", file]
            process = subprocess.Popen(command, env=os.environ | environment, cwd=tmp_path)
            stack.callback(process.wait)
            stack.callback(process.kill)
            return process

        scheduler = start("scheduler", "--port", "0")
        workers = [start("worker", "--no-nanny", "--nthreads", "1") for _ in range(2)]
        deadline = time.monotonic() + 60
        while not (file.exists() and file.stat().st_size) and time.monotonic() < deadline:
            time.sleep(0.1)
        address = json.loads(file.read_text())["address"]
        with distributed.Client(address, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=60)
        yield address, scheduler, workers


def test_a_cluster_and_local_workers_give_the_results_of_one_process(cluster):
    alone = evaluate(TABLES, EvaluationOptions(workers=1))
    assert evaluate(TABLES, EvaluationOptions(scheduler=cluster[0])) == alone
    assert evaluate(TABLES, EvaluationOptions(workers=2)) == alone
    options = EvaluationOptions(methods=["ngr"], scheduler=cluster[0])
    with pytest.raises(InputError, match=r'^"ngr" needs ratings'):
        evaluate(planted.only(), options)


@pytest.mark.parametrize("victim", [0, 1])
def test_a_worker_killed_midway_changes_nothing(cluster, victim):
    address, _, workers = cluster
    answers = stream(tasks.slowly, tasks.build, range(120), scheduler=address)
    found = [next(answers) for _ in range(40)]
    assert {pid for _, pid in found} == {worker.pid for worker in workers}
    workers[victim].kill()
    found += answers
    alone = stream(tasks.describe, tasks.build, range(120), workers=1)
    assert [answer for answer, _ in found] == list(alone)


def test_a_scheduler_killed_midway_is_an_error(cluster):
    address, scheduler, _ = cluster
    answers = stream(tasks.slowly, tasks.build, range(500), scheduler=address)
    next(answers)
    scheduler.kill()
    with pytest.raises(UnavailableError, match="Lost the Dask scheduler"):
        list(answers)
