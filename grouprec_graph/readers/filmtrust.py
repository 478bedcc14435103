"""FilmTrust (Guo, Zhang and Yorke-Smith, 2013): film ratings and a trust network."""

import zipfile
from pathlib import Path

from grouprec_graph.core.errors import InputError
from grouprec_graph.core.progress import SILENT, Progress
from grouprec_graph.core.read_options import FilePath, ReadOptions
from grouprec_graph.core.tables import Tables
from grouprec_graph.readers.downloads import download
from grouprec_graph.readers.files import read_files
from grouprec_graph.readers.sources import local_path

PUBLISHER = "https://guoguibing.github.io/librec/datasets"
SHA256 = "de4a55cb4ae26f663d88e9ad1ba1fae2d0d6d7a7499e37dc5245bab470c2d13c"
_OPTIONS = ReadOptions(scale=(0.5, 4))


def read_filmtrust(path: FilePath | None = None, progress: Progress = SILENT) -> Tables:
    """Read `ratings.txt` and `trust.txt` from a folder or a zip; with no path, download them."""
    if path is None:
        path = download(PUBLISHER, "filmtrust.zip", progress, SHA256)
    if local_path(path).is_dir():
        ratings, trust = Path(path, "ratings.txt"), Path(path, "trust.txt")
        return read_files(ratings, trust, options=_OPTIONS, progress=progress)
    if local_path(path).is_file() and not zipfile.is_zipfile(local_path(path)):
        raise InputError(
            f"{path} is not a zip, or is truncated. Give FilmTrust's zip, or the folder that "
            "holds ratings.txt and trust.txt."
        )
    return read_files(path, path, options=_OPTIONS, progress=progress)
