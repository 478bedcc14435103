"""Which items to ask someone about, so that few answers say much about their taste."""

from collections.abc import Sequence

import numpy as np

from grouprec_graph.core import titles
from grouprec_graph.core.arrays import Floats, Ints
from grouprec_graph.core.graph import NO_KEYS, Graph, Items, People
from grouprec_graph.core.means import means
from grouprec_graph.results import NamedItem

CANDIDATES = 400  # the most approved items
CROWD = 500  # the people whose ratings show what an answer says
NEIGHBORS = 250  # those who are closest to someone with ratings, and join that crowd
LUKEWARM = 0.3  # what a rating below its author's mean says, where one above says 1
ACTIVITY = -0.25  # the exponent of a person's number of ratings in their weight


def questions(
    graph: Graph, user: str, count: int, seen: Sequence[str], skip: Sequence[str]
) -> list[NamedItem]:
    """`seen` has ids, and `skip` ids or titles."""
    neighborhood = graph.neighborhood([user], NEIGHBORS)
    unrated = [*graph.keys(seen).values(), *titles.resolve(graph, skip)]
    done = np.concatenate([neighborhood.members.item, unrated]).astype(np.int64)
    items = graph.items(graph.items(NO_KEYS, CANDIDATES).key, CANDIDATES, done)
    slots = items.slots(graph.summary.keys)
    parts = [_rows(people, slots, items) for people in (graph.crowd(CROWD), neighborhood.others)]
    answers, likes, weights = map(np.concatenate, zip(*parts, strict=True))
    fame = np.argsort(-items.approval, kind="stable")
    asked = np.flatnonzero(np.isin(items.key[fame], done)).tolist()
    answers, likes = _centered(answers, weights)[:, fame], _centered(likes, weights)
    chosen = most_telling(answers, likes, count, asked)
    return [NamedItem(items.id[at], items.title[at]) for at in fame[chosen]]


def _rows(people: People, slots: Ints, items: Items) -> tuple[Floats, Floats, Floats]:
    """For those who have ratings: their answers about the items, their likes and their weight."""
    people = people.take(np.flatnonzero(people.counts)).packed()
    row, column = np.arange(len(people.key)).repeat(people.counts), slots[people.item]
    is_liked = people.value >= means(people.rows)[row] - 1e-9
    answers, likes = np.zeros((2, len(people.key), len(items.key)))
    known = column >= 0
    likes[row[known], column[known]] = is_liked[known]
    answers[row[known], column[known]] = np.where(is_liked[known], 1, LUKEWARM)
    return answers, likes, people.counts.astype(np.float64) ** ACTIVITY


def _centered(matrix: Floats, weights: Floats) -> Floats:
    mean = weights**2 @ matrix / max(float(weights @ weights), 1e-9)
    return np.asarray((matrix - mean) * weights[:, None])


def most_telling(
    answers: Floats, likes: Floats, count: int, asked: Sequence[int] = ()
) -> list[int]:
    """Forward selection in a ridge regression of people's likes on their answers.

    Each step takes the column that explains most of what `asked` and the earlier ones leave. An
    item that few know has little variance, and the ridge, which is the largest variance, holds it
    back. Of two items that the same people like, the second adds little. Ties go to the first.

    >>> answers = np.array([[1.0, 1, 0], [-1, -1, 0], [0, 0, 0.95], [0, 0, -0.95]])
    >>> most_telling(answers, answers[:, 1:], 2), most_telling(answers, answers[:, 1:], 1, [0])
    ([0, 2], [2])
    """
    gram, cross = answers.T @ answers, answers.T @ likes
    ridge, chosen = gram.diagonal().max(initial=0) + 1e-9, list(asked)

    def explain(columns: list[int]) -> tuple[Floats, Floats]:
        own = gram[np.ix_(columns, columns)] + ridge * np.eye(len(columns))
        step = np.linalg.solve(own, gram[columns]).T
        return gram - step @ gram[columns], cross - step @ cross[columns]

    gram, cross = explain(chosen)
    for _ in range(min(count, len(gram) - len(asked))):
        gain = ((cross**2).sum(axis=1) / (gram.diagonal() + ridge)).round(9)
        gain[chosen] = -1
        chosen.append(int(gain.argmax()))
        gram, cross = explain(chosen[-1:])
    return chosen[len(asked) :]
