"""Where the private Neo4j keeps its files, and how commands take turns with them."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from grouprec_graph.core.progress import Progress

APP = "grouprec-graph"


class Layout:
    """The files of one server. All are under `root`, which only its owner may enter."""

    def __init__(self, home: Path) -> None:
        self.root = home / "neo4j"
        self.data = self.root / "data"
        self.conf = self.root / "conf" / "neo4j.conf"
        self.log = self.root / "console.log"  # of the latest start
        self.debug_log = self.root / "logs" / "debug.log"
        self.password = self.root / "password"
        self.port = self.root / "port"  # outlives the server, so that the next one can reuse it
        self.pid = self.root / "pid"  # written once the server is ready
        self.unfinished = self.root / "unfinished"  # exists until the first start has succeeded
        self.lock = self.root / "lock"


def default_home() -> Path:
    if home := os.environ.get("GROUPREC_GRAPH_HOME"):
        return Path(home)
    import platformdirs

    return platformdirs.user_data_path(APP, appauthor=False)


def default_cache() -> Path:
    if cache := os.environ.get("GROUPREC_GRAPH_CACHE"):
        return Path(cache)
    if home := os.environ.get("GROUPREC_GRAPH_HOME"):
        return Path(home) / "cache"
    import platformdirs

    return platformdirs.user_cache_path(APP, appauthor=False)


def read(path: Path) -> str:
    """A file's text, or nothing if it does not exist."""
    try:
        return path.read_text(encoding="utf-8", errors="replace").strip()
    except FileNotFoundError:
        return ""


@contextmanager
def locked(path: Path, progress: Progress) -> Iterator[None]:
    """Hold a lock between processes. The system releases it if its holder is killed."""
    from filelock import FileLock, Timeout

    path.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(path)
    with ExitStack() as held:
        try:
            held.enter_context(lock.acquire(blocking=False))
        except Timeout:
            with progress.task("Waiting for another command that is preparing Neo4j"):
                held.enter_context(lock.acquire())
        yield
