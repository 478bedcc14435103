"""Many tasks on one dataset: in this process, on the other cores too, or on a Dask cluster.

Starting a worker waits until it has imported this module and read its data. So this module imports
little, the data travels as bytes, and a thread does the waiting.
"""

from __future__ import annotations

import concurrent.futures as futures
import gc
import os
import pickle
import signal
import threading
import time
import uuid
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import cached_property, partial
from importlib import import_module
from operator import length_hint
from typing import TYPE_CHECKING, Any, TypeVar

from grouprec_graph.core.errors import InputError, UnavailableError, missing_extra, quoted

if TYPE_CHECKING:
    from grouprec_graph.core.tables import Tables
    from grouprec_graph.store.memory import MemoryGraph

Task = TypeVar("Task")
Answer = TypeVar("Answer")

WORTH_WORKERS = 1.5  # seconds of work left; a worker needs about half of one to start
QUEUED = 3  # tasks handed to each worker at a time
AHEAD = 12  # for each worker, the tasks begun and not yet yielded
WORKER_BYTES, RATING_BYTES, TEXT_BYTES = 250 * 2**20, 100, 5  # for itself, a rating, a character
CONNECT_SECONDS, WORKER_SECONDS = 3, 30  # the waits for a Dask scheduler, and for its first worker


def stream[Task, Answer](
    function: Callable[[MemoryGraph, Task], Answer],
    tables: Tables,
    tasks: Iterable[Task],
    *,
    name: str | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    graph: MemoryGraph | None = None,
    long: bool = False,
) -> Generator[Answer]:
    """Yield `function(graph, task)` for each task in order, reading few tasks ahead.

    `workers` counts this process. With None, every core is used that memory allows: at once for a
    `long` job, else when the pace shows that it pays, which is sooner where `tasks` has a length.
    `graph` saves building one from `tables` here.
    `function` must be importable, and tasks and answers picklable.
    """
    if workers is not None and (type(workers) is not int or workers < 1):
        raise InputError(f"--workers needs a whole number from 1 up, not {workers!r:.40}.")
    dataset = _Dataset(tables, name)
    if scheduler is None:
        return _locally(function, dataset, graph, iter(tasks), workers, long)
    if workers is not None:
        raise InputError("Give --workers or --scheduler, not both: a cluster has its own workers.")
    return _on_dask(function, dataset, iter(tasks), scheduler)


class _Dataset:
    """Travels as tables, and builds its graph once wherever it arrives."""

    def __init__(self, tables: Tables, name: str | None) -> None:
        self.tables, self.name = tables, name

    def __reduce__(self) -> tuple[Any, ...]:
        return _Dataset, (self.tables, self.name)

    @cached_property
    def graph(self) -> MemoryGraph:
        from grouprec_graph.store.memory import MemoryGraph

        return MemoryGraph.of(self.tables, self.name)


def _locally[Task, Answer](
    function: Callable[[MemoryGraph, Task], Answer],
    dataset: _Dataset,
    graph: MemoryGraph | None,
    tasks: Iterator[Task],
    workers: int | None,
    long: bool,
) -> Generator[Answer]:
    graph = graph or dataset.graph
    if workers is None and not long:
        spent = 0.0
        for done, task in enumerate(tasks):
            began = time.perf_counter()
            answer = function(graph, task)
            if done:  # the first task also loads the compiled loops, so it sets no pace
                spent += time.perf_counter() - began
            yield answer
            if done and spent / done * length_hint(tasks, done) > WORTH_WORKERS:
                break
        else:
            return
    if others := workers - 1 if workers else _room(dataset.tables):
        yield from _with_workers(function, dataset, graph, tasks, others)
    else:
        yield from (function(graph, task) for task in tasks)


