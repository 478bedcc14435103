"""A dataset as plain dicts: what the tests write by hand, change, and compare with."""

import random
from dataclasses import dataclass, field

import numpy as np

from grouprec_graph import Recommender
from grouprec_graph.core.scale import Scale
from grouprec_graph.core.tables import NO_TIME, Ratings, Tables, Trust

# By code point U+E000 and U+FFFD come before the emoji; in UTF-16, as in Java, they come after.
PREFIXES = ["a", "Z", "\ue000", "\ufffd", "😀", "é", "'\"`\\", "0"]
TAGS = ["Comedy", "Drama", "Straße"]
WORDS = {1: "awful broken", 2: "dull weak", 3: "fine plain", 4: "good solid", 5: "superb perfect"}


@dataclass
class Plain:
    scale: tuple = (1, 5)
    ratings: dict = field(default_factory=dict)  # (user, item) -> value
    trust: dict = field(default_factory=dict)  # (truster, trustee) -> weight
    times: dict = field(default_factory=dict)  # by pair, like reviews
    reviews: dict = field(default_factory=dict)
    titles: dict = field(default_factory=dict)
    tags: dict = field(default_factory=dict)
    groups: dict = field(default_factory=dict)  # name -> set of members
    users: set = field(default_factory=set)
    items: set = field(default_factory=set)

    def __post_init__(self):
        self.users = self.users.union(*self.trust, *self.groups.values())
        self.users |= {user for user, _ in self.ratings}
        self.items = {*self.items, *self.titles, *self.tags, *(item for _, item in self.ratings)}

    @classmethod
    def of(cls, tables):
        users, items, rated, edges = tables.users, tables.items, tables.ratings, tables.trust
        pairs = [(users[a], items[b]) for a, b in zip(rated.user, rated.item, strict=True)]
        ends = [(users[a], users[b]) for a, b in zip(edges.truster, edges.trustee, strict=True)]
        times = [] if rated.time is None else rated.time.tolist()
        return cls(
            tuple(tables.scale),
            dict(zip(pairs, rated.value.tolist(), strict=True)),
            dict(zip(ends, edges.weight.tolist(), strict=True)),
            {pair: at for pair, at in zip(pairs, times, strict=False) if at != NO_TIME},
            {pair: text for pair, text in zip(pairs, rated.review or [], strict=False) if text},
            dict(tables.titles),
            dict(tables.tags),
            {name: set(members) for name, members in tables.groups.items()},
            set(users),
            set(items),
        )

    def tables(self):
        users, items = ({x: at for at, x in enumerate(sorted(ids))} for ids in self._ids)
        pairs, edges = sorted(self.ratings), sorted(self.trust)
        ratings = Ratings(
            np.array([users[user] for user, _ in pairs], np.int32),
            np.array([items[item] for _, item in pairs], np.int32),
            np.array([self.ratings[pair] for pair in pairs], float),
            np.array([self.times.get(pair, NO_TIME) for pair in pairs]) if self.times else None,
            [self.reviews.get(pair) for pair in pairs] if self.reviews else None,
        )
        trust = Trust(
            *(np.array([users[edge[end]] for edge in edges], np.int32) for end in (0, 1)),
            np.array([self.trust[edge] for edge in edges], float),
        )
        groups = {name: sorted(members) for name, members in self.groups.items()}
        described = dict(self.titles), dict(self.tags), groups
        return Tables(list(users), list(items), ratings, Scale(*self.scale), trust, *described)

    @property
    def _ids(self):
        return self.users, self.items

    def in_memory(self):
        return Recommender.from_tables(self.tables())

    def unrate(self, pairs):
        for pair in list(pairs):
            for column in (self.ratings, self.times, self.reviews):
                column.pop(pair, None)

    def forget(self, user):
        self.users.remove(user)
        self.unrate(pair for pair in self.ratings if pair[0] == user)
        self.trust = {edge: weight for edge, weight in self.trust.items() if user not in edge}
        self.groups = {name: members - {user} for name, members in self.groups.items()}

    def remove_item(self, item):
        self.items.remove(item)
        self.unrate(pair for pair in self.ratings if pair[1] == item)
        self.titles.pop(item, None)
        self.tags.pop(item, None)

    def append(self, more):
        for pair, value in more.ratings.items():
            if more.times.get(pair, NO_TIME) < self.times.get(pair, NO_TIME):
                continue
            self.ratings[pair] = value
            for own, new in ((self.times, more.times), (self.reviews, more.reviews)):
                if pair in new:
                    own[pair] = new[pair]
        for column in ("users", "items", "trust", "titles", "tags"):
            getattr(self, column).update(getattr(more, column))
        for name, members in more.groups.items():
            self.groups[name] = self.groups.get(name, set()) | members


def odd_ids(kind, count):
    return [f"{PREFIXES[at % len(PREFIXES)]}{kind}{at}" for at in range(count)]


def generated(users=40, items=30, each=6, seed=0, reviews=False):
    """Few distinct values, so ties abound. The last user and the last item have no rating."""
    rng, people, things = random.Random(seed), odd_ids("u", users), odd_ids("i", items)
    ratings = {
        (user, item): rng.randint(1, 5)
        for user in people[:-1]
        for item in rng.sample(things[:-1], each)
    }
    texts = {
        pair: f"{WORDS[value]} {rng.choice(['sound', 'cable', 'café'])} {rng.randrange(50)}"
        for pair, value in ratings.items()
        if reviews and rng.random() < 0.8
    }
    trust = {tuple(rng.sample(people, 2)): rng.choice([0.5, 1]) for _ in range(users)}
    return Plain(
        ratings=ratings,
        trust=trust | {(people[-1], people[0]): 1},
        times={pair: rng.randrange(-(10**9), 10**12) for pair in list(ratings)[::2]},
        reviews=texts,
        titles={item: f"Café {item} (19{at % 100:02})" for at, item in enumerate(things) if at % 3},
        tags={item: tuple(rng.sample(TAGS, 1 + at % 2)) for at, item in enumerate(things[4:])},
        groups={"friday": set(people[:3]), "😀": {people[2], people[-1]}},
        users=set(people),
        items=set(things),
    )


def club():
    ratings = {("ana", "alien"): 5, ("ana", "heat"): 2, ("ben", "alien"): 4, ("ben", "up"): 3}
    ratings |= {("cleo", "alien"): 5, ("cleo", "heat"): 1, ("cleo", "jaws"): 5}
    return Plain(
        ratings=ratings,
        trust={("ana", "cleo"): 1},
        titles={"alien": "Alien (1979)", "jaws": "Jaws (1975)"},
        tags={"jaws": ("Thriller",)},
        groups={"friday": {"ana", "ben"}},
    )
