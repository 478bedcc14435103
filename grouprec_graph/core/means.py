"""People's mean ratings, which both back ends and the methods must work out alike."""

import numpy as np

from grouprec_graph.core.arrays import Floats
from grouprec_graph.core.compiling import compiled
from grouprec_graph.core.graph import Rows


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
