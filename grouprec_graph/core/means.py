"""People's mean and latest ratings, which both back ends and the methods must work out alike."""

import numpy as np
from numpy.typing import NDArray

from grouprec_graph.core.arrays import Floats, Ints
from grouprec_graph.core.compiling import compiled
from grouprec_graph.core.graph import Rows
from grouprec_graph.core.tables import NO_MINUTE


@compiled
def means(people: Rows) -> Floats:
    """Each person's mean rating, or 0 where they have none."""
    start, stop, _, value = people
    mean = np.zeros(len(start))
    for row in range(len(start)):
        total = 0.0
        for rating in value[start[row] : stop[row]]:
            total += rating
        mean[row] = total / max(stop[row] - start[row], 1)
    return mean


@compiled
def latest_minutes(start: Ints, stop: Ints, minute: Ints, until: float) -> NDArray[np.int32]:
    """The minute of each person's latest rating up to then, or NO_MINUTE."""
    latest = np.full(len(start), NO_MINUTE, np.int32)
    for row in range(len(start)):
        for one in minute[start[row] : stop[row]]:
            if latest[row] < one <= until:
                latest[row] = one
    return latest
