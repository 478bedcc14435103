"""The part of `Recommender` that a club's app needs: evenings, people, and one person's data."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from grouprec_graph.api.accounts import Accounts
from grouprec_graph.api.histories import Histories
from grouprec_graph.api.writer import Id
from grouprec_graph.core import limits, options
from grouprec_graph.core.arrays import Floats, ranges
from grouprec_graph.core.graph import Graph
from grouprec_graph.core.ids import clean_id
from grouprec_graph.core.registry import METHODS
from grouprec_graph.results import (
    Catalog,
    Change,
    Group,
    Person,
    Picks,
    Plan,
    Roster,
    Takeout,
    Tonight,
)
from grouprec_graph.strategies.turns import turn_weights
lazy from grouprec_graph.readers import read_movielens
lazy from grouprec_graph.store.neo4j import club
lazy from grouprec_graph.store.neo4j.graph import Neo4jGraph

STEPS = 10, 5, 1, 0.5, 0.25, 0.1
ON_STEP = 0.9  # not all, since an import stretches another site's ratings onto the scale
SAMPLE = 200  # people whose ratings show the step
OWED = 1.1  # the weight under "fair" from which it is someone's turn


def rating_step(values: Floats, low: float, high: float) -> float | None:
    """The widest step from `low` that nearly all the ratings follow.

    >>> rating_step(np.array([1.0, 3.0, 5.0]), 1, 5), rating_step(np.array([1.0, 3.5]), 1, 5)
    (1, 0.5)
    >>> rating_step(np.array([]), 0.5, 5), rating_step(np.array([4.37]), 1, 5)
    (0.5, None)
    """
    for step in STEPS:
        steps = (np.append(values, high) - low) / step
        fits = np.isclose(steps, steps.round())
        if fits[-1] and steps[-1] > 1 and fits.mean() >= ON_STEP:
            return step
    return None


def whose_turn(group: Group, present: list[str]) -> str | None:
    """Whom past picks served least, going by the tenths that members are shown."""
    history = [
        replace(one, served={user: round(level, 1) for user, level in one.served.items()})
        for one in group.history
    ]
    weights = turn_weights(history, present)
    user = max(weights, key=weights.__getitem__, default=None)
    return user if user is not None and len(weights) > 1 and weights[user] >= OWED else None


def _tonight(graph: Neo4jGraph, name: str) -> Tonight:
    group = graph.group(name)
    plans = club.read_plans(graph, group)
    present = club.present(group, plans)
    votes = list(club.read_votes(graph, plans, present))
    votes.sort(key=lambda one: (len(one.no) - len(one.yes), len(one.no), one.title or one.item))
    return Tonight(
        name,
        group.members,
        absent=[user for user in group.members if user not in present],
        guests=[user for user in present if user not in group.members],
        present=present,
        votes=votes,
        turn=whose_turn(group, present),
        last=replace(group.history[-1], served={}) if group.history else None,
        revision=graph.header.revision,
        evening=len(group.history) + 1,
    )


class Club(Histories, Accounts, ABC):
    @abstractmethod
    def _served(
        self, group: Id, item: Id, guests: Iterable[Id], absent: Iterable[Id]
    ) -> tuple[str, dict[str, float]]:
        """The item's id, and how well it serves each person present."""

    def tonight(self, group: Id) -> Tonight:
        """A saved group's next evening: who is here, their votes, and whose turn it is."""
        return self._writable.read(lambda graph: _tonight(graph, clean_id(group)))

    def attend(self, group: Id, user: Id, here: bool = True) -> Change:
        """Say whether someone comes to the next evening. One who is no member is its guest."""
        return self._writable.write(club.attend, clean_id(group), clean_id(user), here)

    def vote(self, group: Id, user: Id, item: Id, yes: bool | None = True) -> Change:
        """Say yes or no to an item for the next evening. None takes the vote back."""
        named = clean_id(group), clean_id(user), options.name(item)
        return self._writable.write(club.vote, *named, None if yes is None else bool(yes))

    def pick(
        self, group: Id, item: Id, present: Iterable[Id], evening: int | None = None
    ) -> Change:
        """End the evening with this pick, unless `present` or `evening` has changed since."""
        now = self.tonight(group)
        club.check_evening(now.evening, now.evening if evening is None else evening, now.last)
        club.check_present(now.present, options.members(present))
        served = self._served(group, item, now.guests, now.absent)
        return self._writable.write(club.pick, now.group, *served, now.evening)

    def unrated(self, user: Id) -> Picks:
        """The picks of evenings that a user attended, and has neither rated nor marked seen."""
        name = self.account(user).user
        evenings = self._writable.read(lambda graph: club.read_evenings(graph, name))
        return Picks([evening for evening, answered in evenings if not answered])

    def takeout(self, user: Id) -> Takeout:
        """All that is kept about a user, for them to take away."""
        account, ratings = self.account(user), self.ratings(user).items

        def read(graph: Neo4jGraph) -> Takeout:
            evenings = [evening for evening, _ in club.read_evenings(graph, account.user)]
            reviews, plans = next(iter(graph.run("club/own", user=account.user)), ((), ()))
            return Takeout(account, ratings, dict(reviews), evenings, [Plan(*one) for one in plans])

        return self._writable.read(read)

    def people(self) -> Roster:
        """Up to 500 users who have a token, are in a group, or were added by a write."""
        rows = self._writable.read(lambda graph: graph.run("club/people", count=limits.ROSTER))
        return Roster([Person(*row) for row in sorted(map(tuple, rows))])

    def catalog(self) -> Catalog:
        """The tags, the step between ratings, and the methods that this data allows."""
        stored = self._stored
        text = stored.header().learned if stored else bool(self._source.tables(True).ratings.review)

        def read(graph: Graph) -> Catalog:
            scale, crowd = graph.summary.scale, graph.crowd(SAMPLE)
            methods = [
                name
                for name, one in METHODS.items()
                if (text or not one.needs_text) and not (scale.likes_only and one.needs_ratings)
            ]
            step = rating_step(crowd.value[ranges(crowd.start, crowd.stop)], *scale)
            return Catalog(graph.names("tag"), step, methods)

        return self._read(read)

    def borrow_crowd(self) -> Change:
        """Fill a dataset that has no items with MovieLens's small release. Its people stay."""
        stored = self._writable
        header, message = stored.header(), "It has items already, so nothing was written."
        if not header.items:
            header = stored.fill(read_movielens(progress=self._progress))
            message = "Loaded MovieLens. It may not be used commercially without permission."
        return Change(stored.connection.server, stored.name, header.revision, message)
