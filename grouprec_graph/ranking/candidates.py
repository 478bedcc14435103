"""The shortlist: the items that are worth scoring. For every personal method, votes pick it."""

import numpy as np

from grouprec_graph.core.arrays import by_size
from grouprec_graph.core.graph import Items
from grouprec_graph.core.registry import METHODS
from grouprec_graph.methods.blend import votes
from grouprec_graph.methods.context import Context
from grouprec_graph.ranking.filters import Filters

FADED = 0.05  # of the best item's squared votes


def shortlist(context: Context, filters: Filters, size: int, least: int) -> Items:
    """About `size` items by votes, and popular ones so that there are `least`.

    A member for whom nobody votes gets a whole shortlist of popular items.
    """
    if filters.only is not None:
        found = context.graph.items(filters.only[filters.allowed(filters.only)[filters.only]])
    else:
        counted, again = context.once(votes.count_votes), filters.seen_but_allowed
        allowed = filters.allowed(counted.key, again)
        keys = votes.favorites(context, allowed, size)
        if len(again):
            keys = np.concatenate([keys, again[allowed[again]]])
        popular = least if all(counted.length.tolist()) else size
        found = context.graph.items(keys, popular, filters.skip, filters.tags)
    method = METHODS[context.options.method]
    return _best(context, found, size, least) if method.personal and not method.votes else found


def _best(context: Context, items: Items, size: int, least: int) -> Items:
    """For a method that goes by predicted ratings alone, where an item with two raters would win.

    Past the first `least`, the shortlist stops where the votes fade away.
    """
    slot, nothing = items.slots(context.summary.keys), np.zeros(len(context.neighborhood.owner))
    cast = votes.hear(context, slot, len(items.key), nothing).votes
    total = votes.relevance(context, cast + votes.popularity(context, items), items).sum(axis=0)
    size = min(size, max(int((total >= FADED * total.max(initial=0)).sum()), least))
    return items.columns(np.sort(by_size(total)[:size]))
