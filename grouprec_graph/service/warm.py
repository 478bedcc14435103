"""Compiles or loads the methods' loops, so that the first request does not wait for them."""

from contextlib import suppress
from pathlib import Path

from grouprec_graph.api.recommender import Recommender
from grouprec_graph.core.errors import InputError, NotFoundError
from grouprec_graph.core.registry import METHODS

CLUB = Path(__file__).parent.parent / "film_club"


def warm(recommender: Recommender) -> None:
    """A dataset that has no answer to give yet borrows the demo's data."""
    if not _ask(recommender):
        _ask(Recommender.from_files(CLUB / "ratings.csv", CLUB / "trust.csv"))


def _ask(recommender: Recommender) -> bool:
    members, answered = recommender.users()[:2], False
    for method in (name for name, one in METHODS.items() if not (one.needs_text or one.extra)):
        with suppress(InputError, NotFoundError):  # the method does not suit this data
            for listed in recommender.recommend(members, n=1, method=method).items:
                recommender.explain_item(listed.item, members, method=method)
                answered = True
    return answered
