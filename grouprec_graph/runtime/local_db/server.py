"""The private server as the rest of the product sees it: start, stop and status."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from grouprec_graph.core.address import Address
from grouprec_graph.core.errors import UnavailableError
from grouprec_graph.core.progress import SILENT, Progress
from grouprec_graph.runtime.local_db import files, jars, process, runtime, settings


@dataclass(frozen=True)
class Status:
    installed: bool  # whether the jars are downloaded
    running: bool
    uri: str | None  # None, like the pid, unless it is running
    pid: int | None
    home: Path
    version: str
    password_file: Path


class LocalServer:
    """The one Neo4j of a home folder. It outlives the process that starts it."""

    def __init__(self, home: Path | None = None) -> None:
        self.home = (home or files.default_home()).expanduser().resolve()
        self._layout = files.Layout(self.home)

    @property
    def cache(self) -> Path:
        """The folder of downloads."""
        return files.default_cache().expanduser().resolve()

    def start(self, *, download: bool, progress: Progress = SILENT) -> Address:
        """The address of the server, which is started first if it is not running."""
        with _file_errors():
            if not process.recorded(self._layout):
                self._bring_up(download, progress)
            return self.address()

    def address(self) -> Address:
        """Where the server listens if it runs. This starts nothing."""
        with _file_errors():
            return Address(self._uri(), password=self._password(), database="neo4j")

    def stop(self) -> bool:
        """Stop the server and keep its data. True if it was running."""
        with _file_errors():
            if not self._layout.root.exists():
                return _end(self._layout)  # the home may have been deleted under it
            with files.locked(self._layout.lock, SILENT):
                return _end(self._layout)

    def status(self) -> Status:
        with _file_errors():
            server = process.find(self._layout)
            return Status(
                installed=runtime.is_downloaded(self.cache),
                running=server is not None,
                uri=self._uri() if server else None,
                pid=server.pid if server else None,
                home=self.home,
                version=(server and process.version(server)) or jars.VERSION,
                password_file=self._layout.password,
            )

    def _bring_up(self, download: bool, progress: Progress) -> None:
        from grouprec_graph.runtime.local_db import launch

        layout = self._layout
        layout.root.mkdir(mode=0o700, parents=True, exist_ok=True)
        layout.root.chmod(0o700)
        with files.locked(layout.lock, progress):
            if launch.adopt(layout):
                return
            # Whoever has data here chose this server, so an upgrade needs no step of theirs.
            download = download or layout.data.exists()
            programs = runtime.prepare(self.cache, download=download, progress=progress)
            with progress.task("Starting Neo4j"):
                launch.launch(programs, layout)
        progress.note(
            f"Started a private Neo4j at {self._uri()}. It runs until `grouprec-graph db stop`."
        )

    def _uri(self) -> str:
        return f"bolt://{settings.HOST}:{self._layout.port.read_text().strip()}"

    def _password(self) -> str:
        if password := files.read(self._layout.password):
            return password
        raise UnavailableError(
            f"The private Neo4j's password file {self._layout.password} is missing or empty. "
            f"Restore it, or delete {self._layout.root}, with every dataset in it, to start afresh."
        )


def _end(layout: files.Layout) -> bool:
    server = process.find(layout)
    layout.pid.unlink(missing_ok=True)  # first, so that nobody is handed a server that is stopping
    if server:
        process.end(server)
    return server is not None


@contextmanager
def _file_errors() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        where = f": {error.filename}" if error.filename else ""
        raise UnavailableError(
            f"Cannot use the private Neo4j ({error.strerror or error}{where}). "
            "GROUPREC_GRAPH_HOME and GROUPREC_GRAPH_CACHE choose its folders."
        ) from error
