import os
import signal
import socket
import subprocess
import sys
import threading
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

from grouprec_graph.core.errors import InputError, NotFoundError, UnavailableError
from grouprec_graph.runtime import parallel
from grouprec_graph.runtime.parallel import stream
from tests.runtime import parallel_tasks as tasks
from tests.runtime.local_db.support import wait_until

ROOT = Path(__file__).parents[2]
ENVIRONMENT = {"PYTHONPATH": str(ROOT)}
HERE, PLENTY = os.getpid(), 3000
UNGUARDED = """
import os
from grouprec_graph.runtime.parallel import stream
from tests.runtime.local_db.support import wait_until
from tests.runtime import parallel_tasks as tasks

print("script", flush=True)
try:
    for _, pid, _ in stream(tasks.whereabouts, tasks.build, range(3000), workers=2):
        if pid != os.getpid():
            print(pid, flush=True)
except KeyboardInterrupt:
    pass
"""


def test_a_small_job_stays_here_and_uses_the_callers_data(monkeypatch):
    monkeypatch.setattr(parallel, "_with_workers", None)
    data = tasks.build()
    answers = list(stream(tasks.whereabouts, tasks.build, range(4), built=data))
    assert answers == [(task, HERE, id(data)) for task in range(4)]
    assert list(stream(tasks.describe, tasks.build, [7])) == [(7, "the data")]


def test_a_long_job_is_shared_in_order_and_closing_it_ends_the_worker(monkeypatch):
    monkeypatch.setattr("loky.cpu_count", lambda: 2)
    answers, seen = stream(tasks.whereabouts, tasks.build, range(PLENTY)), []
    while sum(pid != HERE for _, pid, _ in seen) < 10:
        seen.append(next(answers))
    answers.close()
    assert [task for task, _, _ in seen] == list(range(len(seen)))
    places = dict(both := {(pid, data) for _, pid, data in seen})
    assert len(both) == len(places) == 2  # each process built the data once
    [worker] = places.keys() - {HERE}
    assert not psutil.pid_exists(worker)


def test_an_error_comes_in_its_turn_and_few_tasks_after_it_are_begun(tmp_path):
    answers = stream(tasks.note, partial(Path, tmp_path), range(PLENTY), workers=2)
    assert [next(answers) for _ in range(40)] == list(range(40))
    with pytest.raises(NotFoundError, match="No task 40"):
        next(answers)
    assert len(list(tmp_path.iterdir())) <= 41 + 2 * parallel.AHEAD


@pytest.mark.parametrize(
    ("free", "size", "workers"), [(0.5, 0, []), (3.5, 0, [3]), (3.5, 1, [1]), (100, 0, [7])]
)
def test_a_long_job_takes_the_cores_that_memory_allows(monkeypatch, free, size, workers):
    unit, started = 60_000, []
    monkeypatch.setattr(parallel, "WORKER_BYTES", unit)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=free * unit))
    monkeypatch.setattr("loky.cpu_count", lambda: 8)
    monkeypatch.setattr(parallel, "_with_workers", lambda *given: started.append(given[-1]) or ())
    build = partial(list, [bytes(size * unit // parallel.GROWTH)])
    list(stream(tasks.describe, build, range(parallel.MANY_TASKS)))
    assert started == workers


def test_a_job_that_ends_before_its_workers_are_up_leaves_no_thread(capfd):
    large, before = partial(list, ["long" * 100_000]), threading.active_count()
    assert len(list(stream(tasks.describe, large, [1, 2], workers=3))) == 2
    wait_until(lambda: threading.active_count() <= before)
    assert not capfd.readouterr().err


def test_a_workers_error_arrives_unchanged():
    with pytest.raises(NotFoundError, match=r'^No user "x"\.$'):
        list(stream(tasks.fail_elsewhere, tasks.build, [HERE] * PLENTY, workers=2))


def test_a_dead_worker_is_an_error_with_advice():
    with pytest.raises(UnavailableError, match="`workers=1`"):
        list(stream(tasks.die_elsewhere, tasks.build, [HERE] * PLENTY, workers=2))


@pytest.mark.parametrize("ending", ["interrupt", pytest.param("kill", marks=pytest.mark.slow)])
def test_a_script_with_no_main_guard_runs_once_and_leaves_no_worker(tmp_path, ending):
    (tmp_path / "script.py").write_text(UNGUARDED)
    with subprocess.Popen(
        [sys.executable, tmp_path / "script.py"],
        env=os.environ | ENVIRONMENT,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as script:
        assert script.stdout.readline() == "script\n"
        worker = int(script.stdout.readline())
        if ending == "interrupt":
            os.killpg(script.pid, signal.SIGINT)
        else:
            script.kill()
        out, errors = script.communicate(timeout=60)  # a living worker would hold the pipes open
    assert "script" not in out
    if ending == "interrupt":
        assert not errors
        assert not psutil.pid_exists(worker)


@pytest.mark.parametrize(
    "options", [{"workers": 0}, {"workers": 1.5}, {"workers": 2, "scheduler": "unused"}]
)
def test_bad_options_are_refused_at_the_call(options):
    with pytest.raises(InputError, match="`workers=`"):
        stream(tasks.describe, tasks.build, [], **options)


def test_dask_names_its_extra_when_absent(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(UnavailableError, match=r"grouprec-graph\[dask\]"):
        list(stream(tasks.describe, tasks.build, [1], scheduler="unused"))


def test_an_unreachable_scheduler_is_an_error(monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr(parallel, "CONNECT_SECONDS", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        with pytest.raises(UnavailableError, match="Cannot reach the Dask scheduler"):
            list(stream(tasks.describe, tasks.build, [1], scheduler=address))
