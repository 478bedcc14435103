"""The graph's questions, answered by Cypher."""

import copy
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property, partial
from itertools import chain, count
from operator import itemgetter
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from neo4j import Record
from numpy.typing import NDArray

from grouprec_graph.core.arrays import Floats, Ints, offsets, ranges
from grouprec_graph.core.errors import not_found
from grouprec_graph.core.graph import (
    ANYTHING,
    CONTACTS,
    HEAVY,
    LOTS,
    MATCHES,
    NO_KEYS,
    SERIES,
    WALK,
    Criteria,
    Facts,
    Guest,
    Items,
    Marks,
    Neighborhood,
    People,
    Rows,
    distinct_tags,
    no_reviews,
    not_a_guest,
)
from grouprec_graph.core.means import means
from grouprec_graph.results import Evening, Group
from grouprec_graph.store.neo4j import profiles
from grouprec_graph.store.neo4j.connection import Query, Run
from grouprec_graph.store.neo4j.errors import StaleError
from grouprec_graph.store.neo4j.header import Header

if TYPE_CHECKING:
    from grouprec_graph.reviews import Dictionary, Inference


Together = Callable[[Sequence[Query]], list[list[Record]]]


class Neo4jGraph:
    """The dataset as of one header. Whoever asks must check afterward that it still holds.

    `together` runs statements side by side.
    """

    def __init__(
        self,
        run: Run,
        header: Header,
        memo: dict[object, Any] | None = None,
        together: Together | None = None,
    ) -> None:
        self.run: Run = partial(run, generation=header.generation)
        self.header, self.summary, self._together = header, header.summary, together
        self.memo = {} if memo is None else memo
        self._guests: Mapping[str, Guest] = {}

    def with_guests(self, guests: Mapping[str, Guest]) -> Neo4jGraph:
        for user, *_ in self.run("users", users=list(guests))[0][0]:
            raise not_a_guest(user, self.summary)
        view = copy.copy(self)
        view._guests = guests
        return view

    def _people(self, ids: Sequence[str], packed: Sequence[bytes]) -> People:
        return profiles.unpack(ids, packed, self.summary.keys)

    def _linked(self, members: list[str], neighbors: int) -> Iterable[Record]:
        """The rows of candidate neighbors and of trusted raters, on two cores where that can be."""
        name = "candidate_neighbors+trusted_raters" if self.summary.trust else "candidate_neighbors"
        given = {"group": members, "neighbors": neighbors, "generation": self.header.generation}
        given |= {"walk": WALK, "heavy": HEAVY, "contacts": CONTACTS}
        given["guests"] = [[guest, one.item.tolist()] for guest, one in self._guests.items()]
        if not (self._together and neighbors and len(members) > 1):
            return self.run(name, members=members, **given)
        halves = ("candidate_neighbors", members[::2]), (name, members[1::2])
        return chain(*self._together([(one, given | {"members": half}) for one, half in halves]))

    def neighborhood(self, members: Sequence[str], neighbors: int) -> Neighborhood:
        near, contacts = {}, {}
        for member, profile, *links in self._linked(list(members), neighbors):
            if profile is None:  # a row of trusted raters
                contacts[member] = links
            else:
                near[member] = profile, *links
        own, minutes, facts, ids, packed, marks = [], [], [], [], [], {}
        trust: list[list[float]] = []
        lengths: list[int] = []
        for member in members:
            if member not in near:
                raise not_found("user", member, self.names("user"), self.summary.where)
            (profile, times, *marked), rated, near_ids, near_packed = near[member]
            if member in self._guests:
                profile = profiles.pack(*self._guests[member]).tobytes()
                rated = self._rows(self._guests[member].item)
            known_trust, known_ids, known_packed = contacts.get(member, ([], [], []))
            own.append(profile)
            minutes.append(profiles.minutes(profile, times))
            facts += sorted(_ranked(rated))
            if any(marked):
                marks[member] = Marks(*marked)
            ids += near_ids + known_ids
            packed += near_packed + known_packed
            lengths += len(near_ids), len(known_ids)
            trust += known_trust
        people, others = self._people(members, own), self._people(ids, packed)
        rated_items = self._items(facts)
        if rated_items.key.tolist() != people.item.tolist():
            raise StaleError
        bounds, weights = offsets(np.array(lengths)), np.zeros((3, len(ids)))
        if trust:
            weights[:, ranges(bounds[1::2], bounds[2::2])] = _columns(trust)
        trusts, trusted, ties = weights
        linked = others, means(others.rows), bounds, trusts, trusted, ties
        names = [title or item for _, item, title, *_ in facts]
        about = np.concatenate(minutes), rated_items.facts, names, marks
        whole = (people, *about, means(people.rows), *linked)
        return Neighborhood(*whole)

    def _items(self, rows: list[list[Any]]) -> Items:
        """From rows of key, id, title, raters, total, approval, year, tags and rank."""
        numbers, next_number = self.memo.setdefault("tag numbers", ({}, count()))
        key, ids, titles, raters, total, approval, year, given, rank = [
            *zip(*rows, strict=True)
        ] or [()] * 9
        tags = [distinct_tags(one or ()) for one in given]
        for tag in sorted({*chain.from_iterable(tags)} - numbers.keys()):
            numbers.setdefault(tag, next(next_number))  # other threads may number it too
        ends = offsets(np.fromiter(map(len, tags), np.int64, len(tags)))
        tag = np.fromiter(map(numbers.get, chain.from_iterable(tags)), np.uint32, ends[-1])
        whole = np.array([key, raters, approval, rank], np.int64)
        real = np.array([total, year], float)
        at, runs = np.arange(len(rows)), (ends[:-1], ends[1:], tag)
        facts = Facts(at, whole[1], whole[3], real[0], whole[2], real[1], *runs)
        shown = np.fromiter((tuple(one.values()) for one in tags), object, len(tags))
        return Items(whole[0], facts, np.array(ids, object), np.array(titles, object), shown)

    def _rows(
        self, keys: Ints, popular: int = 0, skip: Ints = NO_KEYS, criteria: Criteria = ANYTHING
    ) -> list[list[Any]]:
        wanted = {"keys": sorted(set(keys.tolist())), "popular": popular, "skip": skip.tolist()}
        return list(self.run("items", **wanted, **criteria._asdict())[0][0])

    def items(
        self, keys: Ints, popular: int = 0, skip: Ints = NO_KEYS, criteria: Criteria = ANYTHING
    ) -> Items:
        return self._items(_ranked(self._rows(keys, popular, skip, criteria)))

    def series(self, names: Sequence[str]) -> Items:
        return self._items(_ranked(self.run("series", names=list(names), limit=SERIES + 1)[0][0]))

    def latest(self, count: int) -> tuple[Rows, NDArray[np.int32]]:
        [[ids, packed, times]] = self.run("latest_raters", count=count, heavy=HEAVY)
        people, minutes = (
            self._people(ids, packed),
            np.frombuffer(bytearray().join(times), profiles.MINUTE),
        )
        if len(minutes) != len(people.item):
            raise StaleError
        return people.rows, minutes

    def rater_counts(self, keys: Ints) -> Ints:
        [[counts]] = self.run("rater_counts", keys=keys.tolist())
        if len(counts) != len(keys):
            raise StaleError
        return np.array(counts, np.int64)

    def group(self, name: str) -> Group:
        if found := self.groups([name]):
            return found[0]
        raise not_found("group", name, self.group_names(), self.summary.where)

    def group_names(self) -> list[str]:
        return list(self.run("group_names")[0][0])

    def groups(self, names: Sequence[str] | None = None) -> list[Group]:
        """Those of these groups that exist, or all groups, sorted by name."""
        wanted, groups = self.group_names() if names is None else list(names), []
        for name, members, choices, attendances in self.run("groups", groups=wanted):
            choices.sort(key=lambda row: row[0] if type(row[0]) is int else 0)
            history = {at: Evening(item, title, time, {}) for at, item, title, time in choices}
            for evening, user, served in sorted(attendances, key=itemgetter(1)):
                if evening in history:  # other Cypher may have deleted the choice
                    history[evening].served[user] = served
            groups.append(Group(name, sorted(set(members)), list(history.values())))
        return sorted(groups, key=lambda group: group.name)

    def passing(self, keys: Ints, criteria: Criteria) -> Ints:
        [[passing]] = self.run("passing", keys=keys.tolist(), **criteria._asdict())
        return np.array(passing, np.int64)

    def raters(self, keys: Ints, also: Sequence[str] = (), limit: int = 2**31) -> People:
        [[ids, packed]] = self.run(
            "item_raters",
            keys=keys.tolist(),
            also=list(also),
            heavy=HEAVY,
            limit=min(limit, self.summary.users),
        )
        by_id = sorted(range(len(ids)), key=ids.__getitem__)
        return self._people(ids, packed).take(np.array(by_id, np.int64))

    def crowd(self, count: int) -> People:
        return self._people(*self.run("crowd", count=count, heavy=HEAVY)[0])

    def medians(self, keys: Ints) -> Floats:
        medians = dict(self.run("medians", keys=keys.tolist())[0][0])
        return np.array([medians.get(key) for key in keys.tolist()], float)

    def trusting_pairs(self, count: int) -> tuple[People, People]:
        [row] = self.run("trusting_pairs", count=count, heavy=HEAVY, lots=LOTS)
        return self._people(row[0], row[1]), self._people(row[2], row[3])

    def inferred(self, people: People) -> Floats:
        if not self.header.learned:
            raise no_reviews(self.summary)
        ids = people.ids()
        stored = {user: rest for user, *rest in self.run("users", users=ids)[0][0]}
        return np.concatenate([np.empty(0), *(profiles.inferred(*stored[user]) for user in ids)])

    @cached_property
    def dictionary(self) -> Dictionary:
        from grouprec_graph.reviews import Dictionary

        return Dictionary.from_bytes(self.run("dictionary")[0][0])

    def inferences(self, users: Sequence[str], item: int) -> dict[str, Inference]:
        rows = self.run("reviews", users=list(users), key=item)
        return {user: self.dictionary.infer(review) for user, review in rows}

    def keys(self, ids: Sequence[str]) -> dict[str, int]:
        return dict(self.run("item_keys", ids=list(ids))[0][0])

    def search(self, words: Sequence[str]) -> Items:
        [[keys]] = self.run("search", words=list(words), limit=MATCHES)
        return self.items(np.array(keys, np.int64))

    def names(self, kind: Literal["user", "item", "tag"], holding: str = "") -> list[str]:
        return sorted(self.run(f"{kind}_names", holding=holding)[0][0])


def _ranked(items: list[list[Any]]) -> list[list[Any]]:
    """Rows of items in the order of their ids, each with its place added."""
    return [[*row, rank] for rank, row in enumerate(sorted(items, key=itemgetter(1)))]


def _columns(triples: list[list[float]]) -> Floats:
    return np.fromiter(chain.from_iterable(triples), np.float64).reshape(-1, 3).T.copy()
