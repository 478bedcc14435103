"""Reads a user's own tables, from files or DataFrames."""

from typing import TYPE_CHECKING

from grouprec_graph.core.errors import InputError
from grouprec_graph.core.progress import SILENT, Progress
from grouprec_graph.core.read_options import FilePath, ReadOptions
from grouprec_graph.core.tables import Tables
from grouprec_graph.readers.builder import Builder
from grouprec_graph.readers.delimited import read_delimited
from grouprec_graph.readers.headers import GROUPS, KINDS, Kind
from grouprec_graph.readers.sources import open_source
from grouprec_graph.readers.typed import read_frame, read_parquet

if TYPE_CHECKING:
    import pandas as pd

DEFAULTS = ReadOptions()


def read_files(
    ratings: FilePath | None,
    trust: FilePath | None = None,
    items: FilePath | None = None,
    groups: FilePath | None = None,
    options: ReadOptions = DEFAULTS,
    progress: Progress = SILENT,
) -> Tables:
    """Read and check the given files. Each may be delimited text, gzip, zip or Parquet."""
    with Builder(options) as builder:
        for kind, path in zip(KINDS, (ratings, trust, items, groups), strict=True):
            if path is not None:
                _add_file(builder, kind, path, options, progress)
        return builder.finish()


def read_frames(
    ratings: pd.DataFrame | None,
    trust: pd.DataFrame | None = None,
    items: pd.DataFrame | None = None,
    groups: pd.DataFrame | None = None,
    options: ReadOptions = DEFAULTS,
) -> Tables:
    """Check DataFrames by the same rules as files."""
    with Builder(options) as builder:
        for kind, frame in zip(KINDS, (ratings, trust, items, groups), strict=True):
            if frame is not None:
                builder.add(kind, read_frame(frame, kind, options))
        return builder.finish()


def read_groups(path: FilePath, options: ReadOptions = DEFAULTS) -> dict[str, list[str]]:
    """Each group's members, once each. Groups and members are in the order of the file."""
    with Builder(options) as builder:
        _add_file(builder, GROUPS, path, options, SILENT)
    if not builder.groups:
        raise InputError(f"{path} holds no groups.")
    return {name: list(members) for name, members in builder.groups.items()}


def _add_file(
    builder: Builder, kind: Kind, path: FilePath, options: ReadOptions, progress: Progress
) -> None:
    with open_source(path, kind.name, options.encoding, progress) as source:
        if source.is_parquet:
            table = read_parquet(source, kind, options)
        else:
            table = read_delimited(source.name, source.blocks(options.encoding), kind, options)
        builder.add(kind, table)
