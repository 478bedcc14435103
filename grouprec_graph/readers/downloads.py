"""Fetches a publisher's file into the cache, whole or not at all."""

import gzip
import logging
import os
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from grouprec_graph.core import limits
from grouprec_graph.core.errors import UnavailableError
from grouprec_graph.core.progress import Progress
from grouprec_graph.runtime.fetching import cause

_CHUNK_BYTES = 2**16


def download(publisher: str, name: str, progress: Progress, sha256: str | None = None) -> Path:
    """The cached copy of `publisher/name`. A file with no known checksum must be whole gzip."""
    import pooch

    from grouprec_graph.runtime.local_db.files import default_cache

    def fetch(url: str, target: str, _: object) -> None:
        progress.note(f"Downloading {name} into {folder}.")
        with progress.task(f"Downloading {name}") as step:
            pooch.HTTPDownloader(_Bar(step), _CHUNK_BYTES, timeout=(10, 30))(url, target, None)
        if sha256 is None:
            _check_gzip(target)

    mirror = os.environ.get("GROUPREC_GRAPH_DATA_URL")
    url, folder = f"{(mirror or publisher).rstrip('/')}/{name}", default_cache() / "data"
    pooch.get_logger().setLevel(logging.WARNING)
    try:
        return Path(pooch.retrieve(url, sha256, name, folder, downloader=fetch))
    except (OSError, ValueError, EOFError, zlib.error) as error:
        # A mirror's address may hold a password, so it is not shown.
        where = "the mirror in GROUPREC_GRAPH_DATA_URL" if mirror else publisher
        raise UnavailableError(
            f"Could not download {name} from {where}: {cause(error, name)}. "
            "Try again, or get the file yourself and give its path."
        ) from None


def _check_gzip(path: str) -> None:
    with gzip.open(path) as file:
        while file.read(2**20):
            limits.check("unpacked bytes in the download", file.tell(), limits.ARCHIVE_BYTES)
        if not file.tell():
            raise EOFError


@dataclass
class _Bar:
    """The progress bar that pooch expects. It ends with a reset and a recount, which we skip."""

    step: Callable[[int], None]
    total: int = 0

    def update(self, size: int) -> None:
        self.step(size)

    def reset(self) -> None:
        self.step = lambda size: None

    def close(self) -> None:
        """The caller ends the task."""
