"""SVMGR (Ghazarian and Nematbakhsh, 2015), a baseline of the NGR paper.

The authors learn item similarity by support vector regression, and fill the members' gaps by a
memory-based method. That outline is all that could be read: every formula is reconstructed.
"""

from importlib.util import find_spec
from typing import Any

import numpy as np
lazy from sklearn.svm import SVR

from grouprec_graph.core import limits
from grouprec_graph.core.arrays import PLACES, Floats, ratio
from grouprec_graph.core.errors import InputError, missing_extra
from grouprec_graph.core.graph import Graph, Items, People
from grouprec_graph.methods.base import Method, Standing
from grouprec_graph.methods.context import Context
from grouprec_graph.methods.papers.neighbors import K
from grouprec_graph.methods.shared.loops import slots, table
from grouprec_graph.results import Term
from grouprec_graph.strategies.ratings import average, combine

PEOPLE, ITEMS, EXAMPLES = 2_000, 600, 300  # the sample that the regression learns from
SHARED = 2  # the raters that a pair of items needs to be an example
PAIRS = 2_000_000  # of items, compared for one answer


def features(some: Items, others: Items, span: float) -> Floats:
    """Some × others × 4: the tags' Jaccard index, and the gaps in mean, fame and year."""

    def gap(one: Floats, other: Floats) -> Floats:
        return np.nan_to_num(abs(one[:, None] - other))

    tags = sorted({tag for own in others.tags for tag in own})
    first, second = (
        np.array([[tag in own for tag in tags] for own in side.tags], float).reshape(
            len(side.key), len(tags)
        )
        for side in (some, others)
    )
    both, sizes = first @ second.T, np.array([len(own) for own in some.tags], float)
    columns = (
        ratio(both, sizes[:, None] + second.sum(axis=1) - both, 0),
        gap(_means(some), _means(others)) * 4 / span,
        gap(np.log1p(some.raters), np.log1p(others.raters)) / 2,
        gap(some.year, others.year) / 20,
    )
    return np.stack(columns, axis=-1).round(6)


def _means(items: Items) -> Floats:
    return ratio(items.total, items.raters)


def learn(graph: Graph) -> Any:
    """An SVR from two items' features to 1 − their raters' mean difference / span, or None."""
    crowd, span = graph.crowd(PEOPLE).packed(), graph.summary.scale.span
    items = graph.items(np.unique(crowd.item).astype(np.int64))
    counts = np.bincount(crowd.item, minlength=graph.summary.keys)[items.key]
    items = items.columns(np.sort(np.argsort(-counts, kind="stable")[:ITEMS]))
    ratings = table(crowd.rows, slots(items.key, graph.summary.keys), len(items.key))
    rated = np.isfinite(ratings).astype(np.float32)
    pairs = np.argwhere(np.triu(rated.T @ rated, 1) >= SHARED)
    if not len(pairs):
        return None
    one, other = np.random.default_rng(0).permutation(pairs)[:EXAMPLES].T
    alike = 1 - np.nanmean(abs(ratings[:, one] - ratings[:, other]), axis=0) / span
    return SVR(gamma=1).fit(features(items, items, span)[one, other], alike.round(6))


class Svmgr(Method):
    """p(u,i) = m(i) + Σ s(i,j)·(r(u,j) − m(j)) / Σ s(i,j), over u's k items most similar to i.

    m is an item's mean rating, and s is what `learn` predicts. The group's is the members' mean.
    """

    def __init__(self, context: Context, items: Items) -> None:
        super().__init__(context, items)
        if find_spec("sklearn") is None:
            raise missing_extra("svm", 'The method "svmgr"')
        graph, self._own = context.graph, self.own_ratings()
        pairs = len(items.key) * int(context.counts.sum())
        limits.check('items × the members\' ratings for "svmgr"', pairs, PAIRS)
        if learn not in graph.memo:
            graph.memo[learn] = learn(graph)
        model = graph.memo[learn]
        estimated = np.array([self._estimate(at, model) for at in range(len(self.members))])
        self._predictions = np.where(np.isnan(self._own), estimated, self._own)
        self.rating, self._say = combine(average, self._predictions, context.weights)

    def _estimate(self, member: int, model: Any) -> Floats:
        graph, items, span = self.context.graph, self.items, self.scale.span
        keys, values = self.context.neighborhood.members.ratings(member)
        if not (len(keys) and len(items.key)):
            return np.full(len(items.key), np.nan)
        rated, own = graph.items(keys.astype(np.int64)), np.empty(len(keys))
        own[slots(rated.key, graph.summary.keys)[keys]] = values
        similarity = np.ones((len(items.key), len(keys)))
        if model is not None:
            predicted = model.predict(features(items, rated, span).reshape(-1, 4))
            similarity = predicted.reshape(similarity.shape).clip(0).round(PLACES)
        beyond = np.argsort(-similarity, kind="stable")[:, self.options.neighbors or K :]
        np.put_along_axis(similarity, beyond, 0, axis=1)
        move = ratio((similarity * (own - _means(rated))).sum(axis=1), similarity.sum(axis=1))
        return (_means(items) + move).clip(*self.scale)

    def terms(self, column: int) -> list[Term]:
        parts = (self._say * self._predictions)[:, column].tolist()
        return [
            Term("own-rating", member, member, part, own)
            if own == own
            else Term("baseline", None, member, part)
            for member, part, own in zip(
                self.members, parts, self._own[:, column].tolist(), strict=True
            )
            if part == part
        ]

    def standing(self, person: People, column: int | None) -> Standing:
        raise InputError('"svmgr" has no people as neighbors. It compares items.')
