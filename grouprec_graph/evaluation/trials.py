"""Groups' questions, put to the training data. No held-out value is passed to whatever answers."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import NamedTuple, TypeVar

import numpy as np

from grouprec_graph.core.arrays import TOLERANCE, Flags, Floats, Ints
from grouprec_graph.core.graph import Items
from grouprec_graph.core.options import Options
from grouprec_graph.core.progress import Progress
from grouprec_graph.core.registry import METHODS
from grouprec_graph.evaluation.options import RunOptions
from grouprec_graph.evaluation.splits import Group, Split, Truth
from grouprec_graph.methods.papers.ngr import Ngr
from grouprec_graph.methods.shared.virtual_user import virtual_user
from grouprec_graph.ranking.question import Question
from grouprec_graph.ranking.request import Request
from grouprec_graph.runtime.parallel import stream
from grouprec_graph.store.memory import MemoryGraph

Answer = TypeVar("Answer")
Ask = Callable[[MemoryGraph, list[str], Items], Answer]

CHUNK = 10  # groups in one task


def run[Answer](
    ask: Ask[Answer],
    split: Split,
    groups: Sequence[Group],
    options: RunOptions,
    progress: Progress,
    seen: bool = False,
) -> Iterator[tuple[Answer, Truth]]:
    """For each group: `ask`'s answer about the items of `Split.asked`, and the truth about them.

    Items outside the catalog come last in the truth, and are not asked about.
    """
    users, catalog = split.train.users, len(split.train.items)
    asked = [([users[row] for row in group], split.asked(group, seen)) for group in groups]
    posed = [(members, items[items < catalog]) for members, items in asked]
    chunks = [posed[at : at + CHUNK] for at in range(0, len(posed), CHUNK)]
    answers = stream(
        partial(_ask_each, ask),
        partial(MemoryGraph.of, split.train),
        chunks,
        workers=options.workers,
        scheduler=options.scheduler,
        built=split.graph,
    )
    with closing(answers), progress.task("Judging groups", len(groups)) as advance:
        for answer, group, (_, items) in zip(
            chain.from_iterable(answers), groups, asked, strict=True
        ):
            yield answer, split.truth(group, items)
            advance(1)


def _ask_each[Answer](
    ask: Ask[Answer], graph: MemoryGraph, chunk: list[tuple[list[str], Ints]]
) -> list[Answer]:
    # Keys are positions among sorted ids, so `items` keeps the order of the ascending keys.
    return [ask(graph, members, graph.items(keys)) for members, keys in chunk]


class Answers(NamedTuple):
    lists: dict[str, Ints]  # by contender: item keys, best first
    ratings: dict[str, Floats]  # by contender: the group's rating of each asked item, or NaN
    group_mean: float  # μ(g), from the members' stars; if they have given none, from everyone's
    own_means: dict[str, float]  # by contender that reads reviews: the μ(g) that it predicts around

    def recommended(self, label: str) -> Flags:
        """Predicted at or above the contender's μ(g). With no prediction, an item is not."""
        return self.reaches(label, self.own_means.get(label, self.group_mean))

    def reaches(self, label: str, bar: float) -> Flags:
        return self.ratings[label] >= bar - TOLERANCE


@dataclass(frozen=True)
class Contest:
    """Asks some contenders for a list from the whole catalog, and some for ratings."""

    listing: dict[str, Options]
    rating: dict[str, Options]

    def __call__(self, graph: MemoryGraph, members: list[str], items: Items) -> Answers:
        lists, own_means, ratings = {}, {}, dict.fromkeys(self.rating, np.empty(0))
        for label, options in self.listing.items():
            lists[label] = Question(graph, Request(members, options)).listed
        for label, options in self.rating.items() if len(items.key) else ():
            scored = Question(graph, Request(members, options), for_list=False).score(items)
            ratings[label] = scored.rating
            if METHODS[options.method].needs_text and isinstance(scored, Ngr):
                own_means[label] = float(np.mean([one.baseline for one in scored.estimates]))
        group = virtual_user(graph.neighborhood(members, 0).members, graph.summary.scale, None)
        mean = graph.summary.mean if np.isnan(group.mean) else group.mean
        return Answers(lists, ratings, mean, own_means)
