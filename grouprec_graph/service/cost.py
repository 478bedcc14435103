"""What a question costs, judged before any work is done on it."""

from collections.abc import Mapping
from typing import Any

from grouprec_graph.core.options import Options

SHORTEST = 50  # even a short list scores about this many items
LARGE = 1_000  # members × items; up to this takes some tens of milliseconds


def is_large(given: Mapping[str, Any], saved: int = 0) -> bool:
    """`given` has a question's fields, and `saved` is the size of any saved group that it names.

    >>> is_large({"members": ["ana", "ben"], "n": 100}), is_large({"n": 100}, saved=30)
    (False, True)
    """
    guests = given.get("guest_ratings") or {}
    members = saved + len(given.get("members") or ()) + len(guests)
    places = (given.get("n") or Options.n) + (given.get("offset") or 0)
    if given.get("shortlist") == "all":
        return True
    named = [given.get(name) or () for name in ("items", "only", "exclude")] + [*guests.values()]
    items = max(SHORTEST, places, given.get("shortlist") or 0, sum(map(len, named)))
    tuned = given.get("neighbors") or given.get("tuning")
    usual = given.get("method", Options.method) == Options.method and not tuned
    return members * items * (1 if usual else 5) > LARGE
