"""The graph's questions, answered by Cypher."""

import copy
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property, partial
from itertools import chain
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from neo4j import Record

from grouprec_graph.core.arrays import Floats, Ints, offsets, ranges
from grouprec_graph.core.errors import not_found
from grouprec_graph.core.graph import (
    ANY_TAGS,
    CONTACTS,
    HEAVY,
    LOTS,
    MATCHES,
    NO_KEYS,
    WALK,
    Guest,
    Items,
    Neighborhood,
    People,
    Tags,
    no_reviews,
    not_a_guest,
)
from grouprec_graph.core.means import means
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
        own, facts, ids, packed = [], [], [], []
        trust: list[list[float]] = []
        lengths: list[int] = []
        for member in members:
            if member not in near:
                raise not_found("user", member, self.names("user"), self.summary.where)
            profile, rated, near_ids, near_packed = near[member]
            if member in self._guests:
                profile = profiles.pack(*self._guests[member]).tobytes()
            known_trust, known_ids, known_packed = contacts.get(member, ([], [], []))
            own.append(profile)
            facts += sorted(rated)
            ids += near_ids + known_ids
            packed += near_packed + known_packed
            lengths += len(near_ids), len(known_ids)
            trust += known_trust
        people, others = self._people(members, own), self._people(ids, packed)
        keys, counts, totals = _columns(facts)
        if keys.tolist() != people.item.tolist():
            raise StaleError
        bounds, weights = offsets(np.array(lengths)), np.zeros((3, len(ids)))
        if trust:
            weights[:, ranges(bounds[1::2], bounds[2::2])] = _columns(trust)
        linked = others, means(others.rows), bounds, weights[0], weights[1], weights[2]
        return Neighborhood(people, counts.astype(np.int64), totals, means(people.rows), *linked)

    def items(
        self, keys: Ints, popular: int = 0, skip: Ints = NO_KEYS, tags: Tags = ANY_TAGS
    ) -> Items:
        wanted = {"keys": sorted(set(keys.tolist())), "popular": popular, "skip": skip.tolist()}
        [[rows]] = self.run("items", **wanted, **tags._asdict())
        table = np.array(sorted(rows), object).reshape(-1, 6)
        key, raters, approval = table[:, [1, 3, 5]].T.astype(np.int64, order="C")
        return Items(key, table[:, 0], table[:, 2], raters, table[:, 4].astype(float), approval)

    def passing(self, keys: Ints, tags: Tags) -> Ints:
        return np.array(self.run("passing", keys=keys.tolist(), **tags._asdict())[0][0], np.int64)

    def raters(self, keys: Ints, also: Sequence[str] = ()) -> People:
        [[ids, packed]] = self.run("item_raters", keys=keys.tolist(), also=list(also), heavy=HEAVY)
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


def _columns(triples: list[list[float]]) -> Floats:
    return np.fromiter(chain.from_iterable(triples), np.float64).reshape(-1, 3).T.copy()
