"""Seeded datasets with tastes, tags, years, trust and items that come into fashion."""

from dataclasses import dataclass, replace

import numpy as np

from grouprec_graph import Recommender
from grouprec_graph.core.scale import Scale
from grouprec_graph.core.tables import NO_TIME, Ratings, Tables, Trust
from tests.methods.blend.reference import Reference

TAGS = ["Comedy", "Drama", "Horror", "Western", "Musical"]
DAY = 86_400_000
START, DAYS = 15_000, 1_000  # the crowd rates for so many days, from a day in 2011


@dataclass
class World:
    """The reference's dense tables."""

    ratings: np.ndarray
    days: np.ndarray
    trust: np.ndarray
    tags: np.ndarray
    years: np.ndarray

    @property
    def users(self):
        return [f"u{at:04}" for at in range(len(self.ratings))]

    @property
    def items(self):
        return [f"i{at:04}" for at in range(len(self.tags))]

    def tables(self):
        user, item = (one.astype(np.int32) for one in np.isfinite(self.ratings).nonzero())
        days = self.days[user, item]
        time = np.where(days == days, (np.nan_to_num(days) * DAY).round().astype(int), NO_TIME)
        ends, items = [one.astype(np.int32) for one in self.trust.nonzero()], self.items
        tags = (tuple(np.array(TAGS)[own].tolist()) for own in self.tags)
        return Tables(
            self.users,
            items,
            Ratings(user, item, self.ratings[user, item], time),
            Scale(1, 5),
            Trust(*ends, self.trust[*ends]),
            tags={item: own for item, own in zip(items, tags, strict=True) if own},
            years={items[at]: int(year) for at, year in enumerate(self.years) if year == year},
        )

    def recommender(self):
        return Recommender.from_tables(self.tables())

    def reference(self):
        tables = self.ratings, self.days, self.trust, self.tags, self.years
        return Reference(self.users, *tables, 1, 5)

    def with_users(self, ratings, days):
        more = len(ratings)
        days = np.where(np.isfinite(ratings), days, np.nan)
        added = np.vstack([self.ratings, ratings]), np.vstack([self.days, days])
        return World(*added, np.pad(self.trust, (0, more)), self.tags, self.years)

    def untimed(self):
        return replace(self, days=self.days * np.nan)


def world(users, items, seed=0, each=25, like_minded=0.0):
    """User 0 has no ratings, 1 and 2 have a few, and 3 has many. User 4 enters 60 in one evening.

    `like_minded` is the chance that a trust edge leads to someone of the same favorite tag.
    """
    rng = np.random.default_rng(seed)
    tags, release = rng.random((items, len(TAGS))) < 0.25, rng.uniform(-DAYS, DAYS, items)
    years = np.where(rng.random(items) < 0.9, rng.integers(1940, 2012, items), np.nan)
    fame, quality = 1 / (5 + rng.permutation(items)), rng.normal(0, 0.5, items)
    favorite = rng.integers(len(TAGS), size=users)
    ratings, days = np.full((2, users, items), np.nan)
    sizes = [0, 3, 7, 8 * each, 60, *rng.integers(1, 2 * each, users)]
    for user in range(users):
        last = DAYS - 0.5 if user == 4 else rng.uniform(DAYS / 4, DAYS)
        new = (release < last) * (1 + 60 * np.exp(-abs(last - release) / 60)) + 0.01
        chance = fame * new * (1 + 6 * tags[:, favorite[user]])
        own = rng.choice(items, min(sizes[user], items // 2), False, chance / chance.sum())
        taste = tags[own, favorite[user]] - 1.5 * tags[own, favorite[user] - 1]
        ratings[user, own] = (
            (3.3 + quality[own] + taste + rng.normal(0, 0.7, len(own))).round().clip(1, 5)
        )
        ago = rng.exponential(0.01 if user == 4 else 20, len(own)) * rng.choice(
            [1, 30], len(own), p=[0.9, 0.1]
        )
        days[user, own] = ((START + last - ago) * 1440).round() / 1440
    days[rng.random(days.shape) < 0.05] = np.nan
    trust = np.zeros((users, users))
    for user in [*range(users), 0, 0, 1, 2]:
        alike = rng.random() < like_minded
        other = rng.choice(np.flatnonzero((favorite == favorite[user]) | (not alike)))
        trust[user, other] = rng.choice([0.3, 1]) * (other != user)
    return World(ratings, days, trust, tags, years)
