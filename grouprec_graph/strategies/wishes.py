"""What a strategy that ranks is given."""

from typing import NamedTuple

from grouprec_graph.core.arrays import Floats, Ints
from grouprec_graph.core.scale import Scale


class Wishes(NamedTuple):
    """Tables are members × items. It returns one too: each member's part of each score."""

    worth: Floats  # of each item to each member, from 0 up
    ratings: Floats  # predicted
    weights: Floats  # for each member
    scale: Scale
    places: int  # on the list
    placed: Ints  # the columns that have taken its first places already
