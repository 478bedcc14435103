"""GRITrust (Fang et al., 2018; every formula reconstructed), and its union with NGR."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from grouprec_graph.core.arrays import Floats
from grouprec_graph.core.graph import Items, People
from grouprec_graph.methods.base import Standing
from grouprec_graph.methods.context import Context
from grouprec_graph.methods.papers.base import PaperMethod
from grouprec_graph.methods.papers.neighbors import Crowd, Estimate, K, count_neighbors
from grouprec_graph.methods.papers.ngr import Ngr, compared
from grouprec_graph.methods.shared import reasons
from grouprec_graph.methods.shared.opinion import Opinion
from grouprec_graph.results import Basis, Term


class Gritrust(PaperMethod):
    """Each member's own rating, else an `Estimate` from their neighbors; then an `Opinion`."""

    opinion: Opinion
    members_as_neighbors = True

    def __init__(self, context: Context, items: Items) -> None:
        super().__init__(context, items)
        options = self.options
        self.k, self.measure = options.neighbors or K, self._measure()
        self.crowd, core = self._start()
        self.estimates = [
            Estimate(
                self.crowd,
                self.crowd.compare(member).similarity(self.measure),
                [row],
                float(context.neighborhood.own_mean[member]),
                self.slot,
                self.k,
            )
            for member, row in enumerate(self.crowd.member_rows)
        ]
        self._own = self.own_ratings()
        estimated = np.array([estimate.rating for estimate in self.estimates])
        predictions = np.where(np.isnan(self._own), estimated, self._own)
        rule = options.balance or ("lvtp-median" if len(self.members) == 2 else "lvtp-mid")
        self.opinion = Opinion(
            context, items, self.trusted, options, predictions, context.weights, rule, core
        )
        self.rating = self.opinion.rating

    def _measure(self) -> str:
        return self.options.similarity or "pearson"

    def _start(self) -> tuple[Crowd, Floats | None]:
        """The candidates, and what stands in for the members' combined rating, if anything."""
        return Crowd.of(self.context, self.items), None

    @property
    def bases(self) -> list[Basis]:
        trusting = self.opinion.trusted.total_trust.sum(axis=1).tolist()
        predicted = np.isfinite(self.opinion.predictions).sum(axis=1).tolist()
        own = predicted if self.opinion.by_members else [one == "ratings" for one in super().bases]
        return [
            "ratings" if heard else "trust" if trusts else "nothing"
            for heard, trusts in zip(own, trusting, strict=True)
        ]

    def _core_terms(self, column: int) -> list[Term]:
        terms = []
        for at, member in enumerate(self.members):
            own, say = float(self._own[at, column]), float(self.opinion.say[at, column])
            if say and own == own:
                terms.append(Term("own-rating", member, member, say * own, own))
            elif say:
                terms += self.estimates[at].terms(column, say, member)
        return terms

    def terms(self, column: int) -> list[Term]:
        opinion, pull = self.opinion, float(self.opinion.pull[column])
        terms = [
            replace(term, contribution=(1 - pull) * term.contribution)
            for term in self._core_terms(column)
        ]
        for rated in opinion.trusted.of(column):
            cell = self.members.index(rated.member), column
            say = pull * opinion.outside_say[cell] * rated.trust / opinion.trusted.total_trust[cell]
            if say:
                part = float(say) * rated.rating
                terms.append(
                    Term("trust", rated.user, rated.member, part, rated.rating, rated.trust)
                )
        return terms

    @cached_property
    def _neighbor_counts(self) -> list[int]:
        return count_neighbors(
            self.estimates, (self.opinion.say > 0) & np.isnan(self._own), self.trusted
        )

    def reason(self, column: int) -> str:
        """The rating in it comes from the kinds of people that it names, and no others."""
        opinion, alike = self.opinion, self._neighbor_counts[column]
        trusted = int(self.trusted.people[column]) if opinion.pull[column] else 0
        if not (kinds := reasons.sources(alike, trusted)):
            return super().reason(column)
        alone = opinion.core if alike >= reasons.FEW else opinion.outside
        return reasons.going_by(kinds, (self.rating if kinds[1:] else alone)[column])

    def standing(self, person: People, column: int | None) -> Standing:
        row, links = self.crowd.row(person.id(0)), []
        for at, estimate in enumerate(self.estimates):
            links.append(compared(self.crowd, at, person, self.measure))
            links[-1].rank = estimate.rank(row, column)
        return Standing(links, self.k)


class NgrTrust(Gritrust):
    """GRITrust with NGR's rating in place of the members' combined one. λ is GRITrust's own."""

    members_as_neighbors = False

    def __init__(self, context: Context, items: Items) -> None:
        self.ngr = Ngr(context, items)
        super().__init__(context, items)
        self.correlation = self.ngr.correlation

    def _measure(self) -> str:
        """The option is NGR's."""
        return "pearson"

    def _start(self) -> tuple[Crowd, Floats]:
        return self.ngr.crowd, self.ngr.rating

    def _core_terms(self, column: int) -> list[Term]:
        return self.ngr.terms(column)

    @cached_property
    def _neighbor_counts(self) -> list[int]:
        return self.ngr.neighbor_counts

    def standing(self, person: People, column: int | None) -> Standing:
        return self.ngr.standing(person, column)
