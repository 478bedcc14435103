"""Which questions are large, judged before any work is done on them."""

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
    if given.get("shortlist") == "all":
        return True
    members = saved + len(given.get("members") or ()) + len(given.get("guest_ratings") or ())
    length = (given.get("n") or 0) + (given.get("offset") or 0)
    named = (len(given.get(name) or ()) for name in ("items", "only", "exclude"))
    items = max(SHORTEST, length, given.get("shortlist") or 0, *named)
    usual = given.get("method", Options.method) == Options.method and not given.get("neighbors")
    return members * items * (1 if usual else 5) > LARGE
