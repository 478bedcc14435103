"""Small datasets for the analytics tests."""

from itertools import permutations

import numpy as np
from hypothesis import strategies as st

from grouprec_graph.core.scale import Scale
from grouprec_graph.core.tables import Ratings, Tables, Trust


def tables_of(ratings, trust):
    """From {(user, item): rating} and {(truster, trustee): weight}."""
    users = sorted({user for user, _ in ratings} | {user for pair in trust for user in pair})
    items = sorted({item for _, item in ratings} | {"rated by nobody"})

    def columns(pairs, seconds):
        keys = sorted(pairs)
        return (
            np.array([users.index(first) for first, _ in keys], np.int32),
            np.array([seconds.index(second) for _, second in keys], np.int32),
            np.array([pairs[key] for key in keys], float),
        )

    return Tables(
        users, items, Ratings(*columns(ratings, items)), Scale(0, 5), Trust(*columns(trust, users))
    )


def clique(members):
    return dict.fromkeys(permutations(members, 2), 1.0)


USERS = "abcdefg"
any_ratings = st.dictionaries(
    st.tuples(st.sampled_from(USERS), st.sampled_from("vwxyz")), st.integers(0, 5)
)
any_trust = st.dictionaries(
    st.sampled_from(list(permutations(USERS, 2))), st.sampled_from([0, 0.1, 0.5, 1])
)
