"""Filling a list's places, in rounds that do not depend on how long a list was asked for.

Each round scores a shortlist four times as wide as the last, and fills four times as many places.
So a longer list begins with the shorter one, and an offset pages through one and the same list.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from grouprec_graph.core import limits
from grouprec_graph.core.arrays import Ints
from grouprec_graph.core.graph import NO_KEYS, Items
from grouprec_graph.core.registry import METHODS
from grouprec_graph.methods.base import Method
from grouprec_graph.methods.blend.settings import settings_of
from grouprec_graph.methods.context import Context
from grouprec_graph.ranking.candidates import shortlist
from grouprec_graph.ranking.filters import Filters
from grouprec_graph.ranking.series import Series

SHORTLIST, PLACES, LEAST = 50, 25, 10  # in the first round; `blend` has a shortlist of its own
GROWTH = 4
WIDEST = 20_000  # how far a shortlist grows in search of items that nobody vetoes


class Round(NamedTuple):
    scored: Method  # its shortlist, which holds the items of all earlier rounds too
    columns: Ints  # those that it placed, in order
    start: int  # the places before them


class Listing(NamedTuple):
    """It may have more places than were asked for."""

    rounds: list[Round]
    keys: Ints
    waited: dict[int, int]  # see `Series`

    @property
    def scored(self) -> Method:
        return self.rounds[-1].scored


def make_list(context: Context, filters: Filters, score: Callable[[Items], Method]) -> Listing:
    options, series = context.options, Series(context.graph, filters.known, filters.skip)
    size = settings_of(options).shortlist if METHODS[options.method].votes else SHORTLIST
    places, least = PLACES, LEAST
    if options.shortlist:
        size = places = least = (
            context.summary.items if options.shortlist == "all" else options.shortlist
        )
    rounds, keys = list[Round](), NO_KEYS
    while True:
        scored = score(shortlist(context, filters, size, least, keys))
        last = len(scored.items.key) < least or least >= WIDEST
        if last or (filters.only is not None and len(scored.items.key) <= size):
            last, places = True, limits.OFFSET + limits.LIST_LENGTH
        scored.placed, scored.places = scored.slot[keys] if rounds else NO_KEYS, places
        order = scored.order()
        if last or len(keys) + len(order) >= min(LEAST, places):  # else vetoes left only dregs
            columns = series.arrange(scored.items, order, places - len(keys), last)
            rounds.append(Round(scored, columns, len(keys)))
            keys = np.concatenate([keys, scored.items.key[columns]])
            if last or len(keys) >= options.offset + options.n:
                return Listing(rounds, keys, series.waited)
        least, places = min(GROWTH * least, WIDEST), GROWTH * places
        size = min(GROWTH * size, WIDEST)
