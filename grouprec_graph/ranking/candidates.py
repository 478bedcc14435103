"""The shortlist: the items that are worth scoring. For every personal method, votes pick it."""

import numpy as np

from grouprec_graph.core.arrays import Ints
from grouprec_graph.core.graph import Items
from grouprec_graph.core.registry import METHODS
from grouprec_graph.core.sorting import by_size
from grouprec_graph.methods.blend import votes
from grouprec_graph.methods.context import Context
from grouprec_graph.methods.shared.loops import slots
from grouprec_graph.ranking.filters import Filters

FADED = 0.05  # of the best item's squared votes


def shortlist(context: Context, filters: Filters, size: int, least: int, listed: Ints) -> Items:
    """About `size` items by votes, popular ones so that there are `least`, and those `listed`.

    A member for whom no person votes gets a whole shortlist of popular items.
    """
    graph, method = context.graph, METHODS[context.options.method]
    if filters.only is not None:
        found = graph.items(filters.allowed(filters.only))
    elif not method.personal:
        found = graph.items(listed, size, filters.skip, filters.criteria)
    else:
        counted, again = context.once(votes.count_votes), filters.seen_but_allowed
        keys = votes.favorites(context, filters.barred(counted.key), size)
        if len(again):
            keys = np.concatenate([keys, filters.allowed(again)])
        if len(listed):
            keys = np.concatenate([keys, listed])
        popular = least if all(counted.figures[:, votes.LENGTH].tolist()) else size
        found = graph.items(keys, popular, filters.skip, filters.criteria)
    return (
        found if method.votes or not method.personal else _best(context, found, size, least, listed)
    )


def _best(context: Context, items: Items, size: int, least: int, listed: Ints) -> Items:
    """For a method that goes by predicted ratings alone, where an item with two raters would win.

    Past the first `least`, the shortlist stops where the votes fade away.
    """
    total, slot = votes.strength(context, items), slots(items.key, context.summary.keys)
    size = min(size, max(int((total >= FADED * total.max(initial=0)).sum()), least))
    return items.columns(np.union1d(by_size(total)[:size], slot[listed]))
