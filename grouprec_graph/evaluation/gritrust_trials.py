"""What the GRITrust experiments ask about each group, and how they find groups for each level."""

from typing import NamedTuple

import numpy as np

from grouprec_graph.core.arrays import Flags, Floats
from grouprec_graph.core.graph import Items
from grouprec_graph.core.options import Options
from grouprec_graph.core.registry import BALANCES
from grouprec_graph.evaluation import groups, metrics
from grouprec_graph.evaluation.bootstrap import Tally
from grouprec_graph.evaluation.splits import Group, Split, Truth
from grouprec_graph.methods.context import Context
from grouprec_graph.methods.shared.loops import slots
from grouprec_graph.methods.shared.opinion import Opinion, Trusted
from grouprec_graph.ranking.question import Question
from grouprec_graph.ranking.request import Request
from grouprec_graph.store.memory import MemoryGraph

STRATEGIES = ("average", "most-pleasure")
ITEM_MEAN, CGP, OAR = "item mean", "CGP alone", "OAR"
SEARCH = 30  # groups drawn for each one wanted, since few large groups lack an OAR


class Predictions(NamedTuple):
    ratings: dict[tuple[str, str], Floats]  # by predictor and strategy
    has_oar: Flags


def ask(graph: MemoryGraph, members: list[str], items: Items) -> Predictions:
    """The members' predictions are made once, and combined by each strategy and λ rule."""
    popular, method = (
        Question(graph, Request(members, Options(method=name)), for_list=False).score(items)
        for name in ("popular", "gritrust")
    )
    assert method.opinion is not None
    ratings, start = {}, (method.context, items, method.trusted)
    for strategy in STRATEGIES:
        options = Options(method="gritrust", strategy=strategy)
        for rule in BALANCES:
            opinion = Opinion(
                *start, options, method.opinion.predictions, method.context.weights, rule
            )
            ratings[rule, strategy] = opinion.rating
        ratings[ITEM_MEAN, strategy], ratings[CGP, strategy] = popular.rating, opinion.core
    return Predictions(ratings, ~np.isnan(method.opinion.outside))


def judge(predictions: Predictions, truth: Truth) -> Tally:
    """Errors count where the CGP exists, since there every predictor has a rating."""
    ratings, has_oar = predictions
    true = {strategy: metrics.true_ratings(truth, strategy) for strategy in STRATEGIES}
    common = ~np.isnan(ratings[CGP, "average"]) & ~np.isnan(ratings[ITEM_MEAN, "average"])
    tally = {(OAR, "group"): (float(has_oar.any()), 1.0), (OAR, "item"): metrics.share(has_oar)}
    for (predictor, strategy), predicted in ratings.items():
        tally[predictor, strategy] = metrics.squared_error(predicted, true[strategy], common)
        tally[predictor, "coverage"] = metrics.share(~np.isnan(predicted))
    return tally


def by_oar(split: Split, size: int, count: int, seed: int) -> tuple[list[Group], list[Group]]:
    """Up to `count` random groups with an OAR for a held-out item, and as many with none."""
    sides: tuple[list[Group], list[Group]] = [], []
    graph, users = split.graph, split.train.users
    for group in groups.draw(split, "random", [size], SEARCH * count, seed):
        items = graph.items(split.asked(group, seen=True))
        context = Context(graph, [users[row] for row in group], Options(), 0)
        trusted = Trusted(context, slots(items.key, graph.summary.keys), len(items.key))
        sides[not len(trusted.link)].append(group)
        if min(map(len, sides)) >= count:
            break
    return sides[0][:count], sides[1][:count]


def at_level(with_oar: list[Group], without: list[Group], level: int) -> list[Group]:
    """As many groups as can be had, of which `level` percent have an OAR. Levels are fifths.

    >>> at_level([(1,), (2,), (3,), (4,), (5,)], [(6,), (7,), (8,)], 40)
    [(1,), (2,), (6,), (7,), (8,)]
    """
    some, rest = level // 20, 5 - level // 20
    times = min(len(with_oar) // 5, len(without) // rest if rest else len(with_oar))
    return with_oar[: some * times] + without[: rest * times]
