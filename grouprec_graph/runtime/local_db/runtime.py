"""The programs that the server needs, Java and Neo4j's jars, in a cache that homes can share."""

from pathlib import Path
from typing import NamedTuple

from grouprec_graph.core.errors import UnavailableError
from grouprec_graph.core.progress import Progress
from grouprec_graph.runtime.local_db import files, jars, java

_OPENED_PACKAGES = ("java.nio", "java.io", "sun.nio.ch")


class Runtime(NamedTuple):
    java: Path
    lib: Path

    def command(self, *arguments: str) -> list[str]:
        """The command line that runs one of Neo4j's classes."""
        opens = [f"--add-opens=java.base/{name}=ALL-UNNAMED" for name in _OPENED_PACKAGES]
        return [str(self.java), *opens, "-cp", str(self.lib / "*"), *arguments]


def lib_folder(cache: Path) -> Path:
    return cache / f"neo4j-{jars.VERSION}"


def is_downloaded(cache: Path) -> bool:
    lib = lib_folder(cache)
    return all((lib / jar.name).is_file() for jar in jars.pinned())


def prepare(cache: Path, *, download: bool, progress: Progress) -> Runtime:
    """Check every jar, find Java and, if allowed, download what is lacking."""
    lib, pinned = lib_folder(cache), jars.pinned()
    if not download and not lib.exists():
        raise _needs_download("The private Neo4j is not downloaded yet")
    with files.locked(cache / "neo4j.lock", progress):
        jars.remove_strays(pinned, lib)
        if lacking := jars.lacking(pinned, lib):
            if not download:
                raise _needs_download("The private Neo4j's download is incomplete or damaged")
            jars.fetch(lacking, lib, progress)
        if found := java.find(cache):
            return Runtime(found, lib)
        if not download:
            raise _needs_download(f"There is no Java {java.VERSION} to run Neo4j")
        return Runtime(java.fetch(cache, progress), lib)


def _needs_download(problem: str) -> UnavailableError:
    return UnavailableError(
        f"{problem}. Run `grouprec-graph demo`, `load` or `db start` to fetch it, "
        "set NEO4J_URI to use your own server, or pass --ratings to work from files."
    )
