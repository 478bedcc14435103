"""Compiles or loads the methods' loops, so that a later question does not wait for them."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from grouprec_graph.api.recommender import Recommender
from grouprec_graph.core import first_run
from grouprec_graph.core.errors import InputError, NotFoundError
from grouprec_graph.core.registry import METHODS
from grouprec_graph.readers import read_files

CLUB = Path(__file__).parent.parent / "film_club"


def warm(recommender: Recommender) -> None:
    """A dataset that has no answer to give yet borrows the demo's data."""
    if not (first_run.under_way() or _ask(recommender)):
        _ask(_club())


def _club() -> Recommender:
    """With made-up times, which bring the trend's loops into play."""
    club = read_files(CLUB / "ratings.csv", CLUB / "trust.csv", CLUB / "items.csv")
    timed = replace(club.ratings, time=np.arange(len(club.ratings)))
    return Recommender.from_tables(replace(club, ratings=timed))


def _ask(recommender: Recommender) -> bool:
    members, answered = recommender.users()[:2], False
    for method in (name for name, one in METHODS.items() if not (one.needs_text or one.extra)):
        with suppress(InputError, NotFoundError):  # the method does not suit this data
            for listed in recommender.recommend(members, n=1, method=method).items:
                recommender.explain_item(listed.item, members, method=method)
                answered = True
    return answered


if __name__ == "__main__":
    from filelock import FileLock

    with FileLock(first_run.receipt().with_name("compiling.lock")):
        if not first_run.receipt().exists():
            _ask(club := _club())
            club.recommend(club.users()[:2], strategy="fair", tuning={"least_batch": 2})
            first_run.receipt().touch()
