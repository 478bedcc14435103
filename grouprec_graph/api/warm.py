"""Compiles or loads the methods' loops, so that a later question does not wait for them."""

from contextlib import suppress
from pathlib import Path

from grouprec_graph.api.recommender import Recommender
from grouprec_graph.core.errors import InputError, NotFoundError
from grouprec_graph.core.registry import METHODS

CLUB = Path(__file__).parent.parent / "film_club"


def warm(recommender: Recommender) -> None:
    """A dataset that has no answer to give yet borrows the demo's data."""
    if not _ask(recommender):
        _ask(_club())


def _club() -> Recommender:
    return Recommender.from_files(*(CLUB / f"{name}.csv" for name in ("ratings", "trust", "items")))


def _ask(recommender: Recommender) -> bool:
    members, answered = recommender.users()[:2], False
    for method in (name for name, one in METHODS.items() if not (one.needs_text or one.extra)):
        with suppress(InputError, NotFoundError):  # the method does not suit this data
            for listed in recommender.recommend(members, n=1, method=method).items:
                recommender.explain_item(listed.item, members, method=method)
                answered = True
    return answered


if __name__ == "__main__":
    from filelock import FileLock, Timeout

    (folder := Path(__file__).parent / "__pycache__").mkdir(exist_ok=True)
    with suppress(Timeout), FileLock(folder / "warm.lock", blocking=False):
        _ask(_club())
