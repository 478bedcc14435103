"""Who trust can and cannot help, by how much they have rated."""

from dataclasses import dataclass

import numpy as np

from grouprec_graph.analytics.reach import Reach

BANDS = (
    ("newcomers", 0, 0),
    ("light raters", 1, 5),
    ("regular raters", 6, 20),
    ("heavy raters", 21, None),
)


@dataclass(frozen=True)
class Audience:
    """The users with so many ratings. The three kinds below `users` add up to it."""

    name: str
    fewest_ratings: int
    most_ratings: int | None
    users: int
    trust_a_rater: int
    only_trusted_by_a_rater: int
    no_link_to_a_rater: int
    median_new_items: float | None  # that their trustees rated, among those who trust a rater


def audiences(reach: Reach) -> list[Audience]:
    ratings = reach.ratings_by_user
    trusts, trusted = reach.trusts @ (ratings > 0), reach.trusts.T @ (ratings > 0)
    found = []
    for name, fewest, most in BANDS:
        band = (ratings >= fewest) & (ratings <= (np.inf if most is None else most))
        new_items = reach.count(np.flatnonzero(band & trusts)[:, None]).new_reached
        found.append(
            Audience(
                name=name,
                fewest_ratings=fewest,
                most_ratings=most,
                users=int(band.sum()),
                trust_a_rater=len(new_items),
                only_trusted_by_a_rater=int((band & ~trusts & trusted).sum()),
                no_link_to_a_rater=int((band & ~trusts & ~trusted).sum()),
                median_new_items=float(np.median(new_items)) if len(new_items) else None,
            )
        )
    return found
