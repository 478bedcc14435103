"""The papers' claims under every reading of what had to be reconstructed.

The formulas are written anew here on dense tables, so that a reading costs milliseconds. In each
sweep the first choice of each kind is the product's. The best is run again on a new seed.
"""

import numpy as np
import scipy.sparse as sp

from grouprec_graph.core.tables import Ratings, Tables


def matrix(data: Tables, ratings: Ratings) -> sp.csr_array:
    """Users × items. No scale here includes 0, so 0 is "not rated"."""
    shape = len(data.users), len(data.items)
    return sp.csr_array((ratings.value, (ratings.user, ratings.item)), shape)


def over(above, below, otherwise=np.nan):
    return np.where(below != 0, above / np.where(below != 0, below, 1), otherwise)


def span(gains) -> str:
    low, middle, high = np.nanpercentile(list(gains), [0, 50, 100])
    return f"{low:+.1f}% to {high:+.1f}%, median {middle:+.1f}%"
