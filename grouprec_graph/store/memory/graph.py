"""The graph's questions, answered from arrays."""

import copy
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import NDArray

from grouprec_graph.core.arrays import Floats, Ints, offsets, ranges
from grouprec_graph.core.errors import not_found
from grouprec_graph.core.graph import (
    ANYTHING,
    CONTACTS,
    HEAVY,
    LOTS,
    NO_KEYS,
    WALK,
    Criteria,
    Guest,
    Items,
    Marks,
    Neighborhood,
    People,
    Rows,
    Summary,
    approval,
    lot,
    no_reviews,
    not_a_guest,
)
from grouprec_graph.core.means import latest_minutes, means
from grouprec_graph.core.tables import NO_MINUTE, Tables, Trust
from grouprec_graph.core.tables import minutes as as_minutes
from grouprec_graph.results import Group
from grouprec_graph.store.memory.catalog import Catalog, Item, Order
from grouprec_graph.store.memory.ragged import Ragged
from grouprec_graph.store.memory.walk import DIVISORS, Edges, around, ratings_of

if TYPE_CHECKING:
    from grouprec_graph.reviews import Dictionary, Inference

_CHUNK = 2**20


def _packed(guests: Iterable[Guest]) -> Rows:
    items, values = zip(Guest(np.empty(0, np.uint32), np.empty(0)), *guests, strict=True)
    ends = np.cumsum([len(one) for one in items])
    return Rows(ends[:-1], ends[1:], np.concatenate(items), np.concatenate(values))


_NOBODY = _packed(())


