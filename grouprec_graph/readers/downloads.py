"""Fetches a publisher's file into the cache."""

import os
from pathlib import Path

from grouprec_graph.core.errors import UnavailableError
from grouprec_graph.core.progress import Progress
from grouprec_graph.runtime import fetching


def download(
    publisher: str, name: str, progress: Progress, sha256: str | None = None, has_md5: bool = False
) -> Path:
    """The cached copy of `publisher/name`.

    It is checked against `sha256`, or the MD5 that is published beside it, or as whole gzip.
    """
    from grouprec_graph.runtime.local_db.files import default_cache

    mirror = os.environ.get("GROUPREC_GRAPH_DATA_URL")
    url, target = f"{(mirror or publisher).rstrip('/')}/{name}", default_cache() / "data" / name
    if fetching.is_fetched(target, sha256):
        return target
    progress.note(f"Downloading {name} into {target.parent}.")
    try:
        with progress.task(f"Downloading {name}") as advance:
            checksum = fetching.published_md5(url) if has_md5 else sha256
            fetching.fetch(url, target, checksum, advance)
    except fetching.DownloadError as error:
        # A mirror's address may hold a password, so it is not shown.
        where = "the mirror in GROUPREC_GRAPH_DATA_URL" if mirror else publisher
        raise UnavailableError(
            f"Could not download {name} from {where}: {error}. "
            "Try again, or get the file yourself and give its path."
        ) from None
    return target
