"""One-off guests, whose ratings come with the question and are never stored."""

import numpy as np

from grouprec_graph.core import titles
from grouprec_graph.core.errors import InputError, quoted
from grouprec_graph.core.graph import Graph, Guest
from grouprec_graph.core.options import Options
from grouprec_graph.core.registry import METHODS


def with_guests(graph: Graph, options: Options) -> Graph:
    """The graph in which the guests of these options can be members."""
    if METHODS[options.method].needs_text:
        raise InputError(f'"{options.method}" reads reviews, so it cannot use `guest_ratings=`.')
    scale, guests = graph.summary.scale, {}
    for name, given in options.guest_ratings.items():
        for value in given.values():
            if not scale.low <= value <= scale.high:
                raise InputError(f"{quoted(name)} gives {value:g}, which is outside {scale}.")
        rated = dict(zip(titles.resolve(graph, list(given)), given.values(), strict=True))
        keys = sorted(rated)
        guests[name] = Guest(np.array(keys, np.uint32), np.array([rated[key] for key in keys]))
    return graph.with_guests(guests)