class MemoryGraph:
    """Users are rows. `profiles` has a row for each, with item keys, values and minutes."""

    def __init__(
        self, summary: Summary, users: list[str], profiles: Ragged, catalog: Catalog, trust: Trust
    ) -> None:
        self.summary = summary
        self.memo: dict[object, Any] = {}
        self._guests, self._guest_rows = _NOBODY, dict[str, int]()  # those rows are below 0
        self._users, self._order = users, Order(users)
        self._profiles, self._catalog = profiles, catalog
        self._tables: Tables | None = None
        self.marks: dict[str, Marks] = {}
        self.groups: dict[str, Group] = {}
        items, values, _ = profiles.columns
        for at in range(0, len(items), _CHUNK):  # in pieces, which keeps temporary arrays small
            self._count(items[at : at + _CHUNK], values[at : at + _CHUNK], 1)
        owner = np.arange(len(users), dtype=np.uint32).repeat(profiles.stop - profiles.start)
        self._raters = Ragged(catalog.raters, owner[items.argsort()])
        self._contacts = Ragged(*self._contact_rows(trust))
        ends = np.append(trust.truster, trust.trustee)
        self._ties = np.bincount(ends, minlength=len(users)).astype(np.float64)

    @classmethod
    def of(cls, tables: Tables, name: str | None = None) -> MemoryGraph:
        ratings, items = tables.ratings, tables.items
        sizes = len(tables.users), len(items), len(ratings), len(tables.trust)
        summary = Summary(name, tables.scale, *sizes, float(ratings.value.sum()), len(items))
        lengths = np.bincount(ratings.user, minlength=len(tables.users))
        times = (
            np.full(len(ratings), NO_MINUTE, np.int32)
            if ratings.time is None
            else as_minutes(ratings.time)
        )
        columns = [ratings.item.view(np.uint32), ratings.value, times]
        profiles = Ragged(lengths, *(np.require(column, None, ["C", "W"]) for column in columns))
        described = (
            Item(
                key,
                item,
                tables.titles.get(item),
                tables.tags.get(item, ()),
                tables.years.get(item),
            )
            for key, item in enumerate(items)
        )
        graph = cls(summary, tables.users, profiles, Catalog(described, len(items)), tables.trust)
        graph._tables = tables
        for user in {*tables.seen, *tables.avoided_items, *tables.avoided_tags}:
            seen, avoided = (
                list(graph.keys(marked.get(user, ())).values())
                for marked in (tables.seen, tables.avoided_items)
            )
            graph.marks[user] = Marks(seen, avoided, tables.avoided_tags.get(user, ()))
        graph.groups = {name: Group(name, members) for name, members in tables.groups.items()}
        return graph

    def _count(self, items: Ints, values: Floats, sign: int) -> None:
        self._catalog.count(items, values, approval(values, self.summary.scale), sign)

    def _contact_rows(self, trust: Trust) -> tuple[Ints, Ints, Floats, Floats]:
        """Each user's number of contacts; then who, trust given and trust got, strongest first."""
        users, edges = len(self._users), trust.weight > 0
        truster, trustee = (ends[edges].astype(np.int64) for ends in (trust.truster, trust.trustee))
        both = np.concatenate([truster * users + trustee, trustee * users + truster])
        pairs, pair = np.unique(both, return_inverse=True)
        given, got = np.zeros((2, len(pairs)))
        given[pair[: len(truster)]] = got[pair[len(truster) :]] = trust.weight[edges]
        user, other = np.divmod(pairs, max(users, 1))
        order = np.lexsort((self._order.rank[other], -got, -given, user))
        return np.bincount(user, minlength=users), other[order], given[order], got[order]

    @cached_property
    def _means(self) -> Floats:
        return means(self._everyone.rows)

    def _people(self, rows: Ints) -> People:
        profiles = self._profiles
        start, stop = profiles.start[rows], profiles.stop[rows]
        return People(self._users, rows, start, stop, *profiles.columns[:2])

    def _rows(self, users: Sequence[str], guests: Mapping[str, int] = {}) -> Ints:
        position = self._order.position
        try:
            return np.array([guests.get(user) or position[user] for user in users], np.int64)
        except KeyError as unknown:
            raise not_found("user", unknown.args[0], self._users, self.summary.where) from None

    def with_guests(self, guests: Mapping[str, Guest]) -> MemoryGraph:
        for user in sorted(guests.keys() & self._order.position.keys()):
            raise not_a_guest(user, self.summary)
        self._edges  # noqa: B018 (worked out here, it serves every later view)
        view = copy.copy(self)
        view._guests = _packed(guests.values())
        view._guest_rows = {guest: row for row, guest in enumerate(guests, -len(guests))}
        return view

    @cached_property
    def _edges(self) -> Edges:
        known, raters, (who, given, got) = self._contacts, self._raters, self._contacts.columns
        return Edges(
            self._everyone.rows,
            self._profiles.columns[2],
            self._means,
            self._order.rank,
            self._ties,
            (known.start, known.stop, who, given, got),
            (raters.start, raters.stop, raters.columns[0]),
            self._catalog.order.rank,
            DIVISORS,
        )

    def neighborhood(self, members: Sequence[str], neighbors: int) -> Neighborhood:
        rows, catalog, edges = self._rows(members, self._guest_rows), self._catalog, self._edges
        found = around(edges, rows, self._guests, neighbors, WALK, CONTACTS)
        own, minutes, keys, mean, linked, links = found
        people = People(self._users, rows, *own)
        if self._guest_rows:
            people = People(members, np.arange(len(rows)), *own)
        others = People(self._users, *linked, *edges.profiles[2:])
        marks = {member: self.marks[member] for member in members if member in self.marks}
        rated = minutes, catalog.facts(keys), catalog.name, marks, mean
        return Neighborhood(*(people, *rated, others, *links))

    def items(
        self, keys: Ints, popular: int = 0, skip: Ints = NO_KEYS, criteria: Criteria = ANYTHING
    ) -> Items:
        return self._catalog.items(keys, popular, skip, criteria)

    def passing(self, keys: Ints, criteria: Criteria) -> Ints:
        return keys[self._catalog.passes(criteria)[keys]]

    def series(self, names: Sequence[str]) -> Items:
        return self._catalog.items(self._catalog.series(names))

    @cached_property
    def _latest(self) -> NDArray[np.int32]:
        """The minute of each user's latest rating."""
        profiles = self._profiles
        return latest_minutes(profiles.start, profiles.stop, profiles.columns[2], np.inf)

    def latest(self, count: int) -> tuple[Rows, NDArray[np.int32]]:
        profiles, latest = self._profiles, self._latest
        rows = np.flatnonzero((latest != NO_MINUTE) & (self._everyone.counts <= HEAVY))
        place = self._order.rank[rows] - (latest[rows].astype(np.int64) << 32)
        first = np.sort(np.partition(place, count)[:count] if len(place) > count else place)
        return self._people(self._order.at_rank[first & (2**32 - 1)]).rows, profiles.columns[2]

    def rater_counts(self, keys: Ints) -> Ints:
        return self._catalog.raters[keys]

    def group(self, name: str) -> Group:
        if name not in self.groups:
            raise not_found("group", name, self.groups, self.summary.where)
        return self.groups[name]

    def raters(self, keys: Ints, also: Sequence[str] = (), limit: int = 2**31) -> People:
        found, raters, order = np.zeros(len(self._users), np.bool_), self._raters, self._order
        found[raters.columns[0][ranges(raters.start[keys], raters.stop[keys])]] = True
        found[self._rows(also)] = True
        people = self._people(order.by_id(found.nonzero()[0]))
        return people.take((people.counts <= HEAVY).nonzero()[0][:limit])

    def crowd(self, count: int) -> People:
        people = self._people(self._order.at_rank)
        return people.take(np.flatnonzero((people.counts > 0) & (people.counts <= HEAVY))[:count])

    def medians(self, keys: Ints) -> Floats:
        counts, values = self._catalog.raters[keys], ratings_of(self._edges, keys)
        bounds = offsets(counts).tolist()
        middle = np.full(len(keys), np.nan)
        for column in counts.nonzero()[0].tolist():
            run = np.sort(values[bounds[column] : bounds[column + 1]])
            middle[column] = (run[len(run) // 2] + run[(len(run) - 1) // 2]) / 2
        return middle

    @property
    def _everyone(self) -> People:
        return People(
            self._users,
            NO_KEYS,
            self._profiles.start,
            self._profiles.stop,
            *self._profiles.columns[:2],
        )

    def trusting_pairs(self, count: int) -> tuple[People, People]:
        contacts, rank = self._contacts, self._order.rank
        entries = ranges(contacts.start, contacts.stop)
        truster = np.arange(len(self._users)).repeat(contacts.stop - contacts.start)
        trustee, given = contacts.columns[0][entries], contacts.columns[1][entries]
        rates = (self._everyone.counts > 0) & (self._everyone.counts <= HEAVY)
        usable = (given > 0) & rates[truster] & rates[trustee]
        truster, trustee = truster[usable], trustee[usable]
        drawn = np.flatnonzero(np.bincount(truster, minlength=len(rank)))
        drawn = drawn[np.lexsort((rank[drawn], self._lots[drawn]))[:count]]
        draw = (self._lots[truster] + self._lots[trustee]) % LOTS * len(rank) + rank[trustee]
        lowest = np.full(len(rank), np.iinfo(np.int64).max)
        np.minimum.at(lowest, truster, draw)
        return self._people(drawn), self._people(self._order.at_rank[lowest[drawn] % len(rank)])

    @cached_property
    def _lots(self) -> Ints:
        return np.array([lot(user) for user in self._users], np.int64)

    @cached_property
    def _reviews(self) -> tuple[Tables, Dictionary, Floats]:
        from grouprec_graph.reviews import learn_and_infer

        if self._tables is None:
            raise no_reviews(self.summary)
        dictionary, inferred = learn_and_infer(self._tables)
        if dictionary is None:
            raise no_reviews(self.summary)
        values = self._tables.ratings.value
        return self._tables, dictionary, np.where(np.isnan(inferred), values, inferred)

    def inferred(self, people: People) -> Floats:
        stored = self._people(people.key)
        return self._reviews[2][ranges(stored.start, stored.stop)]

    def inferences(self, users: Sequence[str], item: int) -> dict[str, Inference]:
        tables, dictionary, _ = self._reviews
        read = {}
        for user, row in zip(users, self._rows(users).tolist(), strict=True):
            entry = self._profiles.start[row] + self._profiles[row][0].searchsorted(item)
            if tables.ratings.review and (review := tables.ratings.review[entry]):
                read[user] = dictionary.infer(review)
        return read

    def keys(self, ids: Sequence[str]) -> dict[str, int]:
        position = self._catalog.order.position
        return {name: position[name] for name in ids if name in position}

    def search(self, words: Sequence[str]) -> Items:
        return self._catalog.items(self._catalog.search(words))

    def names(self, kind: Literal["user", "item", "tag"], holding: str = "") -> list[str]:
        order = self._order if kind == "user" else self._catalog.order
        names = self._catalog.tag_names() if kind == "tag" else order.sorted
        return [name for name in names if holding in name.lower()]

    def counted(self) -> tuple[int, int, float]:
        """The users, the ratings and their sum, counted here and not taken from the summary."""
        return len(self._users), int(self._catalog.raters.sum()), float(self._catalog.total.sum())

    def update(
        self,
        summary: Summary,
        items: Sequence[Item],
        people: People,
        minutes: Sequence[NDArray[np.int32]],
        trust: Sequence[tuple[dict[str, float], dict[str, float]]],
    ) -> None:
        """Take over changed items and users. `trust` has what each of the people gives and gets."""
        self.summary = summary
        if items or len(people.key):  # a vote, or a change to a group, moves no figure
            self.memo = {}
        self.__dict__.pop("_edges", None)
        for item in sorted(items):
            if item.key == len(self._raters.start):
                self._raters.add_row()
            self._catalog.put(item)
        for user in people.ids():
            if user not in self._order.position:
                self._ties, self._means = np.append(self._ties, 0), np.append(self._means, 0)
                self._latest = np.append(self._latest, np.int32(NO_MINUTE))
                self._users.append(user)
                self._order.add(user)
                self._profiles.add_row()
                self._contacts.add_row()
                self.__dict__.pop("_lots", None)
        rows = self._rows(people.ids())
        self._means[rows] = means(people.rows)
        for at, row in enumerate(rows.tolist()):
            self._replace_profile(row, *people.ratings(at), minutes[at])
            self._latest[row] = minutes[at].max(initial=NO_MINUTE)
            given, got = trust[at]
            self._ties[row] = len(given) + len(got)
            edges = [(-given.get(other, 0), -got.get(other, 0), other) for other in given | got]
            edges = sorted(edge for edge in edges if edge[0] or edge[1])
            weights = -np.array([edge[:2] for edge in edges], float).reshape(-1, 2).T
            self._contacts.replace(row, self._rows([edge[2] for edge in edges]), *weights)

    def _replace_profile(self, row: int, keys: Ints, values: Floats, minutes: Ints) -> None:
        old_keys, old_values, _ = self._profiles[row]
        self._count(old_keys, old_values, -1)
        self._count(keys, values, 1)
        for key in np.setxor1d(old_keys, keys).tolist():
            self._raters.replace(key, np.setxor1d(self._raters[key][0], [row]))
        self._profiles.replace(row, keys, values, minutes)
