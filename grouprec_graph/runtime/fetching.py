"""Every download: whole or not at all, checked, and given up when the other side falls silent."""

import gzip
import hashlib
import re
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from grouprec_graph.core import limits

TIMEOUT_SECONDS = (10, 30)  # to connect, and between two chunks
_CHUNK_BYTES = 2**16


class DownloadError(Exception):
    """Why a download failed, in words that hold no URL, since a mirror's may hold a password."""


def is_fetched(target: Path, sha256: str | None) -> bool:
    """Whether the file is there, and undamaged as far as a checksum can tell."""
    try:
        with target.open("rb") as file:
            return sha256 is None or hashlib.file_digest(file, "sha256").hexdigest() == sha256
    except OSError:
        return False


def fetch(
    url: str, target: Path, sha256: str | None, advance: Callable[[int], None] = lambda size: None
) -> None:
    """The file gets its name only once its checksum is right. With no SHA-256, that is gzip's."""
    import pooch

    def download(url: str, temporary: str, _: object) -> None:
        downloader = pooch.HTTPDownloader(_Bar(advance), _CHUNK_BYTES, timeout=TIMEOUT_SECONDS)
        downloader(url, temporary, None)
        if sha256 is None:
            _check_gzip(temporary)

    pooch.get_logger().setLevel("WARNING")  # it prints a line for each file otherwise
    name = target.name
    source = pooch.Pooch(target.parent, "", {name: sha256}, {name: url}, retry_if_failed=1)
    try:
        source.fetch(name, downloader=download)
    except (OSError, ValueError, EOFError, zlib.error) as error:
        raise DownloadError(_cause(error, name)) from None


def published_md5(url: str) -> str:
    """The checksum that a publisher keeps beside a file, in the form that `fetch` takes."""
    import requests

    name = f"{url.rpartition('/')[2]}.md5"
    try:
        reply = requests.get(f"{url}.md5", timeout=TIMEOUT_SECONDS)
        reply.raise_for_status()
    except (OSError, ValueError) as error:
        raise DownloadError(_cause(error, name)) from None
    if not (found := re.search(r"\b[0-9a-f]{32}\b", reply.text.lower())):
        raise DownloadError(f"{name} holds no checksum")
    return f"md5:{found[0]}"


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


def _cause(error: Exception, name: str) -> str:
    import requests

    match error:
        case requests.HTTPError(response=requests.Response(status_code=status)):
            return f"it answered HTTP {status} for {name}"
        case requests.exceptions.SSLError():
            return "the TLS connection failed (REQUESTS_CA_BUNDLE names a private certificate)"
        case requests.Timeout():
            return "it did not answer in time"
        case requests.exceptions.ChunkedEncodingError() | EOFError():
            return "the download was cut off"
        case requests.RequestException() if isinstance(error, ValueError):
            return "that is not an http:// or https:// address"
        case requests.RequestException():
            return "no network connection to it, or the connection broke"
        case gzip.BadGzipFile() | zlib.error():
            return "what it sent is not a gzip file"
        case OSError():
            return f"the cache is not writable ({error.strerror})"
        case _:
            return f"{name} has the wrong checksum"
