"""Whoever gave way on earlier evenings counts for more on the next."""

import math
from collections.abc import Sequence

from grouprec_graph.results import Evening

MEMORY = 0.8  # how much of a debt is left after each evening that the person attends
STRENGTH = 2.0
MOST = 10.0


def turn_weights(history: Sequence[Evening], members: Sequence[str]) -> dict[str, float]:
    """exp(STRENGTH · debt), where each evening adds how much worse than the mean it served them.

    A debt belongs to the person: an absence leaves it as it is, and a new guest has none.

    >>> evening = Evening("heat", None, 0, {"ana": 1.0, "ben": 0.0})
    >>> {user: round(w, 2) for user, w in turn_weights([evening], ["ana", "ben", "cy"]).items()}
    {'ana': 0.37, 'ben': 2.72, 'cy': 1.0}
    """
    debt = dict.fromkeys(members, 0.0)
    for evening in history:
        mean = math.fsum(evening.served.values()) / max(len(evening.served), 1)
        for user in debt.keys() & evening.served.keys():
            debt[user] = MEMORY * debt[user] + mean - evening.served[user]
    return {
        user: min(max(math.exp(STRENGTH * owed), 1 / MOST), MOST) for user, owed in debt.items()
    }
