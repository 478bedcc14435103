"""Neo4j's jars: the pinned list in `jars.txt`, and fetching them from a Maven repository."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from grouprec_graph.core.errors import UnavailableError
from grouprec_graph.core.progress import Progress
from grouprec_graph.runtime import fetching

VERSION = "2026.10.2"
LISTING = Path(__file__).with_name("jars.txt")
PARALLEL_DOWNLOADS = 6


class Jar(NamedTuple):
    coordinates: str  # group:artifact:version[:classifier]
    sha256: str

    @property
    def name(self) -> str:
        return "-".join(self.coordinates.split(":")[1:]) + ".jar"

    @property
    def path(self) -> str:
        """Its place in a Maven repository.

        >>> Jar("io.netty:epoll:4.1:linux", sha256="").path
        'io/netty/epoll/4.1/epoll-4.1-linux.jar'
        """
        group, artifact, version, *_ = self.coordinates.split(":")
        return "/".join([*group.split("."), artifact, version, self.name])


def pinned(listing: Path = LISTING) -> list[Jar]:
    lines = listing.read_text(encoding="utf-8").splitlines()
    return [Jar(*line.split()) for line in lines if not line.startswith("#")]


def lacking(jars: Sequence[Jar], folder: Path) -> list[Jar]:
    """The jars that are absent from the folder, or damaged."""
    return [jar for jar in jars if not fetching.is_fetched(folder / jar.name, jar.sha256)]


def remove_strays(jars: Sequence[Jar], folder: Path) -> None:
    """Delete what a killed download left, and any unlisted jar, which Java would load."""
    names = {jar.name for jar in jars}
    for path in folder.glob("*"):
        if path.name not in names and path.is_file():
            path.unlink()


def fetch(jars: Sequence[Jar], folder: Path, progress: Progress) -> None:
    """Download the jars. Each gets its name in the folder only once its checksum is right."""
    from concurrent.futures import ThreadPoolExecutor, as_completed

    from jgo.constants import MAVEN_CENTRAL_URL

    repository = (os.environ.get("GROUPREC_GRAPH_MAVEN_URL") or MAVEN_CENTRAL_URL).rstrip("/")
    folder.mkdir(parents=True, exist_ok=True)
    pool = ThreadPoolExecutor(PARALLEL_DOWNLOADS)
    try:
        with progress.task(f"Downloading Neo4j {VERSION}", len(jars)) as advance:
            downloads = [pool.submit(_fetch_one, jar, repository, folder) for jar in jars]
            for download in as_completed(downloads):
                download.result()
                advance(1)
    finally:
        pool.shutdown(cancel_futures=True)


def _fetch_one(jar: Jar, repository: str, folder: Path) -> None:
    try:
        fetching.fetch(f"{repository}/{jar.path}", folder / jar.name, jar.sha256)
    except fetching.DownloadError as error:
        host = repository.split("://")[-1].rpartition("@")[2].split("/")[0]
        raise UnavailableError(
            f"Cannot download Neo4j from {host}: {error}. "
            "Try again, or set GROUPREC_GRAPH_MAVEN_URL to a mirror of Maven Central."
        ) from None
