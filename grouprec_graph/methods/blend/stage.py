"""What all of `blend`'s stages start from."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, cast

import numpy as np

from grouprec_graph.core.arrays import Floats, Ints
from grouprec_graph.core.graph import Graph, Rows
from grouprec_graph.methods.blend.ballot import Norms
from grouprec_graph.methods.blend.settings import Settings, settings_of
from grouprec_graph.methods.context import Context


class Near(NamedTuple):
    """A `Neighborhood`, its dataset's norms and the settings, for the compiled loops."""

    own: Rows
    own_mean: Floats
    others: Rows
    mean: Floats
    bounds: Ints
    norms: Norms
    settings: Sequence[Settings]  # just one; see `_packed`


def near_of(context: Context) -> Near:
    found = context.neighborhood
    people = found.members.rows, found.own_mean, found.others.rows, found.mean
    return Near(*people, found.bounds, *remembered(_rules, context))


def _rules(graph: Graph, settings: Settings) -> tuple[Norms, Sequence[Settings]]:
    return Norms.of(graph.summary), _packed(settings)


def remembered[T](figure: Callable[[Graph, Settings], T], context: Context) -> T:
    """A figure about the whole dataset, worked out once for each state of the data."""
    memo, options = context.graph.memo, context.options
    key = (figure, settings_of(options)) if options.tuning else figure
    if key not in memo:
        memo[key] = figure(context.graph, settings_of(options))
    found: T = memo[key]
    return found


def _packed(settings: Settings) -> Sequence[Settings]:
    """An array of one record, which a compiled loop takes twenty times as fast as the tuple."""
    fields = [(name, type(value)) for name, value in settings._asdict().items()]
    return cast(Sequence[Settings], np.array([tuple(settings)], np.dtype((np.record, fields))))