def _room(tables: Tables) -> int:
    """How many workers the other cores can run, and the free memory can hold."""
    import psutil
    from loky import cpu_count

    text = sum(map(len, filter(None, tables.ratings.review or ())))
    each = WORKER_BYTES + RATING_BYTES * len(tables.ratings) + TEXT_BYTES * text
    return int(min(cpu_count() - 1, psutil.virtual_memory().available // each))


def _with_workers[Task, Answer](
    function: Callable[[MemoryGraph, Task], Answer],
    dataset: _Dataset,
    graph: MemoryGraph,
    tasks: Iterator[Task],
    others: int,
) -> Generator[Answer]:
    """Each task goes to a worker that is up and has room, or else is done here."""
    begun: deque[futures.Future[Answer]] = deque()
    with _pool(dataset, others, begun) as (pool, is_up):
        for task in tasks:
            if is_up() and sum(not one.done() for one in begun) < QUEUED * others:
                begun.append(pool.submit(_in_worker, function, task))
            else:
                here: futures.Future[Answer] = futures.Future()
                try:
                    here.set_result(function(graph, task))
                except Exception as error:  # raised in its turn, after the answers before it
                    here.set_exception(error)
                begun.append(here)
            while begun and (begun[0].done() or len(begun) >= AHEAD * (others + 1)):
                yield begun.popleft().result()
        while begun:
            yield begun.popleft().result()


@contextmanager
def _pool(
    dataset: _Dataset, size: int, begun: Iterable[futures.Future[Any]]
) -> Iterator[tuple[Any, Callable[[], bool]]]:
    """Worker processes, and a test of whether one is up. Loky never reruns `__main__`."""
    import loky

    one_thread = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
    pool = loky.ProcessPoolExecutor(
        size,
        initializer=_start_worker,
        initargs=(pickle.dumps(dataset), os.getpid()),
        env=one_thread,
    )

    def start() -> Any:
        with _interrupts_held():
            return pool.submit(os.getpid)

    try:
        with futures.ThreadPoolExecutor(1) as starter:
            starting = starter.submit(start)
            yield pool, lambda: starting.done() and starting.result().done()
    except loky.BrokenProcessPool as error:
        raise UnavailableError(
            "A worker process died, perhaps for lack of memory. Try again with --workers 1."
        ) from error
    finally:
        # Loky prints a traceback if it is stopped before it has picked up every task.
        while not all(one.running() or one.done() for one in begun):
            time.sleep(0.001)
        pool.shutdown(kill_workers=True)


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """Processes started here never see Ctrl-C, so none prints a traceback while it imports."""
    with ExitStack() as stack:
        if hasattr(signal, "pthread_sigmask"):
            from multiprocessing import resource_tracker

            resource_tracker.ensure_running()  # starting it later would lift the mask
            before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
            stack.callback(signal.pthread_sigmask, signal.SIG_SETMASK, before)
        yield


_worker_graph: MemoryGraph


def _start_worker(dataset: bytes, parent: int) -> None:
    global _worker_graph
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with, args=(parent,), daemon=True).start()
    gc.set_threshold(100_000)
    _worker_graph = pickle.loads(dataset).graph


def _end_with(parent: int) -> None:
    """A parent that is killed cannot end its workers."""
    while os.getppid() == parent or os.name == "nt":
        time.sleep(0.5)
    os._exit(1)


def _in_worker[Task, Answer](function: Callable[[MemoryGraph, Task], Answer], task: Task) -> Answer:
    return function(_worker_graph, task)


def _on_dask[Task, Answer](
    function: Callable[[MemoryGraph, Task], Answer],
    dataset: _Dataset,
    tasks: Iterator[Task],
    scheduler: str,
) -> Generator[Answer]:
    begun: deque[Any] = deque()
    with _client(scheduler) as client:
        # Values go inside `partial`, where Dask neither searches nor rebuilds them. As a task,
        # unlike scattered data, the dataset outlives the death of any worker.
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            shared = client.submit(partial(_Dataset, dataset.tables, dataset.name), key=_key())
        room = AHEAD * max(sum(client.nthreads().values()), 1)
        for task in tasks:
            begun.append(client.submit(partial(_on_cluster, function, task), shared, key=_key()))
            while begun and (begun[0].done() or len(begun) >= room):
                yield begun.popleft().result()
        while begun:
            yield begun.popleft().result()


def _key() -> str:
    return f"grouprec-graph-{uuid.uuid4().hex}"


def _on_cluster[Task, Answer](
    function: Callable[[MemoryGraph, Task], Answer], task: Task, dataset: _Dataset
) -> Answer:
    return function(dataset.graph, task)


@contextmanager
def _client(scheduler: str) -> Iterator[Any]:
    """A connection to a Dask cluster that has a worker."""
    try:
        dask = import_module("distributed")
    except ImportError:
        raise missing_extra("dask", "--scheduler") from None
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
        try:
            yield client
        except (dask.KilledWorker, dask.CancelledError, OSError) as error:
            raise UnavailableError(f"Lost {where}, or its workers. See their logs.") from error
