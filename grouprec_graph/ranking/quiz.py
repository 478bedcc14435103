"""Which items to ask someone about: those that they are likely to know, and that divide people."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from grouprec_graph.core import titles
from grouprec_graph.core.arrays import Flags, Floats, Ints, ranked
from grouprec_graph.core.graph import NO_KEYS, Graph, Items
from grouprec_graph.methods.shared.loops import slots
from grouprec_graph.results import NamedItem

CANDIDATES = 400  # the most approved items
CROWD = 500  # the people whose ratings show which of those are known together
NOISE = 0.15  # the variance of "I know it", beyond what the crowd explains
DAMPING = 5  # imagined ratings of the usual spread, which steady an item's own


class Survey(NamedTuple):
    """For each candidate: the share who rated it, its covariances in that, and its spread."""

    items: Items
    share: Floats
    covariance: Floats
    spread: Floats


def questions(
    graph: Graph, count: int, known: Sequence[str], skip: Sequence[str]
) -> list[NamedItem]:
    """`known` has the ids of what the person rated or saw; `skip` names what they do not know."""
    if (survey := graph.memo.get(Survey)) is None:
        survey = graph.memo[Survey] = _survey(graph)
    yes = np.array(list(graph.keys(known).values()), np.int64)
    done = np.concatenate([yes, np.array(titles.resolve(graph, skip), np.int64)])
    items, asked = survey.items, np.isin(survey.items.key, done)
    chance = chances(survey, np.flatnonzero(asked), np.isin(items.key[asked], yes))
    order = ranked(chance * survey.spread)
    found = [NamedItem(items.id[at], items.title[at]) for at in order[~asked[order]][:count]]
    if len(found) < count:  # they know most of the candidates
        more = graph.items(NO_KEYS, count - len(found), np.concatenate([done, items.key]))
        found += map(NamedItem, more.id, more.title, strict=True)
    return found


def chances(survey: Survey, asked: Ints, answers: Flags) -> Floats:
    """The chance that someone knows each item, by ridge regression on which of `asked` they know.

    Knowing the first item here speaks for the second, and against the third:

    >>> together = np.array([[1, 1, -1], [1, 1, -1], [-1, -1, 1]]) / 4
    >>> survey = Survey(None, np.full(3, 0.5), together, np.ones(3))
    >>> chances(survey, np.array([0]), np.array([True])).round(2)
    array([0.81, 0.81, 0.19])
    """
    own = survey.covariance[np.ix_(asked, asked)] + NOISE * np.eye(len(asked))
    weights = np.linalg.solve(own, answers - survey.share[asked])
    return np.asarray(np.clip(survey.share + survey.covariance[:, asked] @ weights, 0, 1))


def _survey(graph: Graph) -> Survey:
    items, people = graph.items(NO_KEYS, CANDIDATES), graph.crowd(CROWD).packed()
    row = np.arange(len(people.key)).repeat(people.counts)
    column = slots(items.key, graph.summary.keys)[people.item]
    rated, value = np.zeros((2, len(people.key), len(items.key)))
    cells = row[column >= 0], column[column >= 0]
    rated[cells], value[cells] = 1, people.value[column >= 0] / graph.summary.scale.span
    raters, size = rated.sum(axis=0), max(len(rated), 1)
    squares = (rated * (value - value.sum(axis=0) / np.maximum(raters, 1)) ** 2).sum(axis=0)
    usual = squares.sum() / max(float(raters.sum()), 1)
    spread = np.sqrt((squares + DAMPING * usual) / (raters + DAMPING) + 1e-4)  # likes have none
    centered = rated - raters / size
    share = items.raters / max(graph.summary.users, 1)
    return Survey(items, share, centered.T @ centered / size, spread)
