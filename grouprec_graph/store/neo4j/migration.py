"""What format 1 needs beside a refresh, to become the present format."""

from collections.abc import Iterator

from grouprec_graph.core.progress import Progress
from grouprec_graph.store.neo4j import batches, layout
from grouprec_graph.store.neo4j.connection import Query
from grouprec_graph.store.neo4j.lease import Lease
from grouprec_graph.store.neo4j.snapshot import Snapshot

SUFFIX = "_own"
_USER = {"id", "ratings", "mean", "profile", "inferred", "lot"}  # as of format 1
_ITEM = {"id", "key", "title", "tags", "folded", "foldedTags", "raters", "total", "approval"}
_RATING_BYTES = 200  # of a changed edge in a transaction, to plan batches by


def make_room(lease: Lease, generation: int, progress: Progress) -> None:
    """An operator may have used the names that are new."""
    new = {"user": [*set(layout.USER) - _USER], "item": [*set(layout.ITEM) - _ITEM]}
    given = new | {"generation": generation, "suffix": SUFFIX}
    for name in sorted(lease.write(lambda run: run("migrate/make_room", **given))[0][0]):
        progress.note(f"The upgrade needs the name `{name}`, so yours is now `{name}{SUFFIX}`.")


def cleanup(stored: Snapshot) -> Iterator[Query]:
    if stored.header.learned:
        counts = {user: node["ratings"] or 0 for user, node in stored.users.items()}
        for users in batches.cut(counts, lambda user: _RATING_BYTES * counts[user]):
            yield "migrate/drop_inferred", {"users": users}
