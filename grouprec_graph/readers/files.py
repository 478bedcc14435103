"""Reads a user's own tables, from files or DataFrames."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

from grouprec_graph.core import limits
from grouprec_graph.core.errors import InputError
from grouprec_graph.core.progress import SILENT, Progress
from grouprec_graph.core.read_options import FilePath, FilePaths, ReadOptions
from grouprec_graph.core.tables import Tables
from grouprec_graph.readers.batches import Table
from grouprec_graph.readers.builder import Builder
from grouprec_graph.readers.delimited import read_delimited
from grouprec_graph.readers.headers import GROUPS, KINDS, Kind
from grouprec_graph.readers.records import is_json, read_records
from grouprec_graph.readers.sources import (
    TABLES,
    Source,
    first_block,
    held,
    local_path,
    open_source,
    stem,
)
from grouprec_graph.readers.typed import read_frame, read_parquet

if TYPE_CHECKING:
    import pandas as pd

DEFAULTS = ReadOptions()


def read_files(
    ratings: FilePaths | None,
    trust: FilePaths | None = None,
    items: FilePaths | None = None,
    groups: FilePaths | None = None,
    options: ReadOptions = DEFAULTS,
    progress: Progress = SILENT,
    **reading: Any,
) -> Tables:
    """Read and check each table, from a file, a folder or a list of those.

    Keywords are the fields of `ReadOptions`.
    """
    with Builder(replace(options, **reading)) as builder:
        for kind, paths in zip(KINDS, (ratings, trust, items, groups), strict=True):
            if paths is not None:
                _add_files(builder, kind, paths, progress)
        return builder.finish()


def read_frames(
    ratings: pd.DataFrame | None,
    trust: pd.DataFrame | None = None,
    items: pd.DataFrame | None = None,
    groups: pd.DataFrame | None = None,
    options: ReadOptions = DEFAULTS,
    **reading: Any,
) -> Tables:
    """Check DataFrames by the same rules as files. Keywords are the fields of `ReadOptions`."""
    with Builder(replace(options, **reading)) as builder:
        for kind, frame in zip(KINDS, (ratings, trust, items, groups), strict=True):
            if frame is not None:
                builder.add(kind, read_frame(frame, kind, builder.options))
        return builder.finish()


def read_groups(path: FilePaths, options: ReadOptions = DEFAULTS) -> dict[str, list[str]]:
    """Each group's members, once each. Groups and members are in the order of the file."""
    with Builder(options) as builder:
        _add_files(builder, GROUPS, path, SILENT)
    if not builder.groups:
        raise InputError(f"{' and '.join(map(str, _listed(path)))} holds no groups.")
    return {name: list(members) for name, members in builder.groups.items()}


def read_table(source: Source, kind: Kind, options: ReadOptions) -> Table:
    """The table in an open file of any format."""
    if source.form == "parquet":
        return read_parquet(source, kind, options)
    if source.form == "workbook":
        from grouprec_graph.readers.workbooks import read_workbook

        return read_workbook(source, kind, options)
    blocks = source.blocks(options.encoding)
    first = first_block(source.name, blocks)
    read = read_records if is_json(first.text) else read_delimited
    return read(source.name, chain([first], blocks), kind, options)


def _add_files(builder: Builder, kind: Kind, paths: FilePaths, progress: Progress) -> None:
    files = list(_files(_listed(paths), kind))
    limits.check(f"{kind.name} files", len(files), limits.FILES)
    for path in files:
        with open_source(path, kind.name, builder.options.encoding, progress) as source:
            builder.add(kind, read_table(source, kind, builder.options), owner=stem(path))


def _listed(paths: FilePaths) -> Sequence[Any]:
    return paths if isinstance(paths, list | tuple) else [paths]


def _files(paths: Sequence[Any], kind: Kind) -> Iterator[FilePath]:
    """A folder stands for its file that is named after the table, else for all the unclaimed."""
    for path in paths:
        if not isinstance(path, str | os.PathLike):
            raise InputError(f"The {kind.name} file must be a path, not {type(path).__name__}.")
        if not local_path(path).is_dir():
            yield path
            continue
        names = held(path)
        chosen = [name for name in names if stem(name).lower() == kind.name]
        chosen = chosen or [name for name in names if stem(name).lower() not in TABLES]
        if not chosen:
            raise InputError(f"{path} is a folder with no {kind.name} file in it.")
        yield from (Path(path, name) for name in chosen)
    if not paths:
        raise InputError(f"Name at least one {kind.name} file.")
