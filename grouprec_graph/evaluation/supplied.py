"""A split that someone else made: the dataset is the training part, and they give the rest."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from grouprec_graph.core.errors import InputError, quoted
from grouprec_graph.core.tables import Ratings, Tables
from grouprec_graph.evaluation.splits import Split
from grouprec_graph.readers import read_files, read_frames


def read(source: Any) -> Tables:
    if isinstance(source, Tables):
        return source
    return read_frames(source) if isinstance(source, pd.DataFrame) else read_files(source)


def split_of(train: Tables, test: Tables, disliked: Tables | None) -> Split:
    """A test table with no ratings holds likes, and `disliked` then holds the opposite.

    The catalog stays that of the training data. Any other item counts as one that was missed.
    """
    if disliked is not None and not test.scale.likes_only:
        raise InputError("`disliked=` goes with a test table that has likes and no ratings.")
    parts = [test] if disliked is None else [test, disliked]
    items = train.items + sorted({item for part in parts for item in part.items} - {*train.items})
    held = [_renumbered(part, train.users, items) for part in parts]
    if not len(held[0]):
        raise InputError("No user of the test table is in the training data, its trust or groups.")
    whole = Ratings.joined([train.ratings, *held])
    origin = np.arange(1 + len(held)).repeat([len(train.ratings), *map(len, held)])
    order = np.argsort(whole.pairs, kind="stable")
    whole, origin = whole.take(order), origin[order]
    for at in np.flatnonzero(np.diff(whole.pairs) == 0).tolist():
        raise InputError(
            f"{quoted(train.users[whole.user[at]])} has {quoted(items[whole.item[at]])} in two of "
            "the split's tables. Training and held-out ratings must not overlap."
        )
    liked = origin == 1 if test.scale.likes_only else None
    split = Split(replace(train, items=items, ratings=whole), origin > 0, train, liked)
    if strangers := sum(len(part.ratings) for part in parts) - split.held_count:
        split.notes.append(f"{strangers:,} test rows are left out, since their users are unknown.")
    return split


def _renumbered(part: Tables, users: list[str], items: list[str]) -> Ratings:
    user = pd.Index(users).get_indexer(pd.Index(part.users))[part.ratings.user]
    item = pd.Index(items).get_indexer(pd.Index(part.items))[part.ratings.item]
    ratings = replace(part.ratings, user=user.astype(np.int32), item=item.astype(np.int32))
    return ratings.take(np.flatnonzero(user >= 0))
