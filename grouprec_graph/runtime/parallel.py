"""Many tasks on the same data: in this process, on the other cores too, or on a Dask cluster."""

import gc
import os
import pickle
import signal
import threading
import time
import warnings
from collections import deque
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import cached_property, partial
from importlib import import_module
from multiprocessing import resource_tracker
from queue import SimpleQueue
from typing import Any

from grouprec_graph.core.errors import InputError, UnavailableError, missing_extra, quoted

MANY_TASKS = 20  # fewer are done before a worker is up
AHEAD = 32  # for each process, the tasks begun and not yet yielded
WORKER_BYTES, GROWTH = 250 * 2**20, 6  # a worker's own memory, and its data's over their pickle
CONNECT_SECONDS, WORKER_SECONDS = 3, 30  # the waits for a Dask scheduler, and for its first worker
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


def stream[Data, Task, Answer](
    function: Callable[[Data, Task], Answer],
    build: Callable[[], Data],
    tasks: Sequence[Task],
    *,
    built: Data | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
) -> Generator[Answer]:
    """Yield `function(build(), task)` for each task in order. Each process builds the data once.

    `built` saves building it here, and may be read from another thread. `workers` counts this
    process; with None, a job of many tasks takes every core that memory allows.
    Everything else must be picklable.
    """
    if workers is not None and (type(workers) is not int or workers < 1):
        raise InputError(f"`workers=` needs a whole number from 1 up, not {workers!r:.40}.")
    if scheduler is None:
        return _locally(_Job(function, build), built, tasks, workers)
    if workers is not None:
        raise InputError("Give `workers=` or `scheduler=`, not both: a cluster has its own.")
    return _on_dask(_Job(function, build), tasks, scheduler)


class _Job[Data, Task, Answer]:
    """Travels without its data, which it builds once wherever it arrives."""

    def __init__(self, function: Callable[[Data, Task], Answer], build: Callable[[], Data]) -> None:
        self.function, self.build = function, build

    def __reduce__(self) -> tuple[Any, ...]:
        return _Job, (self.function, self.build)

    @cached_property
    def data(self) -> Data:
        return self.build()

    def do(self, task: Task) -> Answer:
        return self.function(self.data, task)


type _AnyJob = _Job[Any, Any, Any]


def _locally(job: _AnyJob, built: Any, tasks: Sequence[Any], workers: int | None) -> Generator[Any]:
    if built is not None:
        job.data = built
    if len(tasks) < 2 or workers == 1 or (workers is None and len(tasks) < MANY_TASKS):
        yield from map(job.do, tasks)
        return
    import cloudpickle
    import loky
    import psutil

    pickled = cloudpickle.dumps(job)  # as bytes, so that no start waits for the worker's imports
    room = psutil.virtual_memory().available // (WORKER_BYTES + GROWTH * len(pickled))
    if others := workers - 1 if workers else min(loky.cpu_count() - 1, room):
        yield from _with_workers(job, pickled, tasks, others)
    else:
        yield from map(job.do, tasks)


def _with_workers(
    job: _AnyJob, pickled: bytes, tasks: Sequence[Any], others: int
) -> Generator[Any]:
    """Each task goes to whoever is free first: this process, or a worker once one is up."""
    import loky  # unlike the standard library's workers, its own never rerun `__main__`

    free: SimpleQueue[Callable[[Any], Any]] = SimpleQueue()
    free.put(job.do)
    places = 2 * others  # so that a worker finds its next task waiting

    def elsewhere(task: Any) -> Any:
        return pool.submit(_in_worker, task).result()

    def offer_places(_: object) -> None:
        for _ in range(places):
            free.put(elsewhere)

    def anywhere(task: Any) -> Any:
        do = free.get()
        try:
            return do(task)
        finally:
            free.put(do)

    pool = loky.ProcessPoolExecutor(
        others, initializer=_start_worker, initargs=(pickled, os.getpid()), env=_ONE_THREAD
    )
    threads = ThreadPoolExecutor(1 + places, initializer=_hold_interrupts)
    try:
        threads.submit(lambda: pool.submit(os.getpid).add_done_callback(offer_places))
        yield job.do(tasks[0])  # alone, so that only one process compiles, and Ctrl-C can stop it
        yield from threads.map(anywhere, tasks[1:], buffersize=AHEAD * (others + 1))
    except loky.BrokenProcessPool as error:
        raise UnavailableError(
            "A worker process died, perhaps for lack of memory. Try again with `workers=1`."
        ) from error
    finally:
        threads.shutdown(cancel_futures=True)
        pool.shutdown(kill_workers=True)


def _hold_interrupts() -> None:
    """Workers that this thread starts never see Ctrl-C, so none prints a traceback."""
    if os.name == "posix":
        resource_tracker.ensure_running()  # starting it later would lift the mask
        signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})


_worker_job: _AnyJob


def _start_worker(pickled: bytes, parent: int) -> None:
    global _worker_job
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with, args=(parent,), daemon=True).start()
    gc.set_threshold(100_000)
    _worker_job = pickle.loads(pickled)
    _worker_job.data = _worker_job.build()


def _end_with(parent: int) -> None:
    """A parent that is killed cannot end its workers."""
    while os.getppid() == parent or os.name == "nt":
        time.sleep(0.5)
    os._exit(1)


def _in_worker(task: Any) -> Any:
    return _worker_job.do(task)


def _on_dask(job: _AnyJob, tasks: Sequence[Any], scheduler: str) -> Generator[Any]:
    try:
        dask = import_module("distributed")
    except ImportError:
        raise missing_extra("dask", "`scheduler=`") from None
    where = f"the Dask scheduler at {quoted(scheduler)}"
    try:
        client = dask.Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise UnavailableError(
            f"Cannot reach {where}. Check that it runs, and give it as tcp://HOST:PORT."
        ) from error
    with closing(client):
        try:
            client.wait_for_workers(1, timeout=WORKER_SECONDS)
        except TimeoutError as error:
            raise UnavailableError(f"No worker has joined {where}. Start one.") from error
        submit = partial(client.submit, pure=False)
        try:
            # Values go inside `partial`, where Dask neither searches nor rebuilds them. As a task,
            # unlike scattered data, the job outlives the death of any worker.
            with warnings.catch_warnings(action="ignore", category=UserWarning):  # of its size
                shared = submit(partial(_Job, job.function, job.build))
            begun = deque(submit(partial(_Job.do, task=task), shared) for task in tasks)
            while begun:
                yield begun.popleft().result()
        except (dask.KilledWorker, dask.CancelledError, OSError) as error:
            raise UnavailableError(f"Lost {where}, or its workers. See their logs.") from error
