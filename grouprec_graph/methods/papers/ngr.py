"""NGR and its relatives (Nam, 2023): the group as a virtual user, with neighbors of its own."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from grouprec_graph.core.arrays import Floats, defined, ratio
from grouprec_graph.core.graph import Items, People
from grouprec_graph.methods.base import Standing
from grouprec_graph.methods.context import Context
from grouprec_graph.methods.papers.base import PaperMethod
from grouprec_graph.methods.papers.neighbors import Crowd, Estimate, K, count_neighbors
from grouprec_graph.methods.papers.similarity import Panel, star_steps
from grouprec_graph.methods.shared import reasons
from grouprec_graph.methods.shared.virtual_user import virtual_user
from grouprec_graph.results import Link, Term


class Ngr(PaperMethod):
    """sim(g,v) = Σ_u corr(g,u) · sim(u,v); the rating is an `Estimate` around μ(g)."""

    correlation: Floats

    def __init__(self, context: Context, items: Items) -> None:
        super().__init__(context, items)
        options = self.options
        self.k, self.measure = options.neighbors or K, options.similarity or "copc-hg"
        self.crowd = Crowd.of(context, items)
        views = [self._view(crowd) for crowd in self._crowds()]
        self.estimates, self.correlation = [estimate for estimate, _ in views], views[0][1]
        ratings = np.array([estimate.rating for estimate in self.estimates])
        exists = ratings == ratings
        self._say = ratio(exists, exists.sum(axis=0), 0)
        self.rating = ratio(np.where(exists, ratings, 0).sum(axis=0), exists.sum(axis=0))

    def _crowds(self) -> list[Crowd]:
        """The versions of the ratings to run on. The method's rating is the mean of the runs."""
        return [self.crowd]

    def _weigh(self, correlation: Floats) -> Floats:
        return correlation

    def _view(self, crowd: Crowd) -> tuple[Estimate, Floats]:
        group = virtual_user(crowd.members, self.scale, self.options.threshold)
        correlation = self._weigh(group.correlation)
        similarity = np.zeros(len(crowd.mean))
        for member in correlation.nonzero()[0].tolist():
            similarity += correlation[member] * crowd.compare(member).similarity(self.measure)
        estimate = Estimate(crowd, similarity, crowd.member_rows, group.mean, self.slot, self.k)
        return estimate, correlation

    def terms(self, column: int) -> list[Term]:
        return [
            term
            for estimate, say in zip(self.estimates, self._say[:, column].tolist(), strict=True)
            if say
            for term in estimate.terms(column, say, None)
        ]

    @cached_property
    def neighbor_counts(self) -> list[int]:
        return count_neighbors(self.estimates, self._say > 0, self.trusted)

    def reason(self, column: int) -> str:
        if kinds := reasons.sources(self.neighbor_counts[column], 0):
            return reasons.going_by(kinds, self.rating[column])
        return super().reason(column)

    def _seen_as(self, person: People) -> People:
        """The person's ratings as the first run sees them."""
        return person

    def standing(self, person: People, column: int | None) -> Standing:
        estimate, links, total = self.estimates[0], [], 0.0
        for at in range(len(self.members)):
            links.append(compared(estimate.crowd, at, self._seen_as(person), self.measure))
            links[-1].correlation = int(self.correlation[at])
            total += self.correlation[at] * (links[-1].similarity or 0)
        rank = estimate.rank(self.crowd.row(person.id(0)), column)
        return Standing(links, self.k, float(total), rank)


def compared(crowd: Crowd, member: int, person: People, measure: str) -> Link:
    comparison = Panel(crowd.members, person, crowd.summary, crowd.steps).compare(member)
    parts = {name: float(part[0]) for name, part in comparison.parts(measure).items()}
    similarity = float(comparison.similarity(measure)[0])
    return Link(crowd.context.members[member], similarity=similarity, parts=parts)


class Dpgr(Ngr):
    """The paper's baseline: every corr is 1."""

    def _weigh(self, correlation: Floats) -> Floats:
        return np.ones(len(correlation))


class _WithText(Ngr):
    def _mixed(self, who: People, text: float) -> People:
        """These people's ratings, with this share of each taken from its review."""
        who = who.packed()
        return who._replace(value=(1 - text) * who.value + text * self.context.graph.inferred(who))

    def _mixed_crowd(self, text: float) -> Crowd:
        sides = (self._mixed(side, text) for side in (self.crowd.members, self.crowd.others))
        return self.crowd.with_values(next(sides), next(sides), star_steps(self.scale))

    def terms(self, column: int) -> list[Term]:
        """Each neighbor's term shows their stars, and how their review was read."""
        stars = self.ratings_by(self.crowd.others, column)
        terms = super().terms(column)
        users = [term.user for term in terms if term.user is not None]
        read = self.context.graph.inferences(users, int(self.items.key[column]))
        for at, term in enumerate(terms):
            if term.user is not None:
                terms[at] = term = replace(term, rating=float(stars[self.crowd.row(term.user)]))
                if inference := read.get(term.user or ""):
                    term.inferred, term.words = defined(inference.rating), dict(inference.words)
        return terms


class Cngr1(_WithText):
    """NGR on the mean of each rating and the one inferred from its review."""

    def _crowds(self) -> list[Crowd]:
        return [self._mixed_crowd(0.5)]

    def _seen_as(self, person: People) -> People:
        return self._mixed(person, 0.5)


class Cngr2(_WithText):
    """The mean of NGR on the ratings and NGR on those inferred from reviews."""

    def _crowds(self) -> list[Crowd]:
        return [self.crowd, self._mixed_crowd(1.0)]

    def terms(self, column: int) -> list[Term]:
        """The run on stars comes first, and no review plays a part in it."""
        terms = super().terms(column)
        on_stars = len(self.estimates[0].terms(column, 1, None)) if self._say[0, column] else 0
        for term in terms[:on_stars]:
            term.inferred = term.words = None
        return terms
