"""A split's tables by ids, for other tools: as DataFrames, and as files."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from grouprec_graph.core.safe_text import csv_cell
from grouprec_graph.core.tables import Ratings, Tables
from grouprec_graph.evaluation import files
from grouprec_graph.evaluation.splits import Group, Split


def _ids(names: Sequence[str], positions: object) -> pd.Index[str]:
    return pd.Index(names, dtype=str).take(np.asarray(positions))


def ratings(tables: Tables, some: Ratings, items: Sequence[str] = ()) -> pd.DataFrame:
    ids = {"user": _ids(tables.users, some.user), "item": _ids(items or tables.items, some.item)}
    frame = pd.DataFrame(ids).assign(rating=some.value)
    if some.time is not None:  # NO_TIME is NumPy's own "not a time"
        frame["time"] = pd.to_datetime(some.time.astype("datetime64[ms]"), utc=True)
    if some.review is not None:
        frame["review"] = some.review
    return frame


def trust(tables: Tables) -> pd.DataFrame:
    ends = {end: _ids(tables.users, getattr(tables.trust, end)) for end in ("truster", "trustee")}
    return pd.DataFrame(ends).assign(weight=tables.trust.weight)


def items(tables: Tables) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "item": tables.items,
            "title": [tables.titles.get(item) for item in tables.items],
            "tags": ["|".join(tables.tags.get(item, ())) for item in tables.items],
            "year": pd.array([tables.years.get(item) for item in tables.items], "Int64"),
        }
    )


def write(folder: Path, split: Split, groups: Mapping[str, Group]) -> None:
    train = split.train
    seats = [(name, train.users[row]) for name, group in groups.items() for row in group]
    tables = {
        "train": ratings(train, train.ratings),
        "test": ratings(train, split.test, split.items),
        "groups": pd.DataFrame(seats, columns=["group", "user"]),
        "items": items(train),
    } | ({"trust": trust(train)} if len(train.trust) else {})
    with files.writing(folder) as path:
        for name, table in tables.items():
            kept = table.drop(columns=["rating"] * train.scale.likes_only, errors="ignore")
            for column in kept.select_dtypes(["str", "object"]):
                kept[column] = kept[column].map(csv_cell)
            kept.to_csv(path / f"{name}.csv", index=False)
