"""The items of a dataset in memory."""

import bisect
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from grouprec_graph.core.arrays import PLACES, Flags, Floats, Ints, distinct, ranked
from grouprec_graph.core.graph import ANY_TAGS, MATCHES, Items, Tags
from grouprec_graph.core.titles import fold


class Item(NamedTuple):
    key: int
    id: str
    title: str | None
    tags: Sequence[str]


class Order:
    """Ids by position, with each one's rank in text order. A position may be vacant."""

    def __init__(self, ids: Sequence[str | None]) -> None:
        self.position = {name: at for at, name in enumerate(ids) if name is not None}
        self.sorted = sorted(self.position)
        self.at_rank = np.array([self.position[name] for name in self.sorted], np.int64)
        self.rank = np.full(len(ids), -1)
        self.rank[self.at_rank] = np.arange(len(self.sorted))

    def add(self, name: str) -> None:
        """Give the id the next position."""
        place = bisect.bisect(self.sorted, name)
        self.sorted.insert(place, name)
        self.position[name] = len(self.rank)
        self.at_rank = np.insert(self.at_rank, place, len(self.rank))
        self.rank = np.append(self.rank + (self.rank >= place), place)

    def by_id(self, positions: Ints) -> Ints:
        """Each of these positions once, in the order of their ids."""
        return self.at_rank[distinct(self.rank[positions])]


class Catalog:
    """Each array has one entry for each item key."""

    def __init__(self, items: Iterable[Item], keys: int) -> None:
        self.id, self.title = np.full(keys, None), np.full(keys, None)
        self.tags: dict[int, frozenset[str]] = {}
        for item in items:
            self._describe(item)
        self.order = Order(self.id.tolist())
        self.raters, self.approval = np.zeros(keys, np.int64), np.zeros(keys, np.int64)
        self.total = np.zeros(keys)

    def _describe(self, item: Item) -> None:
        self.id[item.key], self.title[item.key] = item.id, item.title
        if item.tags or item.key in self.tags:
            self.tags[item.key] = frozenset(tag.casefold() for tag in item.tags)

    def put(self, item: Item) -> None:
        """Describe an item anew, or add it under the next key."""
        if item.key == len(self.id):
            self.order.add(item.id)
            self.id, self.title = np.append(self.id, ""), np.append(self.title, "")
            self.raters, self.approval = np.append(self.raters, 0), np.append(self.approval, 0)
            self.total = np.append(self.total, 0)
        self._describe(item)
        for cached in ("_by_approval", "_folded", "_tagged"):
            self.__dict__.pop(cached, None)

    def count(self, keys: Ints, values: Floats, approval: Ints, sign: int) -> None:
        """Add these ratings to their items' figures, or with a sign of −1 take them away."""
        np.add.at(self.raters, keys, sign)
        np.add.at(self.total, keys, sign * values)
        np.add.at(self.approval, keys, sign * approval)
        self.__dict__.pop("_by_approval", None)

    @cached_property
    def _by_approval(self) -> Ints:
        keys = self.order.at_rank
        return keys[ranked(self.approval[keys] / 10.0**PLACES)]

    @cached_property
    def _folded(self) -> list[tuple[str, int]]:
        keys = self.order.at_rank.tolist()
        folded = [(fold(self.title[key] or self.id[key]), key) for key in keys]
        return sorted(folded, key=lambda pair: len(pair[0]))

    @cached_property
    def _tagged(self) -> dict[str, Ints]:
        keys: dict[str, list[int]] = {}
        for key, tags in self.tags.items():
            for tag in tags:
                keys.setdefault(tag, []).append(key)
        return {tag: np.array(tagged) for tag, tagged in keys.items()}

    def tag_names(self) -> list[str]:
        return sorted(self._tagged)

    def passes(self, tags: Tags) -> Flags:
        passes = np.full(len(self.id), not tags.wanted)
        for names, verdict in ((tags.wanted, True), (tags.unwanted, False)):
            for name in self._tagged.keys() & names:
                passes[self._tagged[name]] = verdict
        return passes

    def popular(self, count: int, skip: Ints, tags: Tags) -> Ints:
        passes = self.passes(tags)
        passes[skip] = False
        keys = self._by_approval if tags != ANY_TAGS else self._by_approval[: count + len(skip)]
        return keys[passes[keys]][:count]

    def search(self, words: Sequence[str]) -> Ints:
        found = self._folded
        for word in words:
            found = [pair for pair in found if word in pair[0]]
        return np.array([key for _, key in found[:MATCHES]], np.int64)

    def items(self, keys: Ints) -> Items:
        keys = self.order.by_id(keys)
        facts = self.raters[keys], self.total[keys], self.approval[keys]
        return Items(keys, self.id[keys], self.title[keys], *facts)
