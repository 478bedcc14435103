"""The items of a dataset in memory."""

import bisect
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np

from grouprec_graph.core.arrays import (
    PLACES,
    Flags,
    Floats,
    Ints,
    distinct,
    offsets,
    ranges,
    ranked,
)
from grouprec_graph.core.compiling import compiled
from grouprec_graph.core.graph import (
    ANYTHING,
    MATCHES,
    NO_KEYS,
    SERIES,
    Criteria,
    Facts,
    Items,
    distinct_tags,
)
from grouprec_graph.core.matching import fold, year_in
from grouprec_graph.core.series import part_of
from grouprec_graph.core.sorting import ordered
from grouprec_graph.store.memory.ragged import Ragged


class Item(NamedTuple):
    key: int
    id: str
    title: str | None
    tags: Sequence[str]
    year: int | None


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
        self.id, self.title, self.name, self.tags = np.full((4, keys), None)
        self.tags.fill(())
        self.year, self.total = np.full(keys, np.nan), np.zeros(keys)
        self.raters, self.approval = np.zeros(keys, np.int64), np.zeros(keys, np.int64)
        self._numbers: dict[str, int] = {}  # of casefolded tags
        numbered: list[Sequence[int]] = [()] * keys
        for item in items:
            numbered[item.key] = self._describe(item)
        lengths = np.fromiter(map(len, numbered), np.int64, keys)
        self._tagged = Ragged(lengths, np.fromiter(chain.from_iterable(numbered), np.uint32))
        self.order = Order(self.id.tolist())

    def _describe(self, item: Item) -> Sequence[int]:
        """Returns the numbers of its tags."""
        key, numbers = item.key, self._numbers
        self.id[key], self.title[key], self.name[key] = item.id, item.title, item.title or item.id
        if year := item.year or year_in(item.title or item.id):
            self.year[key] = year
        if not item.tags:
            return ()
        tags = distinct_tags(item.tags)
        self.tags[key] = tuple(tags.values())
        return [numbers.setdefault(tag, len(numbers)) for tag in tags]

    def put(self, item: Item) -> None:
        """Describe an item anew, or add it under the next key."""
        if item.key == len(self.id):
            self.order.add(item.id)
            self._tagged.add_row()
            for name in ("id", "title", "name", "tags", "year", "raters", "approval", "total"):
                setattr(self, name, np.append(getattr(self, name), 0))
        self.tags[item.key], self.year[item.key] = (), np.nan
        self._tagged.replace(item.key, np.array(self._describe(item)))
        for cached in ("_by_approval", "_folded", "_by_tag", "_by_series"):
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
    def _by_tag(self) -> dict[str, Ints]:
        tagged = self._tagged
        keys = np.arange(len(self.id)).repeat(tagged.stop - tagged.start)
        numbers = tagged.columns[0][ranges(tagged.start, tagged.stop)]
        ends = offsets(np.bincount(numbers, minlength=len(self._numbers)))
        runs = np.split(keys[numbers.argsort()], ends[1:-1])
        return {tag: runs[number] for tag, number in self._numbers.items() if len(runs[number])}

    @cached_property
    def _by_series(self) -> dict[str, list[int]]:
        keys: dict[str, list[int]] = {}
        for key in self.order.at_rank.tolist():
            if title := self.title[key]:
                keys.setdefault(part_of(title).series, []).append(key)
        return keys

    def series(self, names: Sequence[str]) -> Ints:
        runs = (self._by_series.get(name, [])[: SERIES + 1] for name in names)
        return np.fromiter(chain.from_iterable(runs), np.int64)

    def tag_names(self) -> list[str]:
        return sorted(self._by_tag)

    def passes(self, criteria: Criteria) -> Flags:
        passes = np.full(len(self.id), not criteria.wanted)
        for names, verdict in ((criteria.wanted, True), (criteria.unwanted, False)):
            for name in names:
                passes[self._by_tag.get(name, NO_KEYS)] = verdict
        if criteria.years:
            passes &= (self.year >= criteria.years[0]) & (self.year <= criteria.years[1])
        return passes

    def search(self, words: Sequence[str]) -> Ints:
        found = self._folded
        for word in words:
            found = [pair for pair in found if word in pair[0]]
        return np.array([key for _, key in found[:MATCHES]], np.int64)

    def items(
        self, keys: Ints, popular: int = 0, skip: Ints = NO_KEYS, criteria: Criteria = ANYTHING
    ) -> Items:
        best = self._by_approval if popular else NO_KEYS
        if criteria != ANYTHING:
            best = best[self.passes(criteria)[best]]
        keys, skip = np.asarray(keys, np.int64), np.asarray(skip, np.int64)
        keys = _chosen(keys, best, popular, skip, self.order.rank)
        return Items(keys, self.facts(keys), self.id, self.title, self.tags)

    def facts(self, keys: Ints) -> Facts:
        tags = self._tagged.start, self._tagged.stop, self._tagged.columns[0]
        return Facts(
            keys, self.raters, self.order.rank, self.total, self.approval, self.year, *tags
        )


@compiled
def _chosen(keys: Ints, best: Ints, popular: int, skip: Ints, rank: Ints) -> Ints:
    """These keys, and the first `popular` of `best` that are not to skip: each once, by rank."""
    taken, skipped = np.zeros(len(rank), np.bool_), np.zeros(len(rank), np.bool_)
    found, count = np.empty(len(keys) + min(popular, len(best)), np.int64), 0
    for key in skip:
        skipped[key] = True
    for key in best:
        if count == popular:
            break
        if not skipped[key]:
            found[count], taken[key], count = key, True, count + 1
    for key in keys:
        if not taken[key]:
            found[count], taken[key], count = key, True, count + 1
    ranks = np.empty(count, np.int64)
    for at in range(count):
        ranks[at] = rank[found[at]]
    order = ordered(ranks)
    for at in range(count):
        order[at] = found[order[at]]
    return order
