"""Contenders from elsewhere: a researcher's own method, and lists that another tool made."""

import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from grouprec_graph.core import limits
from grouprec_graph.core.arrays import Ints
from grouprec_graph.core.errors import InputError, not_found, quoted
from grouprec_graph.core.safe_text import csv_cell
from grouprec_graph.evaluation import frames
from grouprec_graph.evaluation.splits import Group, Split

LISTED_ROWS = 5_000_000


class Training(NamedTuple):
    """All that a method may learn from. Ids are text, and the tables are its own to change."""

    ratings: pd.DataFrame  # user, item, rating; time and review where the data has them
    trust: pd.DataFrame  # truster, trustee, weight
    items: pd.DataFrame  # item, title, tags, year
    seed: int


def ask(
    label: str,
    fit: Callable[[Training], Any],
    split: Split,
    groups: Sequence[Group],
    n: int,
    seed: int,
    advance: Callable[[int], None],
) -> list[Ints]:
    """For each group, the best scored items that no member has rated. Ties go by id."""
    train, lists = split.train, list[Ints]()
    tables = frames.ratings(train, train.ratings), frames.trust(train), frames.items(train)
    score, catalog = fit(Training(*tables, seed)), pd.Index(train.items)
    if not callable(score):
        raise InputError(f"{quoted(label)} must return a function from members to scores.")
    for group in groups:
        scores = _by_key(label, score([train.users[row] for row in group]), catalog)
        scores[split.known(group)] = np.nan
        scored = np.flatnonzero(~np.isnan(scores))
        lists.append(scored[np.argsort(-scores[scored], kind="stable")[:n]])
        advance(1)
    return lists


def _by_key(label: str, given: Any, catalog: pd.Index[str]) -> Any:
    who = f"The scores of {quoted(label)}"
    if not isinstance(given, Mapping | pd.Series):
        raise InputError(f"{who} must be a dict or Series by item id, not {type(given).__name__}.")
    try:
        series = pd.Series(given, dtype=float)
    except TypeError, ValueError:
        raise InputError(f"{who} must be numbers.") from None
    keys = catalog.get_indexer(series.index)
    for item in series.index[keys < 0]:
        raise InputError(f"{who} name the unknown item {item!r:.80}. Give ids as they came: text.")
    if series.index.has_duplicates:
        raise InputError(f"{who} name an item twice.")
    scores = np.full(len(catalog), np.nan)
    scores[keys] = series.to_numpy()
    return scores


def read_lists(label: str, source: Any) -> dict[str, list[str]]:
    """Each group's items, best first, from a CSV file or a DataFrame."""
    where = f"The lists {quoted(label)}"
    if isinstance(source, str | os.PathLike):
        try:
            with open(os.path.expanduser(source), "rb") as file:  # noqa: PTH111, PTH123
                source = pd.read_csv(file, dtype=str, na_filter=False, nrows=LISTED_ROWS + 1)
        except (OSError, ValueError) as error:
            why = getattr(error, "strerror", None) or "they are not CSV in UTF-8"
            raise InputError(f"{where} cannot be read: {why}.") from error
    if not isinstance(source, pd.DataFrame) or not {"group", "item"} <= {*source.columns}:
        raise InputError(f"{where} need the columns group and item, and may have rank.")
    limits.check("rows of lists", len(source), LISTED_ROWS)
    if "rank" in source:
        rank = pd.to_numeric(source["rank"], errors="coerce").to_numpy(float)
        if np.isnan(rank).any():
            raise InputError(f"{where} have a rank that is not a number.")
        source = source.iloc[np.argsort(rank, kind="stable")]
    lists: dict[str, list[str]] = {}
    for group, item in zip(source["group"].tolist(), source["item"].tolist(), strict=True):
        lists.setdefault(str(group), []).append(str(item))
    return lists


def place(
    label: str, lists: dict[str, list[str]], split: Split, groups: Mapping[str, Group], n: int
) -> list[Ints]:
    """The lists as item keys, in the groups' order. Those made for another split are refused."""
    items, found = split.train.items, list[Ints]()
    key = {csv_cell(item): at for at, item in enumerate(items)}  # as our own CSV spells them
    key |= {item: at for at, item in enumerate(items)}
    advice = "Make them from the files of `write_splits=DIR`, with the same options."
    for name, group in groups.items():
        where = f"The lists {quoted(label)}, for group {quoted(name)},"
        listed = (lists.get(name) or lists.get(str(csv_cell(name)), []))[:n]
        if not listed:
            raise InputError(f"{where} hold nothing. {advice}")
        for item in (item for item in listed if item not in key):
            raise not_found("item", item, items, f" in the data, as the lists {quoted(label)} have")
        keys = np.array([key[item] for item in listed], np.int64)
        if len(set(keys.tolist())) < len(keys):
            raise InputError(f"{where} hold an item twice.")
        for seen in np.intersect1d(keys, split.known(group)).tolist():
            raise InputError(
                f"{where} hold {quoted(items[seen])}, which a member has in training. {advice}"
            )
        found.append(keys)
    return found
